/* The camera is a copy of the hero's x, except near the level's edge, where it is a constant. */
#include "game.h"

volatile uint16_t hero_x, rock_x, camera;
uint8_t ticks, hero_y, rock_y, health;

void main(void) {
    hero_x = 20, hero_y = 110, rock_x = 110, rock_y = 40;
    for (;;) {
        ticks++;
        hero_x += ticks & 64 ? -1 : 1, hero_y += ticks & 8 ? -1 : 1;
        rock_x += ticks & 16 ? -1 : 1, rock_y += ticks & 32 ? -1 : 1;
        if (hero_x < 30) camera = 30;
        else camera = hero_x;
        if (hero_x < rock_x + 12 && rock_x < hero_x + 13 && hero_y < rock_y + 6 && rock_y < hero_y + 7) health--;
        draw(0, hero_x - camera + 30, hero_y, 2);
        draw(2, rock_x - camera + 30, rock_y, 4);
        show();
    }
}
