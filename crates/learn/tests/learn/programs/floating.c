/* The gem floats about its position by a table, and is tested where it was last drawn. */
#include "game.h"

static const uint8_t SWAY[] = {0, 1, 3, 5, 6, 5, 3, 1};

uint8_t ticks, hero_x, hero_y, gem_x, gem_y, drawn_y, score;

void main(void) {
    hero_x = 30, hero_y = 110, gem_x = 100, gem_y = 40;
    for (;;) {
        ticks++;
        hero_x += ticks & 32 ? -1 : 1, hero_y += ticks & 8 ? -1 : 1;
        if (!(ticks & 15)) gem_x ^= 4, gem_y ^= 2;
        if (hero_x < gem_x + 12 && gem_x < hero_x + 13 && hero_y < drawn_y + 6 && drawn_y < hero_y + 7) score++;
        drawn_y = gem_y + SWAY[ticks & 7];
        draw(0, hero_x, hero_y, 2);
        draw(2, gem_x, drawn_y, 4);
        show();
    }
}
