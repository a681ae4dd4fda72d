/* A platformer that reads its tiles from VRAM. Spikes take a life, a ladder holds the hero up, and
   a sign holds it still for a while. Brick is only drawn after more frames than are learned from. */
#include "game.h"
#include "pad.h"

enum { SKY = 0x40, LADDER, SPIKES, SIGN, LEDGE, ROCK = 0x50, BRICK = 0x57 };
enum { BRICK_FRAME = 700, PAUSE = 150 };

const char plan[18][21] = {
    "PPPPPPPPPPPPPPPPPPPP", "P@@@@@@@@@@@@@@@@@@P", "P@BB@@@@@@@@@@@@C@@P", "P@@@@@@@@@@@@@@@@@@P",
    "P@@@@@@@@@@@@@@@@@@P", "P@@@@@@@@@@@@@DDDA@P", "P@@@@@@@@@@@@@@@@A@P", "P@@@@@@@@@@@@@@@@A@P",
    "P@@@@@@@@@@@@@@@@A@P", "P@PP@@@@@@@@@@@@@A@P", "P@@@@@@@@@@@@@@@@A@P", "P@@@@@@@@@@@@@@@@@@P",
    "P@@@@@@@@@@@@@@@@@@P", "P@@@@@@@@@@@@@@@@@@P", "P@@@@@@@@@@@@@@@@@@P", "PPPPPPPPPPPPPPPPPPPP",
    "PPPPPPPPPPPPPPPPPPPP", "PPPPPPPPPPPPPPPPPPPP",
};
uint8_t x, y, pause;
uint16_t frame;
bool is_dying;

static uint8_t tile_at(uint8_t at_x, uint8_t at_y) {
    return REGISTER(0x9800 + ((at_y & 0xF8) << 2) + (at_x >> 3));
}

static bool holds(uint8_t tile) { return tile >= ROCK || tile == LEDGE || tile == LADDER; }

static void play(uint8_t pad) {
    uint8_t tile = tile_at(x, y);
    if (tile == SPIKES || tile == SIGN) {
        pause = PAUSE;
        is_dying = tile == SPIKES;
    } else if (pad & RIGHT) {
        if (tile_at(x + 8, y) < ROCK) x++;
    } else if (pad & LEFT) {
        if (tile_at(x - 8, y) < ROCK) x--;
    } else if (pad & UP) {
        if (y > 36 && tile_at(x, y - 8) < ROCK) y--;
    } else if (!holds(tile_at(x, y + 1))) y++;
}

void main(void) {
    show();
    REGISTER(0xFF40) = 0;
    for (uint8_t row = 0; row < 18; row++)
        for (uint8_t column = 0; column < 20; column++) REGISTER(0x9800 + 32 * row + column) = plan[row][column];
    REGISTER(0xFF40) = 0x93;
    is_dying = true;
    pause = 1;
    for (;;) {
        if (!pause) play(read_pad());
        else if (!--pause && is_dying) x = 16, y = 112;
        if (++frame == BRICK_FRAME) REGISTER(0x9800 + 32 * 2 + 10) = BRICK;
        draw(0, x, y + 9, 2);
        show();
    }
}
