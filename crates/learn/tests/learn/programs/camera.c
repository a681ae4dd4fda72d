/* Positions in 12.4 fixed point, under a camera that is computed from the hero's. Things are
   drawn before they move, in slots that change with each tick. */
#include "game.h"

uint16_t hero_x, hero_y, fish_x[2], fish_y[2], camera;
uint8_t score, first;

static bool is_near(uint16_t a, uint16_t b, uint8_t reach) {
    return (uint16_t)((a >> 4) - (b >> 4) + reach) <= (uint8_t)(reach + reach);
}

void main(void) {
    hero_x = 200 << 4;
    hero_y = 120 << 4;
    fish_x[0] = 180 << 4;
    fish_x[1] = 230 << 4;
    fish_y[0] = 40 << 4;
    fish_y[1] = 70 << 4;
    for (;;) {
        camera = (hero_x >> 4) - 80;
        first ^= 4;
        draw(first, (hero_x >> 4) - camera, hero_y >> 4, 2);
        for (uint8_t i = 0; i < 2; i++) draw(i ? 4 - first : 2, (fish_x[i] >> 4) - camera, fish_y[i] >> 4, 4);
        hero_x += 21;
        for (uint8_t i = 0; i < 2; i++) {
            fish_x[i] += 20 + i;
            if (is_near(hero_x, fish_x[i], 11) && is_near(hero_y, fish_y[i], 6)) score++;
        }
        show();
    }
}
