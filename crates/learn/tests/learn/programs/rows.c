/* The hero is two rows of four objects, which are moved one by one. */
#include "game.h"

uint8_t ticks, health;

void main(void) {
    draw(0, 28, 110, 6);
    draw(2, 44, 110, 8);
    draw(4, 28, 118, 2);
    draw(6, 44, 118, 10);
    draw(8, 128, 40, 4);
    for (;;) {
        int8_t step = ++ticks & 64 ? -1 : 1;
        for (uint8_t slot = 0; slot < 10; slot++) objects[slot].x += slot < 8 ? step : -step;
        if (objects[0].x < objects[9].x + 6 && objects[8].x < objects[7].x + 7 &&
            objects[0].y < objects[8].y + 8 && objects[8].y < objects[7].y + 5) health--;
        show();
    }
}
