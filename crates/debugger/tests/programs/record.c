/* Code in bank 3, which writes to one address in two banks of cartridge RAM. */
#pragma bank 3
#include <stdint.h>

#define RAM_ENABLE (*(volatile uint8_t *)0x0000)
#define RAM_BANK (*(volatile uint8_t *)0x4000)

extern int16_t first_save, second_save;

void record(int16_t points) __banked {
    RAM_ENABLE = 0x0A;
    RAM_BANK = 1;
    second_save = points;
    RAM_BANK = 0;
    first_save = 1;
}
