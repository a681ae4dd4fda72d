/* Code in bank 2, which calls bank 3. */
#pragma bank 2
#include <stdint.h>

static uint8_t calls;

void record(int16_t points) __banked;

uint8_t score(uint8_t player, int16_t points) __banked {
    uint8_t sides[2];
    sides[player] = 1;
    sides[!player] = 0;
    record(points);
    calls += sides[0];
    return calls;
}
