/* The jumper keeps a height, which counts upwards, and slots change hands in every tick. */
#include "game.h"

uint8_t ticks, jumper_x, height, rock_x, rock_y, health;

void main(void) {
    jumper_x = 30, rock_x = 120, rock_y = 30;
    for (;;) {
        int8_t step = ticks++ & 32 ? -1 : 1;
        uint8_t jumper_y;
        jumper_x += step, height += step, rock_x -= step, rock_y += step;
        jumper_y = 130 - height;
        if (jumper_x < rock_x + 12 && rock_x < jumper_x + 13 && jumper_y < rock_y + 6 &&
            rock_y < jumper_y + 7) health--;
        draw(ticks & 1 ? 0 : 2, jumper_x, jumper_y, 2);
        draw(ticks & 1 ? 2 : 0, rock_x, rock_y, 4);
        show();
    }
}
