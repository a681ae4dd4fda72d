/* Objects are moved apart from the positions that are tested, and each new foe takes another slot. */
#include "game.h"

uint8_t hero_x, hero_y, foe_x[2], foe_y[2], slots[2], health, spawned;

void main(void) {
    hero_y = 130;
    foe_y[0] = foe_y[1] = 100;
    slots[0] = 4;
    slots[1] = 5;
    for (;;) {
        if (++hero_x > 140) hero_x = 20;
        draw(0, hero_x, hero_y, 2);
        for (uint8_t foe = 0; foe < 2; foe++) {
            Object *object = &objects[slots[foe]];
            if (foe_y[foe] > 70 + 9 * foe) {
                static const uint8_t columns[] = {30, 120, 60, 140, 90, 45, 105, 75};
                object->y = 0;
                spawned++;
                do slots[foe] = (slots[foe] + 1 & 3) | 4;
                while (slots[0] == slots[1]);
                object = &objects[slots[foe]];
                object->x = foe_x[foe] = columns[spawned & 7];
                object->y = foe_y[foe] = 30;
                object->tile = 4;
            }
            foe_y[foe]++;
            object->y++;
            if (hero_x < foe_x[foe] + 6 && hero_x + 13 > foe_x[foe] && hero_y < foe_y[foe] + 6 && hero_y + 7 > foe_y[foe]) health--;
        }
        show();
    }
}
