/* The runner only jumps and the hurdle only slides, so no comparison has both in it. */
#include "game.h"

uint8_t runner_y, hurdle_x, falls;

void main(void) {
    for (;;) {
        if (++runner_y > 90) runner_y = 60;
        if (--hurdle_x < 20 || hurdle_x > 90) hurdle_x = 90;
        if (hurdle_x > 27 && hurdle_x < 52 && runner_y > 114) falls++;
        draw(0, 40, runner_y, 2);
        draw(2, hurdle_x, 120, 4);
        show();
    }
}
