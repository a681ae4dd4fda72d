#include "system/tiles.h"
#include "art/art.h"
#include "system/hardware.h"

enum { TILE_SIZE = 8, SPRITE_SIZE = 16 };

/* Scenery sits at its own character code, 32 to 126. The letters take the rest, wrapping at 256. */
enum { FIRST_LETTER = 128, FIRST_BIG_LETTER = FIRST_LETTER + 48 };

uint8_t letter_tiles[128];
uint8_t big_letter_tiles[128];

/* Where the next row of pixels goes. A row is two bytes: the low bits of its shades, then the high. */
static uint16_t *output;

/* Makes a row from eight pixels that lie `step` characters apart. In start.s. */
uint16_t pack_row(const char *pixel, int8_t step);

static uint16_t *background_tile(uint8_t tile) {
    return TILE_DATA + (uint16_t)(tile < 128 ? tile + 256 : tile) * TILE_SIZE;
}

static void put_row(uint8_t low_bits, uint8_t high_bits) {
    *output++ = low_bits | high_bits << 8;
}

/* A strip eight pixels wide. The two steps choose the direction in which the picture is read. */
static void put_strip(const char *pixel, int8_t right, int8_t down, uint8_t rows) {
    for (; rows; rows--, pixel += down) *output++ = pack_row(pixel, right);
}

/* Object tiles for a picture `width` wide and 16 high. */
static void put_objects(const char *pixels, uint8_t width) {
    for (uint8_t x = 0; x < width; x += TILE_SIZE) put_strip(pixels + x, 1, width, SPRITE_SIZE);
}

/* A 16x16 picture, turned anticlockwise. */
static void put_turned(const char *pixels, uint8_t quarter_turns) {
    static const struct {
        uint8_t corner;
        int8_t right, down;
    } TURNS[4] = {{0, 1, 16}, {15, 16, -1}, {255, -1, -16}, {240, -16, 1}};
    int8_t right = TURNS[quarter_turns].right, down = TURNS[quarter_turns].down;
    pixels += TURNS[quarter_turns].corner;
    put_strip(pixels, right, down, SPRITE_SIZE);
    put_strip(pixels + right * TILE_SIZE, right, down, SPRITE_SIZE);
}

static void load_objects(void) {
    output = TILE_DATA;
    for (uint8_t pose = 0; pose < CAR_POSES; pose++) {
        put_turned(pose & 1 ? DIAGONAL_CAR : LEVEL_CAR, pose / 2);
    }
    for (uint8_t frame = 0; frame < BALL_FRAMES; frame++) put_turned(BALL, frame);
    put_objects(SHAPE, SHAPE_SIZE);
    put_objects(SHAPE + SHAPE_SIZE * SPRITE_SIZE, SHAPE_SIZE);
    put_objects(SMALL_OBJECTS, SMALL_OBJECTS_WIDTH);
}

static void load_scenery(const Sheet *sheet) {
    for (uint8_t index = 0; index < SHEET_TILES; index++) {
        output = background_tile(sheet->names[index]);
        put_strip(sheet->pixels + index * TILE_SIZE, 1, SHEET_WIDTH, TILE_SIZE);
    }
}

/* Each pixel becomes four; the lower half is a shade darker, over a drop shadow. */
static void load_big_letter(uint8_t tile, const uint8_t *rows) {
    static const uint8_t DOUBLED[16] = {0x00, 0x03, 0x0C, 0x0F, 0x30, 0x33, 0x3C, 0x3F,
                                        0xC0, 0xC3, 0xCC, 0xCF, 0xF0, 0xF3, 0xFC, 0xFF};
    output = background_tile(tile);
    for (uint8_t half = 0; half < 2; half++) {
        uint8_t above = 0;
        put_row(0xFF, 0xFF);
        for (uint8_t y = 0; y < SPRITE_SIZE - 1; y++) {
            uint8_t row = rows[y / 2];
            uint8_t ink = DOUBLED[half ? row & 0x0F : row >> 4];
            uint8_t shadow = above & ~ink;
            put_row(y < TILE_SIZE ? ~(ink | shadow) : ~shadow, ~ink);
            above = ink;
        }
    }
}

static void load_letter(uint8_t tile, char name, const char *pixels) {
    uint8_t rows[TILE_SIZE];
    output = background_tile(tile);
    letter_tiles[name] = tile;
    for (uint8_t y = 0; y < TILE_SIZE; y++, pixels += SHEET_WIDTH) {
        rows[y] = pack_row(pixels, 1);
        put_row(~rows[y], ~rows[y]);
    }
    if (big_letter_tiles[name]) load_big_letter(big_letter_tiles[name], rows);
}

static void load_font(void) {
    uint8_t tile = FIRST_BIG_LETTER;
    for (const char *name = BIG_LETTERS; *name; name++, tile += TILES_PER_SPRITE) {
        if (!tile) tile = TILES_PER_SPRITE; /* 0 marks a letter with no big form */
        big_letter_tiles[*name] = tile;
    }
    tile = FIRST_LETTER;
    for (const Sheet *sheet = FONT; sheet < FONT + FONT_SHEETS; sheet++) {
        for (uint8_t index = 0; index < SHEET_TILES; index++) {
            load_letter(tile++, sheet->names[index], sheet->pixels + index * TILE_SIZE);
        }
    }
}

void load_tiles(void) {
    load_objects();
    for (const Sheet *sheet = SCENERY; sheet < SCENERY + SCENERY_SHEETS; sheet++) load_scenery(sheet);
    load_font();
}

void trade_scenery(char first, char second, uint8_t row) {
    if (row >= TILE_SIZE) return;
    volatile uint8_t *one = (uint8_t *)(background_tile(first) + row);
    volatile uint8_t *other = (uint8_t *)(background_tile(second) + row);
    for (uint8_t count = sizeof *output; count; count--, one++, other++) {
        uint8_t byte = read_video(one);
        write_video(read_video(other), one);
        write_video(byte, other);
    }
}
