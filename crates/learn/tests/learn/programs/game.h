#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t y, x, tile, flags;
} Object;

extern Object objects[40];
void show(void);

/* Two objects side by side, showing `tile` and the next. */
static void draw(uint8_t slot, uint8_t x, uint8_t y, uint8_t tile) {
    Object *object = &objects[slot];
    object[0].y = object[1].y = y;
    object[0].x = x;
    object[1].x = x + 8;
    object[0].tile = tile;
    object[1].tile = tile + 1;
}
