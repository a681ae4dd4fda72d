/* Two rooms whose cells are structs, above a status bar that is part of the background. All four
   buttons lead to the other room. One of its walls looks like the floor. */
#include "game.h"
#include "pad.h"

enum { COLUMNS = 10, ROWS = 7 };

typedef struct {
    uint8_t is_wall, other[4];
} Cell;

const char plans[2][9][11] = {
    {"##########", "#........#", "#.#....#.#", "#........#", "#........#", "#..#.....#", "##########",
     ".#.##..#.#", "#..#.##..."},
    {"##########", "#....#...#", "#........#", "#........#", "#.+....#.#", "#........#", "##########",
     "..##.#.#..", "#.#..#..##"},
};
Cell rooms[2][9][COLUMNS], *room;
uint8_t x, y;

static bool is_free(uint8_t at_x, uint8_t at_y) {
    return !room[times(at_y >> 4, COLUMNS) + (at_x >> 4)].is_wall;
}

static void enter(uint8_t number) {
    REGISTER(0xFF40) = 0;
    room = &rooms[number][0][0];
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) {
            char cell = plans[number][row >> 1][column >> 1];
            rooms[number][row >> 1][column >> 1].is_wall = cell == '.' ? 0 : row < 2 * ROWS ? 1 : column + 2;
            REGISTER(0x9800 + 32 * row + column) = row >= 2 * ROWS ? 0x50 : cell == '#' ? 0x41 + number : 0x40;
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 56;
}

void main(void) {
    show();
    enter(0);
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        draw(0, x, y + 12, 2);
        show();
        if (pad == (LEFT | RIGHT | UP | DOWN)) enter(room == &rooms[0][0][0]);
    }
}
