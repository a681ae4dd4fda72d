/* A room with a gate, which is shut and open in turn. The map keeps one value for it, and only its
   tiles and a variable change. */
#include "game.h"
#include "pad.h"

enum { FLOOR, WALL, GATE };
enum { FIRST_TILE = 0x40, OPEN_TILE = 0x50, GATE_ROW = 2, GATE_COLUMN = 4, FRAMES_OF_A_TURN = 310 };

uint8_t map[18][32], x, y;
bool is_open;

static bool is_free(uint8_t at_x, uint8_t at_y) {
    uint8_t cell = map[at_y >> 3][at_x >> 3];
    return cell == FLOOR || cell == GATE && is_open;
}

void main(void) {
    uint16_t frames = 0;
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) {
            uint8_t cell = row <= GATE_ROW || row == 17 || column == 0 || column == 19 ? WALL : FLOOR;
            if (row == GATE_ROW && column == GATE_COLUMN) cell = GATE;
            map[row][column] = cell;
            REGISTER(0x9800 + 32 * row + column) = FIRST_TILE + cell;
        }
    REGISTER(0xFF40) = 0x93;
    x = 80;
    y = 70;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        draw(0, x, y + 12, 2);
        show();
        if (++frames == FRAMES_OF_A_TURN) {
            frames = 0;
            is_open = !is_open;
            REGISTER(0x9800 + 32 * GATE_ROW + GATE_COLUMN) = is_open ? OPEN_TILE : FIRST_TILE + GATE;
        }
    }
}
