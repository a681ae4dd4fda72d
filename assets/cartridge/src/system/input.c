#include "system/input.h"
#include "system/hardware.h"

enum { SELECT_BUTTONS = 0x10, SELECT_PAD = 0x20, SELECT_NOTHING = 0x30 };
enum { SETTLING_READS = 4 };

uint8_t held;
uint8_t pressed;
static uint16_t seed;

static uint8_t read_group(uint8_t group) {
    uint8_t lines = 0;
    JOYP = group;
    for (uint8_t read = 0; read < SETTLING_READS; read++) lines = JOYP;
    JOYP = SELECT_NOTHING;
    return ~lines & 0x0F;
}

void read_buttons(void) {
    uint8_t now = read_group(SELECT_BUTTONS) << 4;
    now |= read_group(SELECT_PAD);
    pressed = now & ~held;
    held = now;
    seed += random() & now;
}

uint8_t random(void) {
    seed += (seed << 2) + 0x3619;
    return seed >> 8;
}
