/* The paddle's x is folded into two constants, close to where the ball's x wraps. */
#include "game.h"

uint8_t ticks, paddle_y, ball_x, ball_y, score;

void main(void) {
    paddle_y = 110, ball_x = 9, ball_y = 40;
    for (;;) {
        ticks++;
        paddle_y += ticks & 8 ? -1 : 1;
        ball_x += ticks & 32 ? -1 : 1, ball_y += ticks & 16 ? -1 : 1;
        if (ball_x > 12) {
            if (ball_x < 19 && paddle_y < ball_y + 6 && ball_y < paddle_y + 7) score++;
        }
        draw(0, 14, paddle_y, 2);
        draw(2, ball_x, ball_y, 4);
        show();
    }
}
