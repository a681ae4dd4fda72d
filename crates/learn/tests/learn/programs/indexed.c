/* The form of GB Studio 2: a table of pointers to actors, a list of those that are active, and one
   size for all. The player starts hidden and with its own collisions off, and is alone until frame
   600. A guard then comes, and the first shot is fired. The map is as wide as a byte allows. */
#include "game.h"
#include "pad.h"

typedef struct {
    uint16_t x, y;
    uint8_t tile, spare[13], shown, collides, group, more[20];
} Actor;

typedef struct {
    uint16_t x, y;
    uint8_t spare[16], life, group, mask;
} Shot;

typedef struct {
    uint8_t x, y, width, height, script[3];
} Trigger;

Actor actors[12], *pointers[12];
uint8_t active[8], active_count, unused[80];
Shot shots[4];
Trigger triggers[31];
uint8_t trigger_count, score, columns, rows;
uint16_t camera_x, camera_y, frames;
const uint8_t *level;

const uint8_t cells[255 * 20] = {[6 * 255 + 12] = 15};

#define MEET(a, b, across, down)                                                                \
    ((a)->x + across >= (b)->x && (a)->x <= (b)->x + across && (a)->y + down >= (b)->y && \
     (a)->y <= (b)->y + down)

void place(uint8_t slot, uint8_t x, uint8_t y) { draw(slot, x, y, 2); }

void draw_actors(void) {
    for (uint8_t i = 0; i != active_count; i++) {
        Actor *it = pointers[active[i]];
        uint8_t x = 0, y = 0;
        if (it->shown) x = it->x - camera_x + 8, y = it->y - camera_y + 8;
        place(2 * i, x, y);
    }
}

Actor *touching_player(void) {
    for (uint8_t i = 0; i != active_count; i++) {
        Actor *it = pointers[active[i]];
        if (it->collides && MEET(actors, it, 15, 7) && i) return it;
    }
    return 0;
}

void test_shot(Shot *shot) {
    for (uint8_t i = 0; i != active_count; i++) {
        Actor *it = pointers[active[i]];
        if (it->group & shot->mask && MEET(shot, it, 12, 8)) score++;
    }
}

void draw_shot(Shot *it) { place(20, it->x - camera_x + 8, it->y - camera_y + 8); }

bool is_in_trigger(uint8_t x, uint8_t y) {
    for (uint8_t i = 0; i != trigger_count; i++) {
        Trigger *it = &triggers[i];
        if (x + 1 >= it->x && x < it->x + it->width && y >= it->y && y < it->y + it->height) return true;
    }
    return false;
}

static void add(uint8_t x, uint8_t y, uint8_t collides) {
    Actor *it = pointers[active_count];
    it->x = x;
    it->y = y;
    it->shown = it->collides = collides;
    it->group = active_count + 1;
    active[active_count] = active_count;
    active_count++;
}

void main(void) {
    for (uint8_t i = 0; i < 12; i++) pointers[i] = &actors[i];
    level = cells;
    columns = 255;
    rows = 20;
    camera_x = 10;
    camera_y = 4;
    objects[39].x = objects[39].y = 150;
    add(60, 50, 0);
    for (;;) {
        uint8_t pad = read_pad();
        uint16_t x = actors->x + (pad & RIGHT ? 1 : 0) - (pad & LEFT ? 1 : 0);
        if (!level[times(actors->y >> 3, columns) + (x >> 3)]) actors->x = x;
        if (++frames == 40) actors->shown = 1;
        if (frames == 600) {
            add(120, 90, 1);
            shots[2].x = shots[2].y = 30;
            shots[2].life = shots[2].mask = 2;
            triggers->x = 3, triggers->y = 12, triggers->width = 2, triggers->height = 1;
            trigger_count = 1;
        }
        if (touching_player() || is_in_trigger(x >> 3, actors->y >> 3)) score++;
        draw_actors();
        for (Shot *it = shots; it != shots + 4; it++)
            if (it->life) test_shot(it), draw_shot(it);
        show();
    }
}
