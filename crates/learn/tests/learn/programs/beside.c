/* Positions are kept beside the objects, and nothing is ever copied from one to the other. */
#include "game.h"

uint8_t hero_x, hero_y, rock_x, rock_y, health;

static void slide(Object *object, int8_t step) {
    object[0].x += step;
    object[1].x += step;
}

void main(void) {
    int8_t step = 1;
    hero_x = 20;
    hero_y = 104;
    rock_x = 120;
    rock_y = 24;
    draw(0, 28, 120, 2);
    draw(2, 128, 40, 4);
    for (;;) {
        hero_x += step;
        rock_x -= step;
        rock_y += step > 0 && hero_x & 1 ? 1 : step < 0 && !(hero_x & 1) ? -1 : 0;
        slide(&objects[0], step);
        slide(&objects[2], -step);
        if (hero_x & 1 ? step > 0 : false) objects[2].y++, objects[3].y++;
        if (hero_x & 1 ? false : step < 0) objects[2].y--, objects[3].y--;
        if (hero_x == 100 || hero_x == 20) step = -step;
        if (hero_x < rock_x + 13 && rock_x < hero_x + 10 && hero_y < rock_y + 8 && rock_y < hero_y + 6) health--;
        show();
    }
}
