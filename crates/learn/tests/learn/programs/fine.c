/* The form of GB Studio 4.2: positions and bounds in 32nds of a pixel, a player that is drawn by
   code of its own, and triggers that are given by their edges. */
#include "game.h"
#include "pad.h"

enum { COLLIDES = 0x08 };

typedef struct Actor {
    uint8_t flags;
    uint16_t x, y;
    uint8_t direction;
    int16_t left, right, top, bottom;
    uint8_t tile, spare[36];
    struct Actor *next;
} Actor;

typedef struct {
    uint8_t left, right, top, bottom, script[4];
} Trigger;

Actor actors[21];
Trigger triggers[31];
uint8_t trigger_count, score;
uint16_t camera_x, camera_y, frames;

#define EDGE(it, axis, side) (uint16_t)((it)->axis + (it)->side)
#define DRAW(slot, it) draw(slot, ((it)->x >> 5) - camera_x + 8, ((it)->y >> 5) - camera_y + 16, (it)->tile)

Actor *touching_player(void) {
    const uint16_t left = EDGE(actors, x, left), right = EDGE(actors, x, right);
    const uint16_t top = EDGE(actors, y, top), bottom = EDGE(actors, y, bottom);
    for (Actor *it = actors->next; it; it = it->next)
        if (it->flags & COLLIDES && EDGE(it, x, left) <= right && EDGE(it, x, right) >= left &&
            EDGE(it, y, top) <= bottom && EDGE(it, y, bottom) >= top)
            return it;
    return 0;
}

void draw_actors(void) {
    uint8_t slot = 0;
    DRAW(0, actors);
    for (Actor *it = actors->next; it; it = it->next) DRAW(slot += 2, it);
}

bool is_in_trigger(uint8_t x, uint8_t y) {
    for (uint8_t i = 0; i != trigger_count; i++) {
        Trigger *it = &triggers[i];
        if (x >= it->left && x <= it->right && y >= it->top && y <= it->bottom) return true;
    }
    return false;
}

static void add(Actor *it, uint8_t x, uint8_t y, uint8_t width) {
    if (it != actors) it[-1].next = it;
    it->flags = COLLIDES;
    it->x = x << 5;
    it->y = y << 5;
    it->tile = 2;
    it->left = 1 << 5;
    it->right = ((1 + width) << 5) - 1;
    it->top = -(4 << 5);
    it->bottom = (8 << 5) - 1;
}

void main(void) {
    camera_x = 10;
    camera_y = 4;
    add(actors, 60, 50, 10);
    for (;;) {
        uint8_t pad = read_pad();
        actors->x += (pad & RIGHT ? 32 : 0) - (pad & LEFT ? 32 : 0);
        if (++frames == 600) {
            add(actors + 1, 120, 90, 14);
            triggers->left = 3, triggers->right = 4, triggers->top = triggers->bottom = 12;
            trigger_count = 1;
        }
        if (touching_player() || is_in_trigger(actors->x >> 8, actors->y >> 8)) score++;
        draw_actors();
        show();
    }
}
