/* A small room whose walls are a bit for each tile. The art shows nothing of them, and the walks
   are too short to tell the width of a row, so only where the player can stand does. */
#include "game.h"
#include "pad.h"

enum { COLUMNS = 20, LEFT_WALL = 5, RIGHT_WALL = 13, TOP_WALL = 4, BOTTOM_WALL = 11 };

uint8_t walls[45], x, y;

static uint16_t index_of(uint8_t column, uint8_t row) { return times(row, COLUMNS) + column; }

static bool is_free(uint8_t at_x, uint8_t at_y) {
    uint16_t index = index_of(at_x >> 3, at_y >> 3);
    return !(walls[index >> 3] & 1 << (index & 7));
}

void main(void) {
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < COLUMNS; column++) {
            uint16_t index = index_of(column, row);
            if (column <= LEFT_WALL || column >= RIGHT_WALL || row <= TOP_WALL || row >= BOTTOM_WALL)
                walls[index >> 3] |= 1 << (index & 7);
        }
    x = 80;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        if (pad & RIGHT && is_free(x + 8, y)) x++;
        if (pad & LEFT && is_free(x - 9, y)) x--;
        if (pad & DOWN && is_free(x, y + 4)) y++;
        if (pad & UP && is_free(x, y - 5)) y--;
        draw(0, x, y + 12, 2);
        show();
    }
}
