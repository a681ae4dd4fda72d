/* The form of GB Studio 3: a linked list of actors with positions in sixteenths, four bounds and a
   flag that switches collisions off; shots with a mask of groups; and a map of blocked sides. The
   player is alone until frame 600, when it shoots and a guard, a ghost and a pinned heart come. */
#include "game.h"
#include "pad.h"

enum { PINNED = 0x02, COLLIDES = 0x20 };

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

typedef struct Shot {
    uint8_t flags;
    uint16_t x, y, speed[2];
    Bounds bounds;
    uint8_t tile, mask, spare[12];
    struct Shot *next;
} Shot;

Actor actors[40];
Shot *flying, *unused, shots[2];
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
    for (Actor *actor = actors; actor; actor = actor->next, next_slot += 2) {
        uint8_t x, y;
        if (actor->flags & PINNED) {
            x = actor->x >> 4, y = actor->y >> 4;
        } else {
            /* The engine checks here that it is near the screen, which takes a while. */
            for (volatile uint8_t i = 0; i != 8; i++);
            x = (actor->x >> 4) - camera_x, y = (actor->y >> 4) - camera_y;
        }
        draw(next_slot, x + 8, y + 16, actor->tile);
    }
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

static void shoot(void) {
    flying = shots;
    flying->x = 100 << 4;
    flying->y = 30 << 4;
    flying->tile = 20;
    flying->mask = 2;
    flying->bounds.right = flying->bounds.bottom = 3;
}

void main(void) {
    level = cells;
    columns = 24;
    rows = 20;
    camera_x = 10;
    camera_y = 4;
    add(0, 60, 50, COLLIDES, 10);
    unused = &shots[1];
    unused->next = shots;
    for (;;) {
        uint8_t pad = read_pad();
        uint16_t x = actors->x + (pad & RIGHT ? 13 : 0) - (pad & LEFT ? 13 : 0);
        if (!(level[times(actors->y >> 7, columns) + (x >> 7)] & 15)) actors->x = x;
        if (++frames == 600) {
            add(1, 120, 90, COLLIDES, 15), add(2, 30, 90, 0, 15), add(3, 8, 8, PINNED, 15);
            shoot();
        }
        if (touching_player()) score++;
        next_slot = 0;
        draw_actors();
        for (Shot *it = flying; it; it = it->next) update_shot(it);
        show();
    }
}
