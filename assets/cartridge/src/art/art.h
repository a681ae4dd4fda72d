/*
 * The pictures, one character to a pixel. From light to dark the shades are ' ', '-', '*' and '#':
 * the low two bits of each character are its shade. In an object, ' ' is transparent.
 */
#pragma once

enum { SHEET_TILES = 8, SHEET_WIDTH = SHEET_TILES * 8 };

/* Eight tiles side by side, each known by one character. */
typedef struct {
    const char *names;
    const char *pixels;
} Sheet;

enum { FONT_SHEETS = 6, SCENERY_SHEETS = 6 };
extern const Sheet FONT[FONT_SHEETS];
extern const Sheet SCENERY[SCENERY_SHEETS];

/* The letters that print_big can show. There is room for 27. */
#define BIG_LETTERS " !-01234567ABCEGIKLNOPSTWX"

enum { SHAPE_SIZE = 32, SMALL_OBJECTS_WIDTH = 64 };
extern const char LEVEL_CAR[], DIAGONAL_CAR[], BALL[], SHAPE[], SMALL_OBJECTS[];
