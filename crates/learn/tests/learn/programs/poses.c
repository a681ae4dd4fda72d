/* Positions are locals on the stack. The car has one box or two by its pose, and the ball is
   tested before it moves. */
#include "game.h"

typedef struct {
    uint8_t left, right, top, bottom;
} Box;

static const Box LEVEL[] = {{0, 15, 3, 5}};
static const Box TILTED[] = {{0, 7, 0, 3}, {8, 15, 4, 7}};

static bool hits(const Box *box, uint8_t count, uint8_t x, uint8_t y, uint8_t ball_x, uint8_t ball_y) {
    for (; count; count--, box++) {
        if (x + box->right >= ball_x && x + box->left <= ball_x + 15 && y + box->bottom >= ball_y && y + box->top <= ball_y + 7) return true;
    }
    return false;
}

void main(void) {
    volatile uint8_t x = 20, y = 120, ball_x = 100, ball_y = 40, turn = 0, kicks = 0;
    for (;;) {
        bool is_tilted = ++turn & 16;
        if (++x > 140) x = 20;
        if (hits(is_tilted ? TILTED : LEVEL, is_tilted + 1, x, y, ball_x, ball_y)) kicks++;
        ball_x -= 2;
        if (ball_x < 20) ball_x = 140;
        draw(0, x, y, is_tilted ? 8 : 2);
        draw(2, ball_x, ball_y, 4);
        show();
    }
}
