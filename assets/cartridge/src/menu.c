/* Chooses a scene, or starts the demo when left alone. */
#include "game.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

enum { IDLE_TICKS = 240, TWINKLE_TICKS = 40 };
enum { CHOICE_COLUMN = 8, FIRST_CHOICE_ROW = 7, CAPTION_ROW = 13, ROAD_Y = 115 };
enum { SLOT_CURSOR = 0, SLOT_CAR = 2, SLOT_FLAME = 4 };

static const struct {
    const char *name, *caption;
    const Scene *scene;
} CHOICES[] = {
    {"ARENA", "    CAR FOOTBALL    ", &ARENA},
    {"LAB", "  BOXES AND PIXELS  ", &LAB},
    {"PONG", " CAN A BALL TUNNEL? ", &PONG},
};
enum { CHOICE_COUNT = sizeof CHOICES / sizeof CHOICES[0] };

static const char NIGHT[] =
    "##.#####x####.####.#"
    "####################"
    "####################"
    "#^^^^^^^^^^^^^^^^^^#"
    "####################"
    "####################"
    "x#################.#"
    "##.#############x###"
    "####################"
    "#.#x##############.#"
    "###############.####"
    "##.###############x#"
    "####################"
    "####################"
    "#k##k####k####kk##k#"
    "KKkKKKk#KKKk#KKKKkKK"
    "gggggggggggggggggggg"
    "####################";

static uint8_t choice;
static uint8_t idle_ticks;

static void start(void) {
    draw_screen(NIGHT);
    print_big(1, 1, "POCKETBOX");
    print(2, 4, "HITBOX  PLAYROOM");
    for (uint8_t index = 0; index < CHOICE_COUNT; index++) {
        print(CHOICE_COLUMN, FIRST_CHOICE_ROW + 2 * index, CHOICES[index].name);
    }
    print(0, CAPTION_ROW, CHOICES[choice].caption);
    idle_ticks = 0;
    play_song(&MENU_SONG);
}

static void choose(uint8_t index) {
    choice = index;
    print(0, CAPTION_ROW, CHOICES[choice].caption);
    play_effect(SOUND_BEEP);
}

static void twinkle(void) {
    static uint8_t row;
    trade_scenery('.', 'x', row);
    if (++row == TWINKLE_TICKS) row = 0;
}

static void tick(void) {
    twinkle();

    if (pressed & (DOWN | SELECT)) choose(choice == CHOICE_COUNT - 1 ? 0 : choice + 1);
    else if (pressed & UP) choose(choice ? choice - 1 : CHOICE_COUNT - 1);

    if (held) idle_ticks = 0;
    if (pressed & (START | BUTTON_A)) go_to(CHOICES[choice].scene);
    else if (++idle_ticks == IDLE_TICKS) go_to(&DEMO);

    show_sprite(SLOT_CURSOR, CHOICE_COLUMN * 8 - 20, (FIRST_CHOICE_ROW + 2 * choice) * 8 - 4,
                TILE_BALL + ((uint8_t)(clock >> 3) % BALL_FRAMES) * TILES_PER_SPRITE, 0);
    show_sprite(SLOT_CAR, clock, ROAD_Y, TILE_CAR, 0);
    show_object(SLOT_FLAME, clock - 8, ROAD_Y + 4, clock & 4 ? TILE_FLAME : TILE_SMALL_FLAME, 0);
}

const Scene MENU = {SCENE_MENU, start, tick, "    PRESS START", false};
