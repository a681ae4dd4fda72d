#define REGISTER(address) (*(volatile uint8_t *)(address))

enum { RIGHT = 1, LEFT = 2, UP = 4, DOWN = 8 };

static uint8_t read_pad(void) {
    REGISTER(0xFF00) = 0x20;
    REGISTER(0xFF00);
    return ~REGISTER(0xFF00) & 15;
}

/* There is no library to multiply with. */
static uint16_t times(uint8_t count, uint16_t size) {
    uint16_t product = 0;
    for (; count; count >>= 1, size <<= 1)
        if (count & 1) product += size;
    return product;
}
