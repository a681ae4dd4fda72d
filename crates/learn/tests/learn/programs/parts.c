/* There are no positions but the objects' own, and each edge is read from the object that has it. */
#include "game.h"

uint8_t ticks, health;

static void slide(Object *object, int8_t step) {
    object[0].x += step;
    object[1].x += step;
}

void main(void) {
    draw(0, 28, 120, 2);
    draw(2, 128, 40, 4);
    for (;;) {
        int8_t step = ++ticks & 64 ? -1 : 1;
        slide(&objects[0], step);
        slide(&objects[2], -step);
        if (objects[0].x < objects[3].x + 6 && objects[2].x < objects[1].x + 7 &&
            objects[0].y < objects[2].y + 8 && objects[2].y < objects[0].y + 5) health--;
        show();
    }
}
