/* The form of ZGB: a table of pointers to sprites and a list of those that live. Each has a type,
   which picks its update routine, and a box that one shared routine tests. The level is a map
   whose bytes are looked up in a table. The bat, whose touch ends the game, comes only after 600
   frames. The coin has a test of its own, and the slime looks out for the hero. */
#include "game.h"
#include "pad.h"

#ifndef TESTS_SPRITES
#define TESTS_SPRITES true
#endif

enum { HERO, SLIME, CLOUD, COIN, WISP, MIST, BAT };

typedef struct {
    uint8_t tile, spare[6];
    uint16_t x, y;
    int8_t left, top;
    uint8_t width, height, type;
} Sprite;

Sprite pool[8], *pointers[8], *current;
uint8_t live[9], next_slot, pad, score, is_solid[256];
uint16_t camera_x, camera_y, columns, rows, frames;
const uint8_t *level;
/* It is subtracted as the camera is, and later. */
volatile uint8_t mirror_offset;

/* 24 by 20 cells, with one wall and one bush. */
const uint8_t cells[24 * 20] = {[6 * 24 + 12] = 5, [7 * 24 + 12] = 5, [8 * 24 + 7] = 9};

void __sdcc_call_hl(void) __naked { __asm__("jp (hl)"); }

bool overlaps(Sprite *a, Sprite *b) {
    return a->x + a->left < b->x + b->left + b->width && b->x + b->left < a->x + a->left + a->width &&
           a->y + a->top < b->y + b->top + b->height && b->y + b->top < a->y + a->top + a->height;
}

static void update_hero(void) {
    uint16_t x = current->x + (pad & RIGHT ? 1 : 0) - (pad & LEFT ? 1 : 0);
    if (!is_solid[level[times(current->y >> 3, columns) + (x >> 3)]]) current->x = x;
    if (!TESTS_SPRITES) return;
    for (uint8_t i = 0; i != live[0]; i++) {
        Sprite *other = pointers[live[i + 1]];
        if (other->type == SLIME && overlaps(current, other)) score++;
        if (other->type >= WISP && other->type <= BAT && overlaps(current, other))
            for (;;);
    }
}

#define IS_NEAR(a, b, across, down) \
    ((uint16_t)(a->x - b->x + across) <= 2 * across && (uint16_t)(a->y - b->y + down) <= 2 * down)

static void update_slime(void) {
    if (IS_NEAR(current, pool, 40, 30)) score++;
}

static void update_coin(void) {
    if (TESTS_SPRITES && IS_NEAR(current, pool, 9, 5)) score++;
}

static void rest(void) {}

void (*const updates[])(void) = {update_hero, update_slime, rest, update_coin, rest, rest, rest};

static void add(uint8_t type, uint8_t x, uint8_t y, uint8_t size) {
    Sprite *sprite = pointers[live[0]];
    live[live[0] + 1] = live[0];
    live[0]++;
    sprite->type = type;
    sprite->tile = 2 + 2 * type;
    sprite->x = x;
    sprite->y = y;
    sprite->left = -2;
    sprite->top = 1;
    sprite->width = size;
    sprite->height = size - 3;
}

void draw_current(void) {
    uint8_t x = current->x - camera_x + 8;
    draw(next_slot, x - mirror_offset, current->y - camera_y + 16, current->tile);
    next_slot += 2;
}

void main(void) {
    for (uint8_t i = 0; i < 8; i++) pointers[i] = &pool[i];
    level = cells;
    columns = 24;
    rows = 20;
    is_solid[5] = 1;
    camera_x = 10;
    camera_y = 4;
    add(HERO, 60, 50, 12);
    add(SLIME, 120, 90, 16);
    add(CLOUD, 60, 50, 16);
    add(COIN, 130, 30, 16);
    for (;;) {
        pad = read_pad();
        if (++frames == 600) add(BAT, 40, 100, 8);
        next_slot = 0;
        for (uint8_t i = 0; i != live[0]; i++) {
            current = pointers[live[i + 1]];
            updates[current->type]();
            draw_current();
        }
        show();
    }
}
