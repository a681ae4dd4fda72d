/* Each axis is one comparison of a difference that may wrap, so a miss is the same on both sides. */
#include "game.h"

uint8_t ticks, hero_x, hero_y, rock_x, rock_y, health;

void main(void) {
    hero_x = 30, hero_y = 110, rock_x = 100, rock_y = 40;
    for (;;) {
        ticks++;
        hero_x += ticks & 32 ? -1 : 1, hero_y += ticks & 8 ? -1 : 1;
        rock_x += ticks & 16 ? -1 : 1, rock_y += ticks & 32 ? -1 : 1;
        if ((uint8_t)(rock_x - hero_x - 2) < 9 && (uint8_t)(hero_y - rock_y - 1) < 5) health--;
        draw(0, hero_x, hero_y, 2);
        draw(2, rock_x, rock_y, 4);
        show();
    }
}
