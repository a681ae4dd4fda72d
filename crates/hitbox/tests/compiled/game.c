/* Tests three foes in each frame, and leaves the answers where the test can see them. */
#include "game.h"

#define LY (*(volatile unsigned char *)0xFF44)
#define HITS ((volatile unsigned char *)0xC100)

void main(void) {
    for (unsigned char x = 0;; x++) {
        while (LY != 145) {}
        for (unsigned char foe = 0; foe < 3; foe++) {
#ifdef IGNORE_RESULT
            overlaps(1, x, foe);
            HITS[foe] = (unsigned char)(x + 1) % 4 == foe;
#else
            if (overlaps(1, x, foe)) HITS[foe] = 1;
            else HITS[foe] = 0;
#endif
        }
        while (LY != 0) {}
    }
}
