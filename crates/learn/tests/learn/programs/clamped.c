/* The paddle's height is in RAM, and goes into each move that keeps it within the floor. */
#include "game.h"

uint8_t ticks, paddle_x, paddle_y, height, ball_x, ball_y, score;

static uint8_t overshoot(void) {
    return paddle_y + height - 130;
}

void main(void) {
    paddle_x = 40, paddle_y = 100, height = 14, ball_x = 50, ball_y = 40;
    for (;;) {
        ticks++;
        paddle_x += ticks & 8 ? -1 : 1;
        paddle_y -= overshoot() + (ticks >> 2 & 7);
        ball_x += ticks & 32 ? -1 : 1, ball_y += ticks & 16 ? -1 : 1;
        if (ball_y < paddle_y + height && paddle_y < ball_y + 6 && paddle_x < ball_x + 12 && ball_x < paddle_x + 13) score++;
        draw(0, paddle_x, paddle_y, 2);
        draw(2, ball_x, ball_y, 4);
        show();
    }
}
