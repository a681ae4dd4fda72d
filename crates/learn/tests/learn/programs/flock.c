/* Three birds that keep their own slots. They look alike, but the middle one is wider. */
#include "game.h"

typedef struct {
    uint8_t x, y, width;
} Bird;

Bird birds[3];
uint8_t health, hero_x, hero_y;

void main(void) {
    hero_y = 130;
    for (uint8_t i = 0; i < 3; i++) {
        birds[i].x = 40 + (i << 5);
        birds[i].y = 24 + (i << 5);
        birds[i].width = i == 1 ? 14 : 6;
    }
    for (;;) {
        if (++hero_x > 140) hero_x = 20;
        draw(0, hero_x, hero_y, 2);
        uint8_t slot = 2;
        for (Bird *bird = birds; bird < birds + 3; bird++, slot += 2) {
            if (--bird->x < 20) bird->x = 140;
            draw(slot, bird->x, bird->y, 4);
            if (hero_x < bird->x + bird->width && hero_x + 13 > bird->x && hero_y < bird->y + 6 && hero_y + 7 > bird->y) health--;
        }
        show();
    }
}
