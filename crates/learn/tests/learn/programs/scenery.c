/* A platformer whose map is its tile numbers. Nearly all of them are scenery, so the few that are
   solid are far down any list of the commonest. */
#include "game.h"
#include "pad.h"

enum { ROCK = 1, PLANKS = 2, KINDS_OF_PLANK = 4, SCENERY = 0x20 };

uint8_t map[18][32], x, y;

static uint8_t tile_at(uint8_t at_x, uint8_t at_y) { return map[at_y >> 3][at_x >> 3]; }

void main(void) {
    uint8_t art = 0;
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) {
            if (++art == 23) art = 0;
            uint8_t tile = SCENERY + art;
            if (row == 15) tile = PLANKS + (column & (KINDS_OF_PLANK - 1));
            if (row == 2 && column > 15) tile = ROCK;
            REGISTER(0x9800 + 32 * row + column) = map[row][column] = tile;
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        if (pad & RIGHT && x < 110 && tile_at(x + 8, y) != ROCK) x++;
        if (pad & LEFT && x > 10 && tile_at(x - 8, y) != ROCK) x--;
        if (pad & UP) {
            if (y > 50 && tile_at(x, y - 8) != ROCK) y--;
        } else if (tile_at(x, y + 1) >= SCENERY) y++;
        draw(0, x, y + 9, 2);
        show();
    }
}
