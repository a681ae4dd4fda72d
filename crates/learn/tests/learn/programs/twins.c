/* Each box has four edges of its own, which are moved along with the position. */
#include "game.h"

typedef struct {
    uint8_t left, right, top, bottom;
} Box;

Box hero, rock;
uint8_t ticks, health;

static void slide(Box *box, int8_t x, int8_t y) {
    box->left += x;
    box->right += x;
    box->top += y;
    box->bottom += y;
}

void main(void) {
    hero.left = 30, hero.right = 42, hero.top = 110, hero.bottom = 116;
    rock.left = 120, rock.right = 130, rock.top = 30, rock.bottom = 35;
    for (;;) {
        int8_t x = ticks & 32 ? -1 : 1, y = ticks & 8 ? -1 : 1;
        ticks++;
        slide(&hero, x, -y);
        slide(&rock, -x, y);
        if (hero.left < rock.right && rock.left < hero.right && hero.top < rock.bottom &&
            rock.top < hero.bottom) health--;
        draw(0, hero.left, hero.top, 2);
        draw(2, rock.left, rock.top, 4);
        show();
    }
}
