/* The background is the only map. The game copies the tiles around the hero out of it, and then
   looks at those. */
#include "game.h"
#include "pad.h"

#define BACKGROUND ((volatile uint8_t *)0x9800)

uint8_t around[4][4], x, y;

static uint8_t read_tile(volatile uint8_t *tile) {
    while (REGISTER(0xFF41) & 2);
    return *tile;
}

static void copy_tiles(uint8_t column, uint8_t row) {
    for (uint8_t down = 0; down < 4; down++)
        for (uint8_t across = 0; across < 4; across++)
            around[down][across] = read_tile(BACKGROUND + (row + down) * 32 + column + across);
}

static bool is_free(uint8_t at_x, uint8_t at_y) {
    return !around[(at_y >> 3) - (y >> 3) + 2][(at_x >> 3) - (x >> 3) + 2];
}

void main(void) {
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++)
            BACKGROUND[row * 32 + column] = column < 3 || column > 16 || row < 3 || row > 14 || column == 7 && row == 6;
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        copy_tiles((x >> 3) - 2, (y >> 3) - 2);
        if (pad & RIGHT && is_free(x + 7, y)) x++;
        if (pad & LEFT && is_free(x - 8, y)) x--;
        if (pad & DOWN && is_free(x, y + 4)) y++;
        if (pad & UP && is_free(x, y - 5)) y--;
        draw(0, x, y + 12, 2);
        show();
    }
}
