/* Walls that are constants. The hero's move is refused at its own. The ball is pulled back from
   others, but for a gap in those at the sides. It never rests against the ceiling. */
#include "game.h"
#include "pad.h"

uint8_t hero_x, hero_y, ball_x, ball_y, score, frames;
int8_t step_x, step_y;

static void bounce(void) { ball_y += step_y; }

void main(void) {
    hero_x = 80;
    hero_y = 90;
    ball_x = 40;
    ball_y = 40;
    step_x = step_y = 1;
    for (;;) {
        uint8_t pad = read_pad();
        if (pad & RIGHT && hero_x < 140) hero_x++;
        if (pad & LEFT && hero_x > 24) hero_x--;
        if (pad & DOWN && hero_y < 130) hero_y++;
        if (pad & UP && hero_y > 40) hero_y--;
        bool is_in_gap = ball_y >= 70 && ball_y <= 90;
        if (++frames & 1) {
            ball_x += step_x;
            ball_y += step_y;
        }
        if (!is_in_gap) {
            if (ball_x > 144) ball_x = 144, step_x = -1;
            if (ball_x < 16) ball_x = 16, step_x = 1;
        }
        if (ball_y > 136) ball_y = 136, step_y = -1;
        if (ball_y < 24) ball_y = 24, step_y = 1, bounce();
        if ((uint8_t)(ball_x - hero_x + 15) < 31 && (uint8_t)(ball_y - hero_y + 7) < 15) score++;
        draw(0, hero_x, hero_y, 2);
        draw(2, ball_x, ball_y, 4);
        show();
    }
}
