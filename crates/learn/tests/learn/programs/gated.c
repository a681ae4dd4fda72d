/* The runner's height is weighed only while a hurdle is at his feet, and he is then always in the air. */
#include "game.h"

uint8_t runner_y, hurdle_x, health;

void main(void) {
    runner_y = 120, hurdle_x = 150;
    for (;;) {
        if (--hurdle_x < 12) hurdle_x = 150;
        if (hurdle_x < 90) runner_y += hurdle_x < 51 ? 1 : -1;
        if (hurdle_x > 37 && hurdle_x < 62 && runner_y > 114) health--;
        draw(0, 50, runner_y, runner_y == 120 ? 8 : 2);
        draw(2, hurdle_x, 120, 4);
        show();
    }
}
