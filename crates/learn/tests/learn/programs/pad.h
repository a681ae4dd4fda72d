#define REGISTER(address) (*(volatile uint8_t *)(address))

enum { RIGHT = 1, LEFT = 2, UP = 4, DOWN = 8 };

static uint8_t read_pad(void) {
    REGISTER(0xFF00) = 0x20;
    REGISTER(0xFF00);
    return ~REGISTER(0xFF00) & 15;
}

/* Moves the program's `x` and `y`, where its `is_free` allows. */
#define WALK(pad) do { \
    if (pad & RIGHT && is_free(x + 8, y)) x++; \
    if (pad & LEFT && is_free(x - 8, y)) x--; \
    if (pad & DOWN && is_free(x, y + 4)) y++; \
    if (pad & UP && is_free(x, y - 4)) y--; \
} while (0)

/* There is no library to multiply with. */
static uint16_t times(uint8_t count, uint16_t size) {
    uint16_t product = 0;
    for (; count; count >>= 1, size <<= 1)
        if (count & 1) product += size;
    return product;
}
