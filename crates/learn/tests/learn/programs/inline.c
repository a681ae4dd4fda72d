/* Four strict comparisons of 8-bit positions. The two never touch. */
#include "game.h"

uint8_t hero_x, hero_y, bat_x, bat_y, health;

void main(void) {
    hero_y = 110;
    bat_y = 40;
    for (;;) {
        if (++hero_x > 140) hero_x = 20;
        if (--bat_x < 20) bat_x = 140;
        if (hero_x + 4 < bat_x + 14 && hero_x + 12 > bat_x + 1 && hero_y + 2 < bat_y + 6 && hero_y + 8 > bat_y) health--;
        draw(0, hero_x, hero_y, 2);
        draw(2, bat_x, bat_y, 4);
        show();
    }
}
