/* A hurdle hits unless the hero is above it. Both are so high that a sweep would wrap its y. */
#include "game.h"

uint8_t hero_x, hero_y, hurdle_x, hurdle_y, falls;

void main(void) {
    for (;;) {
        if (++hero_y > 36 || hero_y < 18) hero_y = 18;
        if (--hurdle_x < 20 || hurdle_x > 90) hurdle_x = 90, hurdle_y = hurdle_y == 50 ? 54 : 50;
        hero_x = 40;
        if (hurdle_x > 27 && hurdle_x < 52 && hurdle_y < (uint8_t)(hero_y + 6)) falls++;
        draw(0, hero_x, hero_y, 2);
        draw(2, hurdle_x, hurdle_y, 4);
        show();
    }
}
