/* A room whose map is at the very start of a ROM bank, under a status bar that is part of the
   background. One of its walls looks like the floor. */
#include "game.h"
#include "pad.h"

enum { COLUMNS = 10, BAR = 16 };

const char __at(0x4000) plan[] = "##########"
                                 "#........#"
                                 "#.#....#.#"
                                 "#........#"
                                 "#........#"
                                 "#..#...+.#"
                                 "#........#"
                                 "##########";
uint8_t x, y;

static char cell_at(uint8_t at_x, uint8_t at_y) {
    return plan[times((uint8_t)(at_y - BAR) >> 4, COLUMNS) + (at_x >> 4)];
}

#define is_free(at_x, at_y) (cell_at(at_x, at_y) == '.')

void main(void) {
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++)
            REGISTER(0x9800 + 32 * row + column) = row < 2 ? 0x50 : cell_at(column << 3, row << 3) == '#' ? 0x41 : 0x40;
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 72;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        draw(0, x, y + 12, 2);
        show();
    }
}
