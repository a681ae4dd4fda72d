/* The test looks at where the ball will be, and its speed changes. */
#include "game.h"

uint8_t hero_x, hero_y, ball_x, ball_y, speed, health;

void main(void) {
    hero_y = 110;
    ball_y = 40;
    speed = 1;
    for (;;) {
        if (--hero_x < 20) hero_x = 140;
        uint8_t next = ball_x + speed;
        if (hero_x < next + 12 && hero_x + 13 > next && hero_y < ball_y + 6 && hero_y + 7 > ball_y) health--;
        ball_x += speed;
        if (ball_x > 140) ball_x = 20, speed = (speed & 3) + 1;
        draw(0, hero_x, hero_y, 2);
        draw(2, ball_x, ball_y, 4);
        show();
    }
}
