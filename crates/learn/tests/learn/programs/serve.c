/* A bounce only sets the ball's speed, and so does the serve after a ball that is lost. */
#include "game.h"

uint8_t paddle_x, ball_x, ball_y, lost;
int8_t climb;

void main(void) {
    ball_x = 100;
    ball_y = 110;
    for (;;) {
        if (++paddle_x > 60) paddle_x = 30;
        if (++ball_x > 140) ball_x = 100;
        ball_y += climb;
        if (ball_y > 122 && ball_x + 12 > paddle_x && ball_x < paddle_x + 14) climb = -1;
        if (ball_y > 136) lost++, ball_y = 120, climb = -1;
        if (ball_y < 112) climb = 1;
        draw(0, paddle_x, 130, 2);
        draw(2, ball_x, ball_y, 4);
        show();
    }
}
