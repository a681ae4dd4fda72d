/* The form of GB Studio 3: a linked list of actors with positions in sixteenths, four bounds and a
   flag that switches collisions off; shots with a mask of groups; and a map of blocked sides. The
   player is alone but for its shot until frame 600, when a guard and a ghost come. */
#include "game.h"
#include "pad.h"

enum { COLLIDES = 0x20 };

typedef struct {
    int8_t left, right, top, bottom;
} Bounds;

typedef struct Actor {
    uint8_t flags;
    uint16_t x, y;
    Bounds bounds;
    uint8_t tile, group, spare[30];
    struct Actor *next;
} Actor;

typedef struct {
    uint16_t x, y;
    uint8_t tile, mask;
    Bounds bounds;
} Shot;

Actor actors[40];
Shot shot;
uint8_t next_slot, score, columns, rows;
uint16_t camera_x, camera_y, frames;
const uint8_t *level;

/* 24 by 20 cells, with a wall, a ledge and a ladder. */
const uint8_t cells[24 * 20] = {[6 * 24 + 12] = 15, [9 * 24 + 5] = 1, [8 * 24 + 7] = 16};

#define EDGE(it, axis, side) (((it)->axis >> 4) + (it)->bounds.side)
#define MEET(a, b)                                                                     \
    (EDGE(a, x, left) <= EDGE(b, x, right) && EDGE(b, x, left) <= EDGE(a, x, right) && \
     EDGE(a, y, top) <= EDGE(b, y, bottom) && EDGE(b, y, top) <= EDGE(a, y, bottom))
#define DRAW(it) draw(next_slot, ((it)->x >> 4) - camera_x + 8, ((it)->y >> 4) - camera_y + 16, (it)->tile)

Actor *touching_player(void) {
    for (Actor *actor = actors->next; actor; actor = actor->next)
        if (actor->flags & COLLIDES && MEET(actors, actor)) return actor;
    return 0;
}

Actor *hit_by(Shot *it) {
    for (Actor *actor = actors; actor; actor = actor->next)
        if (actor->flags & COLLIDES && MEET(it, actor)) return actor;
    return 0;
}

void draw_actors(void) {
    for (Actor *actor = actors; actor; actor = actor->next, next_slot += 2) DRAW(actor);
}

void update_shot(Shot *it) {
    Actor *target = hit_by(it);
    if (target && target->group & it->mask) score++;
    DRAW(it);
}

static void add(uint8_t index, uint8_t x, uint8_t y, uint8_t flags, int8_t right) {
    Actor *actor = &actors[index];
    if (index) actor[-1].next = actor;
    actor->flags = flags;
    actor->x = x << 4;
    actor->y = y << 4;
    actor->tile = 2 + 2 * index;
    actor->group = 1 << index;
    actor->bounds.left = -1;
    actor->bounds.right = right;
    actor->bounds.top = -4;
    actor->bounds.bottom = 7;
}

void main(void) {
    level = cells;
    columns = 24;
    rows = 20;
    camera_x = 10;
    camera_y = 4;
    add(0, 60, 50, COLLIDES, 10);
    shot.x = 100 << 4;
    shot.y = 30 << 4;
    shot.tile = 20;
    shot.mask = 2;
    shot.bounds.right = shot.bounds.bottom = 3;
    for (;;) {
        uint8_t pad = read_pad();
        uint16_t x = actors->x + (pad & RIGHT ? 13 : 0) - (pad & LEFT ? 13 : 0);
        if (!(level[times(actors->y >> 7, columns) + (x >> 7)] & 15)) actors->x = x;
        if (++frames == 600) add(1, 120, 90, COLLIDES, 15), add(2, 30, 90, 0, 15);
        if (touching_player()) score++;
        next_slot = 0;
        draw_actors();
        update_shot(&shot);
        show();
    }
}
