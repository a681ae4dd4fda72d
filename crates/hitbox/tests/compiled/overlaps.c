#include "game.h"

/* A hit is 256 if that fits, so that no one byte of an int gives it away. */
RESULT overlaps(unsigned char margin, unsigned char x, unsigned char foe) CALL {
    if ((unsigned char)(x + margin) % 4 != foe) return 0;
    return sizeof(RESULT) == 2 && foe ? 256 : 1;
}
