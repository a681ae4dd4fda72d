/* A title screen, and then a level that is wider than the background. Its map is kept by columns,
   its camera in eighths of a pixel, and half of its pillars are only painted on. The title uses the
   same tile numbers for other art. */
#include "game.h"
#include "pad.h"

enum { COLUMNS = 96, TITLE_FRAMES = 40, GROUND = 16 };
enum { SKY, ROCK, PAINT };

uint8_t cells[COLUMNS][32], y;
uint16_t x, camera;

static void draw_column(uint8_t column) {
    for (uint8_t row = 0; row < 18; row++)
        REGISTER(0x9800 + 32 * row + (column & 31)) = cells[column][row] == SKY ? 0x40 : 0x41;
}

static void load_art(uint8_t pattern) {
    for (uint8_t byte = 0; byte < 32; byte++) REGISTER(0x8400 + byte) = pattern + byte;
}

static bool is_free(uint16_t at_x, uint8_t at_y) { return cells[at_x >> 3][at_y >> 3] != ROCK; }

void main(void) {
    uint8_t noise = 1;
    for (uint8_t column = 0; column < COLUMNS; column++) {
        cells[column][0] = cells[column][GROUND] = cells[column][GROUND + 1] = ROCK;
        noise = (noise << 2) + noise + 17;
        if (column & 1)
            for (uint8_t row = 1; row < 2 + (noise >> 6); row++) cells[column][row] = column & 2 ? ROCK : PAINT;
    }
    for (uint8_t row = 0; row < GROUND; row++) cells[9][row] = cells[COLUMNS - 11][row] = ROCK;

    show();
    REGISTER(0xFF40) = 0;
    load_art(0x11);
    for (uint8_t column = 0; column < 32; column++) draw_column(column);
    REGISTER(0xFF40) = 0x93;
    for (uint8_t frame = 0; frame < TITLE_FRAMES; frame++) show();
    REGISTER(0xFF40) = 0;
    load_art(0x55);
    REGISTER(0xFF40) = 0x93;

    x = 88;
    y = 100;
    for (;;) {
        uint8_t pad = read_pad();
        WALK(pad);
        camera = (x - 80) << 3;
        draw(0, 80, y + 12, 2);
        show();
        REGISTER(0xFF43) = camera >> 3;
        uint8_t column = (camera >> 6) + (pad & LEFT ? -1 : 22), row = x & 7;
        if (column < COLUMNS)
            REGISTER(0x9800 + 32 * row + (column & 31)) = cells[column][row] == SKY ? 0x40 : 0x41;
    }
}
