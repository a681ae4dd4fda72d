/* A pool of two sorts of foe that come and go, with sizes in RAM and slots dealt afresh. */
#include "game.h"

typedef struct {
    uint8_t life, x, y, width, height, tile;
} Thing;

Thing hero, foes[4];
uint8_t ticks, turn, health;

static bool touch(const Thing *a, const Thing *b) {
    return a->x < b->x + b->width && b->x < a->x + a->width && a->y < b->y + b->height && b->y < a->y + a->height;
}

static void spawn(Thing *foe, bool is_big) {
    foe->life = 70;
    foe->x = 30;
    foe->y = 24 + ((turn & 3) << 4);
    foe->width = is_big ? 16 : 10;
    foe->height = is_big ? 8 : 5;
    foe->tile = is_big ? 8 : 16;
}

void main(void) {
    hero.y = 130;
    hero.width = 12;
    hero.height = 7;
    for (;;) {
        uint8_t slot = 0;
        if (++hero.x > 140) hero.x = 20;
        if (++ticks == 23) {
            ticks = 0;
            turn++;
            spawn(&foes[turn & 3], (turn ^ turn >> 2) & 1);
        }
        for (Thing *foe = foes; foe != foes + 4; foe++) {
            if (!foe->life) continue;
            foe->life--;
            foe->x++;
            if (touch(&hero, foe)) health--;
            draw(slot, foe->x, foe->y, foe->tile);
            slot += 2;
        }
        draw(slot, hero.x, hero.y, 2);
        for (slot += 2; slot < 10; slot++) objects[slot].y = 0;
        show();
    }
}
