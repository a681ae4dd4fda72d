/* A maze that is nearly all one corridor, so that the player seldom changes its row. A ghost that
   copies the player, but faster and in a shaft, looks at the map with the same code. */
#include "game.h"
#include "pad.h"

enum { FLOOR = 0x40, WALL };

uint8_t map[18][32], x, y, ghost_y;

static bool is_free(uint8_t at_x, uint8_t at_y) { return map[at_y >> 3][at_x >> 3] != WALL; }

void main(void) {
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) {
            bool is_corridor = (row == 12 || row == 13) && column > 0 && column < 19;
            bool is_shaft = row > 0 && row < 10 && column == 3;
            REGISTER(0x9800 + 32 * row + column) = map[row][column] = is_corridor || is_shaft ? FLOOR : WALL;
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 104;
    ghost_y = 40;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        if (pad & UP && is_free(28, ghost_y - 4)) ghost_y -= 2;
        if (pad & DOWN && is_free(28, ghost_y + 4)) ghost_y += 2;
        draw(0, x, y + 12, 2);
        draw(2, 28, ghost_y + 12, 4);
        show();
    }
}
