/* The camera is worked out from the hero, except at the level's edge, where it is a constant. */
#include "game.h"

uint16_t hero_x, rock_x;
uint8_t ticks, hero_y, rock_y, health;

static void draw_all(uint16_t *camera) {
    draw(0, hero_x - *camera, hero_y, 2);
    draw(2, rock_x - *camera, rock_y, 4);
}

uint16_t camera;

void main(void) {
    hero_x = 20, hero_y = 110, rock_x = 110, rock_y = 40;
    for (;;) {
        uint16_t wanted;
        ticks++;
        hero_x += ticks & 64 ? -1 : 1, hero_y += ticks & 8 ? -1 : 1;
        rock_x += ticks & 16 ? -1 : 1, rock_y += ticks & 32 ? -1 : 1;
        wanted = hero_x - 30;
        camera = hero_x < 30 ? 0 : wanted;
        if (hero_x < rock_x + 12 && rock_x < hero_x + 13 && hero_y < rock_y + 6 && rock_y < hero_y + 7) health--;
        draw_all(&camera);
        show();
    }
}
