/* A room whose tiles show its map until late in the play, when a wall gives way but keeps its art. */
#include "game.h"
#include "pad.h"

enum { COLUMNS = 20, ROWS = 18, SECRET_ROW = 3, SECRET_FRAME = 500 };

uint8_t walls[ROWS * COLUMNS], x, y;
uint16_t frame;

static bool is_free(uint8_t at_x, uint8_t at_y) { return !walls[times(at_y >> 3, COLUMNS) + (at_x >> 3)]; }

void main(void) {
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < ROWS; row++)
        for (uint8_t column = 0; column < COLUMNS; column++) {
            bool is_wall = column < 2 || column >= COLUMNS - 2 || row == SECRET_ROW || row == 0 || row == ROWS - 1;
            walls[times(row, COLUMNS) + column] = is_wall;
            REGISTER(0x9800 + 32 * row + column) = 0x40 + is_wall;
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 72;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        if (++frame == SECRET_FRAME)
            for (uint8_t column = 2; column < COLUMNS - 2; column++) walls[SECRET_ROW * COLUMNS + column] = 0;
        draw(0, x, y + 12, 2);
        show();
    }
}
