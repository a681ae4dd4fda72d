/* Objects are spaced by a variable, and the hero stands still, so the spacing is as steady as he. */
#include "game.h"

volatile uint8_t hero_y, spacing;
enum { hero_x = 80 };
uint8_t bat_x, bat_y, health;

static void put(uint8_t slot, uint8_t x, uint8_t y, uint8_t tile) {
    objects[slot].x = x;
    objects[slot].y = y;
    objects[slot].tile = tile;
}

void main(void) {
    spacing = 8;
    hero_y = 110;
    bat_y = 40;
    bat_x = 140;
    for (;;) {
        if (--bat_x < 20) bat_x = 140;
        if (hero_x < bat_x + 12 && hero_x + 13 > bat_x && hero_y < bat_y + 6 && hero_y + 15 > bat_y) health--;
        put(0, hero_x, hero_y, 2);
        put(1, hero_x + spacing, hero_y, 3);
        put(2, hero_x, spacing + hero_y, 6);
        put(3, hero_x + spacing, spacing + hero_y, 7);
        put(4, bat_x, bat_y, 4);
        put(5, bat_x + spacing, bat_y, 5);
        show();
    }
}
