/* A paddle that returns any ball beyond it. Each half sends the ball its own way, which is no
   change to a ball that was going that way. */
#include "game.h"

uint8_t paddle_x, ball_x, ball_y;
int8_t drift;

void main(void) {
    ball_y = 112;
    drift = 1;
    for (;;) {
        if (++paddle_x > 60) paddle_x = 30;
        ball_x += drift;
        if (ball_x > 140 || ball_x < 100) ball_x = 120;
        if (ball_y > 122 && ball_x + 12 > paddle_x && ball_x < paddle_x + 14) {
            if (ball_x < paddle_x) drift = -1;
            else drift = 1;
        }
        draw(0, paddle_x, 130, 2);
        draw(2, ball_x, ball_y, 4);
        show();
        ball_y = (ball_y + 1) & 15 | 112;
    }
}
