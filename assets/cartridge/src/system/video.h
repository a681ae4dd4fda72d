/* The screen: objects, background, text and palettes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { COLUMNS = 20, ROWS = 18 };

/* The tile map is this many tiles each way, and the screen shows its top left. */
enum { MAP_SIZE = 32 };

/* Objects are 8x16, and the hardware places them from a corner outside the screen. */
enum { OBJECT_WIDTH = 8, OBJECT_HEIGHT = 16, OAM_LEFT = 8, OAM_TOP = 16, OBJECT_SLOTS = 40 };
enum { DARK_PALETTE = 0x10, FLIP_X = 0x20, FLIP_Y = 0x40 };

typedef struct {
    uint8_t y, x, tile, flags;
} Object;

/* What the next picture will show. */
extern Object objects[OBJECT_SLOTS];

/* Counts pictures; animations take their beat from it. */
extern uint8_t clock;

/* Sleeps until the picture is finished, then hands the objects to the next one. */
void next_frame(void);

/* Clears the screen and turns it off, so that video memory can be written freely. */
void screen_off(void);
void fade_in(void);
void flash_and_shake(void);

/* Positions are in screen pixels. */
void show_object(uint8_t slot, uint8_t x, uint8_t y, uint8_t tile, uint8_t flags);
/* A 16x16 sprite in `slot` and the next. A flipped one keeps its place. */
void show_sprite(uint8_t slot, uint8_t x, uint8_t y, uint8_t tile, uint8_t flags);
void hide_objects(uint8_t slot, uint8_t count);

/* Positions are in tiles. Each character names a tile of art/scenery.c. */
void draw_tiles(uint8_t column, uint8_t row, const char *names);
void draw_screen(const char *names);
void print(uint8_t column, uint8_t row, const char *text);
/* Twice the size, for the letters in BIG_LETTERS. */
void print_big(uint8_t column, uint8_t row, const char *text);
