/* A level that scrolls, and is drawn a few cells at a time from the map that stops the player. The
   reads that draw it outnumber the player's. */
#include "game.h"
#include "pad.h"

enum { COLUMNS = 100, ROWS = 18, AT_ONCE = 3 };
enum { GRASS = 0x40, FLOWER, HEDGE };

uint8_t map[ROWS][COLUMNS], y;
uint16_t x;

static bool is_free(uint16_t at_x, uint8_t at_y) { return map[at_y >> 3][at_x >> 3] != HEDGE; }

/* A macro, so that each side has its own reads. */
#define DRAW(row, column) REGISTER(0x9800 + 32 * (row) + ((column) & 31)) = map[row][column]

void main(void) {
    uint8_t noise = 1, row = 0;
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t down = 0; down < ROWS; down++)
        for (uint8_t column = 0; column < COLUMNS; column++) {
            noise = (noise << 2) + noise + 17;
            bool is_hedge = down < 3 || down > 14 || column == 14 || column == 44;
            map[down][column] = is_hedge ? HEDGE : noise > 200 ? FLOWER : GRASS;
            if (column >= 16 && column < 48) DRAW(down, column);
        }
    REGISTER(0xFF40) = 0x93;
    x = 240;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        draw(0, 80, y + 12, 2);
        show();
        REGISTER(0xFF43) = x - 80;
        if (pad & RIGHT) {
            for (uint8_t count = AT_ONCE; count; count--) {
                if (++row >= ROWS) row = 0;
                DRAW(row, (x >> 3) + 12);
            }
        } else if (pad & LEFT) {
            for (uint8_t count = AT_ONCE; count; count--) {
                if (--row >= ROWS) row = ROWS - 1;
                DRAW(row, (x >> 3) - 12);
            }
        }
    }
}
