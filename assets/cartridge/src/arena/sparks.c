/* A ring of sparks that spreads from one point. */
#include "arena/arena.h"
#include "system/tiles.h"
#include "system/video.h"

/* Pixels a tick. A small burst uses only the first few. */
static const struct {
    int8_t x, y;
} DIRECTIONS[SPARKS] = {{-1, -2}, {1, -2}, {2, 1}, {-2, 1}, {3, -1}, {-3, -1}, {1, 2}, {-1, 2}};

enum { FADING_TICKS = 6 };

static uint8_t flying, ticks_left;

void throw_sparks(uint8_t x, uint8_t y, uint8_t count, uint8_t ticks) {
    if (ticks_left) hide_objects(SLOT_SPARKS, SPARKS);
    flying = count;
    ticks_left = ticks;
    for (uint8_t spark = 0; spark < count; spark++) show_object(SLOT_SPARKS + spark, x, y, TILE_SPARK, 0);
}

void update_sparks(void) {
    if (!ticks_left) return;
    if (!--ticks_left) {
        hide_objects(SLOT_SPARKS, SPARKS);
        return;
    }
    Object *object = &objects[SLOT_SPARKS];
    for (uint8_t spark = 0; spark < flying; spark++, object++) {
        if (!object->y) continue; /* a change of scene has hidden it */
        object->x += DIRECTIONS[spark].x;
        object->y += DIRECTIONS[spark].y;
        if (ticks_left < FADING_TICKS) object->tile = TILE_SMALL_SPARK;
    }
}
