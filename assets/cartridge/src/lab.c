/* Two C shapes and two lamps: one for their boxes, one for their pixels. */
#include "art/art.h"
#include "game.h"
#include "system/hardware.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

enum { LEFT_EDGE = 0, RIGHT_EDGE = 160 - SHAPE_SIZE, TOP_EDGE = 24, BOTTOM_EDGE = 128 - SHAPE_SIZE };
enum { OBJECTS_PER_SHAPE = 8, BOX_LAMP_COLUMN = 1, PIXEL_LAMP_COLUMN = 11 };

/* The first of each lamp's four tiles. */
enum { DARK_LAMP = 'A', LIT_LAMP = 'W' };

/* A tap moves a shape by one pixel; it only glides once the pad has been held this long. */
enum { GLIDE_DELAY = 8 };

typedef struct {
    uint8_t x, y;
} Shape;

/* The first opens to the right. The second is its mirror image. */
Shape shapes[2];
static bool boxes_hit, pixels_hit;
static bool box_lamp, pixel_lamp;

/* A bit to a pixel, the leftmost highest. */
static uint32_t masks[2][SHAPE_SIZE];
static uint8_t held_ticks;

/* Boxes of equal size overlap when their corners are less than that size apart. */
bool boxes_touch(uint8_t x1, uint8_t y1, uint8_t x2, uint8_t y2) {
    return distance(x1, x2) < SHAPE_SIZE && distance(y1, y2) < SHAPE_SIZE;
}

/* The CPU shifts one bit at a time, so whole bytes go first. */
static uint32_t shifted_left(uint32_t row, uint8_t pixels) {
    if (pixels & 16) row <<= 16;
    if (pixels & 8) row <<= 8;
    return row << (pixels & 7);
}

/* Lays one mask over the other, row by row. The boxes must touch. */
static bool pixels_touch(void) {
    uint8_t left = shapes[1].x < shapes[0].x, right = !left;
    uint8_t across = shapes[right].x - shapes[left].x;
    uint8_t down = distance(shapes[0].y, shapes[1].y);
    const uint32_t *left_row = masks[left], *right_row = masks[right];
    if (shapes[left].y < shapes[right].y) left_row += down;
    else right_row += down;
    for (uint8_t rows = SHAPE_SIZE - down; rows; rows--) {
        if (shifted_left(*left_row++, across) & *right_row++) return true;
    }
    return false;
}

static uint32_t mask_of(const char *pixel, int8_t step) {
    uint32_t mask = 0;
    for (uint8_t count = SHAPE_SIZE; count; count--, pixel += step) {
        mask <<= 1;
        if (*pixel != ' ') mask |= 1;
    }
    return mask;
}

/* They are at the very top, so only direct writes are done before the LCD gets there. */
static void draw_lamp(volatile uint8_t *cell, bool lit) {
    uint8_t tile = lit ? LIT_LAMP : DARK_LAMP;
    cell[0] = tile;
    cell[1] = tile + 1;
    cell[MAP_SIZE] = tile + 2;
    cell[MAP_SIZE + 1] = tile + 3;
}

/* For VBlank, or a screen that is off. */
static void update_lamps(void) {
    draw_lamp(TILE_MAP + BOX_LAMP_COLUMN, boxes_hit);
    draw_lamp(TILE_MAP + PIXEL_LAMP_COLUMN, pixels_hit);
    if (boxes_hit && !box_lamp) play_effect(SOUND_BEEP);
    if (pixels_hit && !pixel_lamp) play_effect(SOUND_KICK);
    box_lamp = boxes_hit;
    pixel_lamp = pixels_hit;
}

static void move(Shape *shape) {
    if (!(held & (LEFT | RIGHT | UP | DOWN))) held_ticks = 0;
    else if (held_ticks < GLIDE_DELAY) held_ticks++;
    uint8_t pad = held_ticks == GLIDE_DELAY ? held : pressed;
    if (pad & LEFT && shape->x > LEFT_EDGE) shape->x--;
    if (pad & RIGHT && shape->x < RIGHT_EDGE) shape->x++;
    if (pad & UP && shape->y > TOP_EDGE) shape->y--;
    if (pad & DOWN && shape->y < BOTTOM_EDGE) shape->y++;
}

static void draw_shape(uint8_t slot, const Shape *shape, uint8_t flags) {
    Object *object = &objects[slot];
    uint8_t left = shape->x + OAM_LEFT, top = shape->y + OAM_TOP, tile = TILE_SHAPE;
    for (uint8_t y = 0; y < SHAPE_SIZE; y += OBJECT_HEIGHT) {
        for (uint8_t x = 0; x < SHAPE_SIZE; x += OBJECT_WIDTH, object++) {
            object->y = top + y;
            object->x = left + (flags & FLIP_X ? SHAPE_SIZE - OBJECT_WIDTH - x : x);
            object->tile = tile;
            object->flags = flags;
            tile += TILES_PER_OBJECT;
        }
    }
}

static void start(void) {
    draw_tiles(0, 2, "~~~~~~~~~~~~~~~~~~~~");
    for (uint8_t row = 3; row < 16; row++) draw_tiles(0, row, "++++++++++++++++++++");
    draw_tiles(0, 16, "^^^^^^^^^^^^^^^^^^^^");
    print(BOX_LAMP_COLUMN + 3, 1, "BOX");
    print(PIXEL_LAMP_COLUMN + 3, 1, "PIXEL");
    boxes_hit = pixels_hit = false;
    update_lamps();

    const char *row = SHAPE;
    for (uint8_t y = 0; y < SHAPE_SIZE; y++, row += SHAPE_SIZE) {
        masks[0][y] = mask_of(row, 1);
        masks[1][y] = mask_of(row + SHAPE_SIZE - 1, -1);
    }
    /* Half a gap apart in height, so that moving right nests them. */
    shapes[0].x = 32;
    shapes[0].y = 52;
    shapes[1].x = 88;
    shapes[1].y = 64;
    play_song(&LAB_SONG);
}

static void tick(void) {
    /* The last tick's shapes are only now going on screen, so this is the time for its lamps. */
    update_lamps();

    move(held & BUTTON_B ? &shapes[1] : &shapes[0]);
    boxes_hit = boxes_touch(shapes[0].x, shapes[0].y, shapes[1].x, shapes[1].y);
    pixels_hit = boxes_hit && pixels_touch();
    draw_shape(0, &shapes[0], 0);
    draw_shape(OBJECTS_PER_SHAPE, &shapes[1], FLIP_X | DARK_PALETTE);
}

const Scene LAB = {SCENE_LAB, start, tick, "B:SWAP SEL:MENU", false};
