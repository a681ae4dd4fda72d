/* The main loop, and what the scenes share. */
#include "game.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

enum { HINT_ROW = ROWS - 1, DISPLAY_COLUMN = 5 };

/* The scene that the objects belong to. The hitbox profile reads it. */
SceneId scene;
bool paused;
bool hits[2];
static const Scene *current, *upcoming;

void go_to(const Scene *next) {
    upcoming = next;
}

int16_t clamp(int16_t speed, int16_t limit) {
    if (speed > limit) return limit;
    return speed < -limit ? -limit : speed;
}

uint8_t distance(uint8_t a, uint8_t b) {
    return a > b ? a - b : b - a;
}

void announce(const char *text) {
    print_big(DISPLAY_COLUMN, 0, text);
}

void announce_score(uint8_t left, uint8_t right) {
    char text[] = " 0-0 ";
    text[1] += left;
    text[3] += right;
    announce(text);
}

static void change_scene(void) {
    current = upcoming;
    upcoming = 0;
    scene = SCENE_NONE;
    paused = false;
    screen_off();
    current->start();
    print(0, HINT_ROW, current->hint);
    fade_in();
}

static void toggle_pause(void) {
    paused = !paused;
    play_effect(SOUND_BEEP);
    print(0, HINT_ROW, paused ? "PAUSED SEL:MENU" : current->hint);
}

void main(void) {
    screen_off();
    load_tiles();
    start_sound();
    go_to(&MENU);
    for (;;) {
        if (upcoming) change_scene();
        next_frame();
        read_buttons();
        hits[PLAYER] = hits[CPU] = false;
        current->tick();
        scene = current->id;
        if (pressed & START && current->pausable) toggle_pause();
        if (pressed & SELECT && current != &MENU) go_to(&MENU);
        update_sound();
    }
}
