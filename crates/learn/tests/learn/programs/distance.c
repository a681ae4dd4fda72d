/* A diamond of distances, after a gate that only writes temporaries. The guard also turns to the
   hero, and sees a long way: neither is a hit. */
#include "game.h"

uint8_t hero_x, hero_y, guard_x, guard_y, health, alarm, facing;

static uint8_t distance(uint8_t a, uint8_t b) {
    return a > b ? a - b : b - a;
}

void main(void) {
    hero_y = 120;
    guard_y = 40;
    for (;;) {
        static uint8_t across, down;
        if (++hero_x > 140) hero_x = 20;
        if (--guard_x < 20) guard_x = 140;
        if (hero_x < guard_x) facing = 1;
        else facing = 2;
        across = distance(hero_x, guard_x);
        down = distance(hero_y, guard_y);
        if (across < 50 && down < 50) alarm++;
        if (across < 12 && down < 12) {
            static uint8_t sum;
            sum = across + down;
            if (sum <= 3) health--;
        }
        draw(0, hero_x, hero_y, 2);
        draw(2, guard_x, guard_y, 4);
        show();
    }
}
