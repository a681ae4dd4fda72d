#include "system/video.h"
#include "system/hardware.h"
#include "system/tiles.h"

#define PALETTE(c0, c1, c2, c3) (uint8_t)((c0) | (c1) << 2 | (c2) << 4 | (c3) << 6)

enum { FADE_STEPS = 4, TICKS_PER_FADE_STEP = 4, SHAKE_TICKS = 24 };

/* From black to the full picture. */
static const struct {
    uint8_t background, light_objects, dark_objects;
} FADE[FADE_STEPS] = {
    {PALETTE(3, 3, 3, 3), PALETTE(0, 3, 3, 3), PALETTE(0, 3, 3, 3)},
    {PALETTE(2, 3, 3, 3), PALETTE(0, 2, 3, 3), PALETTE(0, 3, 2, 3)},
    {PALETTE(1, 2, 3, 3), PALETTE(0, 1, 3, 3), PALETTE(0, 3, 1, 3)},
    {PALETTE(0, 1, 2, 3), PALETTE(0, 0, 2, 3), PALETTE(0, 2, 0, 3)},
};

uint8_t clock;
static uint8_t fade_ticks;
static uint8_t shake_ticks;

void copy_objects(void); /* in start.s */

static void wait_for_vblank(void) {
    IF = 0;
    IE = INTERRUPT_VBLANK;
    __asm__("ei\n halt\n di");
}

static void apply_fade(void) {
    uint8_t step = fade_ticks / TICKS_PER_FADE_STEP;
    BGP = FADE[step].background;
    OBP0 = FADE[step].light_objects;
    OBP1 = FADE[step].dark_objects;
    if (step < FADE_STEPS - 1) fade_ticks++;
}

static void apply_shake(void) {
    if (!shake_ticks) return;
    shake_ticks--;
    if (shake_ticks > SHAKE_TICKS - 5) BGP = PALETTE(0, 0, 1, 2);
    SCX = shake_ticks & 2 ? 1 : 0;
    SCY = shake_ticks & 4 ? 1 : 0;
}

void next_frame(void) {
    wait_for_vblank();
    copy_objects();
    apply_fade();
    apply_shake();
    clock++;
}

void screen_off(void) {
    /* Turning the LCD off outside VBlank can damage it. */
    if (LCDC & LCDC_ON) wait_for_vblank();
    LCDC = SCX = SCY = shake_ticks = 0;
    hide_objects(0, OBJECT_SLOTS);
    copy_objects();
    /* One row more than the screen has, since a shake shows it. */
    for (uint16_t cell = 0; cell < MAP_SIZE * (ROWS + 1); cell++) TILE_MAP[cell] = '#';
}

void fade_in(void) {
    fade_ticks = 0;
    apply_fade();
    LCDC = LCDC_ON | LCDC_TALL_OBJECTS | LCDC_OBJECTS | LCDC_BACKGROUND;
}

void flash_and_shake(void) {
    shake_ticks = SHAKE_TICKS;
}

void show_object(uint8_t slot, uint8_t x, uint8_t y, uint8_t tile, uint8_t flags) {
    Object *object = &objects[slot];
    object->y = y + OAM_TOP;
    object->x = x + OAM_LEFT;
    object->tile = tile;
    object->flags = flags;
}

void show_sprite(uint8_t slot, uint8_t x, uint8_t y, uint8_t tile, uint8_t flags) {
    uint8_t swap = flags & FLIP_X ? TILES_PER_OBJECT : 0;
    show_object(slot, x, y, tile + swap, flags);
    show_object(slot + 1, x + OBJECT_WIDTH, y, tile + TILES_PER_OBJECT - swap, flags);
}

void hide_objects(uint8_t slot, uint8_t count) {
    for (Object *object = &objects[slot]; count; count--, object++) object->y = 0;
}

uint8_t read_video(const volatile uint8_t *address) {
    while (STAT & STAT_BUSY) {}
    return *address;
}

void write_video(uint8_t byte, volatile uint8_t *address) {
    while (STAT & STAT_BUSY) {}
    *address = byte;
}

static volatile uint8_t *cell_at(uint8_t column, uint8_t row) {
    return TILE_MAP + (uint16_t)row * MAP_SIZE + column;
}

void draw_tiles(uint8_t column, uint8_t row, const char *names) {
    volatile uint8_t *cell = cell_at(column, row);
    while (*names) write_video(*names++, cell++);
}

void draw_screen(const char *names) {
    for (uint8_t row = 0; row < ROWS; row++) {
        volatile uint8_t *cell = cell_at(0, row);
        for (uint8_t column = 0; column < COLUMNS; column++) *cell++ = *names++;
    }
}

void print(uint8_t column, uint8_t row, const char *text) {
    volatile uint8_t *cell = cell_at(column, row);
    while (*text) write_video(letter_tiles[*text++], cell++);
}

void print_big(uint8_t column, uint8_t row, const char *text) {
    for (volatile uint8_t *cell = cell_at(column, row); *text; cell += 2) {
        uint8_t tile = big_letter_tiles[*text++];
        write_video(tile, cell);
        write_video(tile + 1, cell + MAP_SIZE);
        write_video(tile + 2, cell + 1);
        write_video(tile + 3, cell + MAP_SIZE + 1);
    }
}
