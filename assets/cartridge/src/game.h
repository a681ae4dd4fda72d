/* What the scenes share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { SCENE_NONE, SCENE_MENU, SCENE_ARENA, SCENE_LAB, SCENE_PONG } SceneId;

typedef struct {
    SceneId id;
    void (*start)(void); /* called with the screen off */
    void (*tick)(void);  /* called once a frame */
    const char *hint;    /* 15 letters for the bottom row; the overlay's lamps go to their right */
    bool pausable;
} Scene;

extern const Scene MENU, ARENA, DEMO, LAB, PONG;

/* A paused scene stands still, but goes on testing for collisions so that they can be studied. */
extern bool paused;

enum { PLAYER, CPU, NOBODY };

/* Whether each side's car or paddle hit the ball in this tick. The tests hold the overlay to it. */
extern bool hits[2];

/* Takes effect after this tick. */
void go_to(const Scene *next);

/* A position in 256ths of a pixel. Speeds are in the same unit, per tick. */
typedef union {
    uint16_t exact;
    struct {
        uint8_t fraction, pixel;
    };
} Fixed;

#define PIXELS(count) ((int16_t)((count) * 256))

int16_t clamp(int16_t speed, int16_t limit);
uint8_t distance(uint8_t a, uint8_t b);

/* The big display at the top of the screen, five letters wide. */
void announce(const char *text);
void announce_score(uint8_t left, uint8_t right);
