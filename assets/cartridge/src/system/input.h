/* The buttons, and chance. */
#pragma once

#include <stdint.h>

enum {
    RIGHT = 0x01, LEFT = 0x02, UP = 0x04, DOWN = 0x08,
    BUTTON_A = 0x10, BUTTON_B = 0x20, SELECT = 0x40, START = 0x80
};

extern uint8_t held;    /* down now */
extern uint8_t pressed; /* down now, and not in the last tick */

void read_buttons(void);

/* Depends only on the buttons pressed so far, so a recorded game replays exactly. */
uint8_t random(void);
