/* Each of the two has a width that changes on its own, and their art shows neither. */
#include "game.h"

typedef struct {
    uint8_t x, y, width, spare[4];
} Thing;

Thing hero, bat;
uint8_t health, frames;

void main(void) {
    hero.y = 110;
    bat.y = 40;
    for (;;) {
        frames++;
        hero.width = frames & 32 ? 12 : 8;
        bat.width = frames & 64 ? 14 : 6;
        if (++hero.x > 140) hero.x = 20;
        if (--bat.x < 20 || bat.x > 140) bat.x = 140;
        draw(0, hero.x, hero.y, 2);
        draw(2, bat.x, bat.y, 4);
        if (hero.x < bat.x + bat.width && hero.x + hero.width > bat.x && hero.y < bat.y + 6 && hero.y + 7 > bat.y) health--;
        show();
    }
}
