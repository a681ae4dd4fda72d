/* Music and effects. An effect borrows a channel from the music for as long as it lasts. */
#pragma once

#include <stdint.h>

enum { STEPS_PER_BAR = 16 };

/* Semitones from C2. A melody also uses `__` to hold a note and `XX` to end it. */
#define OCTAVE(n) C##n, Db##n, D##n, Eb##n, E##n, F##n, Gb##n, G##n, Ab##n, A##n, Bb##n, B##n
enum { OCTAVE(2), OCTAVE(3), OCTAVE(4), OCTAVE(5), OCTAVE(6), NOTES, __, XX };

/* The value is the chord's third, in semitones. */
enum { MINOR = 3, MAJOR = 4 };

typedef struct {
    uint8_t root, third;
    uint8_t melody[STEPS_PER_BAR];
} Bar;

/* The accompaniment repeats in every bar, a character to a step. '.' plays nothing new. */
typedef struct {
    uint8_t ticks_per_step;
    const char *harmony; /* '1', '3', '5' and '8' are those notes of the chord */
    const char *bass;    /* the same, and 'x' ends a note */
    const char *drums;   /* 'k' kick, 's' snare, 'h' hi-hat */
    uint8_t length;
    const Bar *bars;
} Song;

extern const Song MENU_SONG, ARENA_SONG, LAB_SONG, PONG_SONG;

typedef enum {
    SOUND_BEEP, SOUND_GO, SOUND_JUMP, SOUND_BOOST, SOUND_KICK, SOUND_BOUNCE, SOUND_SCORE, SOUND_CHEER
} Effect;

void start_sound(void);
void play_song(const Song *song);
void play_effect(Effect effect);

/* Call once a tick. */
void update_sound(void);
