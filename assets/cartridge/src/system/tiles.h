/* Turns the pictures in art/ into tiles. */
#pragma once

#include <stdint.h>

enum { TILES_PER_OBJECT = 2, TILES_PER_SPRITE = 4, CAR_POSES = 8, BALL_FRAMES = 4 };

/* Where each picture starts among the object tiles. */
enum {
    TILE_CAR = 0,
    TILE_BALL = TILE_CAR + CAR_POSES * TILES_PER_SPRITE,
    TILE_SHAPE = TILE_BALL + BALL_FRAMES * TILES_PER_SPRITE,
    TILE_FLAME = TILE_SHAPE + 4 * TILES_PER_SPRITE,
    TILE_SMALL_FLAME = TILE_FLAME + TILES_PER_OBJECT,
    TILE_SPARK = TILE_SMALL_FLAME + TILES_PER_OBJECT,
    TILE_SMALL_SPARK = TILE_SPARK + TILES_PER_OBJECT,
    TILE_SHADOW = TILE_SMALL_SPARK + TILES_PER_OBJECT,
    TILE_PONG_BALL = TILE_SHADOW + TILES_PER_OBJECT,
    TILE_PADDLE = TILE_PONG_BALL + TILES_PER_OBJECT,
    TILE_PADDLE_TIP = TILE_PADDLE + TILES_PER_OBJECT
};

/* The background tile of each character. A big letter has four, column by column. */
extern uint8_t letter_tiles[128];
extern uint8_t big_letter_tiles[128];

/* The screen must be off. */
void load_tiles(void);

/*
 * Exchanges one row of two scenery tiles, or nothing if `row` is past the last. Counting through the
 * rows, a tick each, animates every copy of both at little cost.
 */
void trade_scenery(char first, char second, uint8_t row);
