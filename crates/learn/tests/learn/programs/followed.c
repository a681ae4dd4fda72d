/* The hero is drawn at his position near the start, and at a constant once the camera follows. */
#include "game.h"

uint8_t hero_x, hero_y, bat_x, bat_y, camera, health, frames;

void main(void) {
    int8_t step = 1;
    hero_x = 30;
    hero_y = 110;
    bat_x = 100;
    bat_y = 40;
    for (;;) {
        hero_x += step;
        if (hero_x > 80 || hero_x == 80 && step < 0) camera += step;
        if (hero_x == 120 || hero_x == 30) step = -step;
        bat_x += ++frames & 16 ? 1 : -1;
        if (hero_x < bat_x + 12 && hero_x + 13 > bat_x && hero_y < bat_y + 6 && hero_y + 7 > bat_y) health--;
        draw(0, camera ? 80 : hero_x, hero_y, 2);
        draw(2, bat_x - camera, bat_y, 4);
        show();
    }
}
