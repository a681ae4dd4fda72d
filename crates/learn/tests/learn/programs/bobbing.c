/* The boat bobs up and down, but is tested as if it lay still at y 120. */
#include "game.h"

uint8_t ticks, boat_x, boat_y, rock_x, rock_y, health;

void main(void) {
    boat_x = 30, boat_y = 120, rock_x = 100, rock_y = 40;
    for (;;) {
        if (!(++ticks & 3)) boat_y += ticks & 8 ? 1 : -1;
        if (++boat_x > 70) boat_x = 30;
        if (++rock_y > 90) rock_y = 40, rock_x ^= 8;
        if (boat_x < rock_x + 12 && rock_x < boat_x + 13 && rock_y > 114 && rock_y < 127) health--;
        draw(0, boat_x, boat_y, 2);
        draw(2, rock_x, rock_y, 4);
        show();
    }
}
