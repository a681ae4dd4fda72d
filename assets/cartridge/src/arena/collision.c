/* The Arena's hitboxes. The profile in assets/profiles/ lists the same numbers. */
#include "arena/arena.h"

/* Offsets into the sprite, both ends included. */
typedef struct {
    uint8_t left, right, top, bottom;
} Box;

static const Box LEVEL[] = {{0, 15, 4, 11}};
static const Box UPRIGHT[] = {{4, 11, 0, 15}};
static const Box RISING[] = {{1, 7, 8, 14}, {4, 11, 4, 11}, {8, 14, 1, 7}};
static const Box FALLING[] = {{1, 7, 1, 7}, {4, 11, 4, 11}, {8, 14, 8, 14}};

/* Half a turn leaves the boxes as they were, so four shapes serve the eight poses. */
static const struct {
    const Box *boxes;
    uint8_t count;
} SHAPES[4] = {{LEVEL, 1}, {RISING, 3}, {UPRIGHT, 1}, {FALLING, 3}};

bool car_hits_ball(uint8_t x, uint8_t y, uint8_t pose, bool mirrored, uint8_t ball_x, uint8_t ball_y) {
    uint8_t left = ball_x + BALL_MARGIN, right = left + BALL_SIZE - 1;
    uint8_t top = ball_y + BALL_MARGIN, bottom = top + BALL_SIZE - 1;
    uint8_t shape = (mirrored ? -pose : pose) & 3;
    const Box *box = SHAPES[shape].boxes;
    for (uint8_t count = SHAPES[shape].count; count; count--, box++) {
        if ((uint8_t)(x + box->left) <= right && left <= (uint8_t)(x + box->right) &&
            (uint8_t)(y + box->top) <= bottom && top <= (uint8_t)(y + box->bottom)) {
            return true;
        }
    }
    return false;
}
