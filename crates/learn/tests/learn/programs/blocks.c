/* A platformer on a map of 16x16 blocks in RAM, with flags for each kind of block. A ledge only
   stops a fall, and a bush is drawn but stops nothing. What is drawn of the hero is a drill, which
   reaches into the ground. */
#include "game.h"
#include "pad.h"

enum { SKY, ROCK, LEDGE, BUSH };
enum { WALL = 1, FLOOR = 2 };

const uint8_t flags[] = {0, WALL | FLOOR, FLOOR, 0};
const char plan[9][11] = {
    "1111111111", "1000000001", "1000220001", "1000000001", "1010000031",
    "1000000111", "1303000001", "1111111111", "1111111111",
};
uint8_t blocks[9][16], x, y;

static uint8_t flags_at(uint8_t at_x, uint8_t at_y) { return flags[blocks[at_y >> 4][at_x >> 4] & 3]; }

void main(void) {
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) {
            uint8_t block = blocks[row >> 1][column >> 1] = plan[row >> 1][column >> 1] - '0';
            REGISTER(0x9800 + 32 * row + column) = 0x40 + 4 * block + 2 * (row & 1) + (column & 1);
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        if (pad & RIGHT && !(flags_at(x + 8, y) & WALL)) x++;
        if (pad & LEFT && !(flags_at(x - 8, y) & WALL)) x--;
        if (pad & UP) {
            if (!(flags_at(x, y - 8) & WALL)) y--;
        } else if (!(flags_at(x, y + 1) & FLOOR)) y++;
        draw(0, x, y + 17, 2);
        show();
    }
}
