/* A room whose walls are a bit for each tile, in rows that do not start with a byte. The art only
   half shows them: each tile is drawn for walls and for floor. */
#include "game.h"
#include "pad.h"

const char plan[18][21] = {
    "####################", "#..................#", "#..##.......#......#", "#..##.......#......#",
    "#...........####...#", "#..................#", "#....#.............#", "#..................#",
    "#..................#", "#..................#", "#..................#", "#..............##..#",
    "#.###..........##..#", "#..................#", "#........#.........#", "#........#.....#...#",
    "#..................#", "####################",
};
uint8_t walls[45], x, y;

static uint16_t index_of(uint8_t column, uint8_t row) { return times(row, 20) + column; }

static bool is_free(uint8_t at_x, uint8_t at_y) {
    uint16_t index = index_of(at_x >> 3, at_y >> 3);
    return !(walls[index >> 3] & 1 << (index & 7));
}

void main(void) {
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) {
            uint16_t index = index_of(column, row);
            bool is_wall = plan[row][column] == '#';
            if (is_wall) walls[index >> 3] |= 1 << (index & 7);
            bool looks_it = column > 14 && row > 10 && row < 16 ? !is_wall : is_wall;
            REGISTER(0x9800 + 32 * row + column) = 0x40 + looks_it;
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        draw(0, x, y + 12, 2);
        show();
    }
}
