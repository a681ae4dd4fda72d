/* One of a pool stays half off the screen, so that its first object is never seen. */
#include "game.h"

uint8_t hero_x, hero_y, foe_x[3], foe_y[3], health;

void main(void) {
    hero_y = 130;
    foe_x[0] = 60;
    foe_x[1] = 100;
    for (;;) {
        if (++hero_x > 140) hero_x = 20;
        draw(0, hero_x, hero_y, 2);
        for (uint8_t foe = 0; foe < 3; foe++) {
            if (++foe_y[foe] > 80) foe_y[foe] = 30;
            if (hero_x < foe_x[foe] + 12 && hero_x + 13 > foe_x[foe] && hero_y < foe_y[foe] + 6 && hero_y + 7 > foe_y[foe]) health--;
            draw(2 + 2 * foe, foe_x[foe], foe_y[foe], 4);
        }
        show();
    }
}
