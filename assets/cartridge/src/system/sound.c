#include "system/sound.h"
#include "system/hardware.h"

/* What each channel plays in the music: two pulse waves, the wave table and noise. */
enum { HARMONY, MELODY, BASS, DRUMS, CHANNELS };

enum { REGISTERS_PER_CHANNEL = 5, TRIGGER = 0x80, TIMED = 0x40, ENABLE = 0x80, OCTAVE_UP = 12 };

/* A channel's registers NRx0 to NRx4. */
typedef struct {
    uint8_t sweep, shape, volume, pitch, control;
} Voice;

static const uint16_t PERIODS[NOTES] = {
      44,  157,  263,  363,  457,  547,  631,  711,  786,  856,  923,  986,
    1046, 1102, 1155, 1205, 1253, 1297, 1339, 1379, 1417, 1452, 1486, 1517,
    1547, 1575, 1602, 1627, 1650, 1673, 1694, 1714, 1732, 1750, 1767, 1783,
    1798, 1812, 1825, 1837, 1849, 1860, 1871, 1881, 1890, 1899, 1907, 1915,
    1923, 1930, 1936, 1943, 1949, 1954, 1959, 1964, 1969, 1974, 1978, 1982,
};

/* A triangle with one steep side, for a bass that small speakers can still carry. */
static const uint8_t BASS_WAVE[16] = {0x02, 0x46, 0x8A, 0xCE, 0xFF, 0xFE, 0xED, 0xDC,
                                      0xBA, 0x98, 0x76, 0x54, 0x33, 0x22, 0x11, 0x00};

static const Voice INSTRUMENTS[] = {
    [HARMONY] = {0x00, 0x40, 0x41, 0, TRIGGER},
    [MELODY] = {0x00, 0x80, 0x74, 0, TRIGGER},
    [BASS] = {ENABLE, 0x00, 0x40, 0, TRIGGER},
};
/* Volume 0 with the DAC left on, since switching it off would click. */
static const Voice SILENCE = {ENABLE, 0x00, 0x08, 0, TRIGGER};
static const Voice KICK = {0, 0x00, 0x81, 0x65, TRIGGER};
static const Voice SNARE = {0, 0x00, 0x61, 0x42, TRIGGER};
static const Voice HI_HAT = {0, 0x38, 0x31, 0x10, TRIGGER | TIMED};

static const struct {
    uint8_t channel, ticks;
    Voice voice;
} EFFECTS[] = {
    [SOUND_BEEP] = {MELODY, 8, {0x00, 0x80, 0xB1, 0x6B, TRIGGER | 7}},
    [SOUND_GO] = {MELODY, 24, {0x00, 0x80, 0xC2, 0xB6, TRIGGER | 7}},
    [SOUND_JUMP] = {HARMONY, 10, {0x16, 0x80, 0x91, 0x00, TRIGGER | 5}},
    [SOUND_BOOST] = {DRUMS, 8, {0x00, 0x00, 0x62, 0x54, TRIGGER}},
    [SOUND_KICK] = {HARMONY, 12, {0x1B, 0x80, 0xF1, 0xC0, TRIGGER | 6}},
    [SOUND_BOUNCE] = {BASS, 5, {ENABLE, 0xF2, 0x20, 0x60, TRIGGER | TIMED | 6}},
    [SOUND_SCORE] = {HARMONY, 40, {0x77, 0x40, 0xD4, 0x40, TRIGGER | 6}},
    [SOUND_CHEER] = {DRUMS, 80, {0x00, 0x00, 0xC7, 0x45, TRIGGER}},
};

static const Song *song;
static uint8_t bar, step, ticks_to_step;
static uint8_t borrowed_ticks[CHANNELS];

static void sound(uint8_t channel, const Voice *voice, uint16_t period) {
    volatile uint8_t *registers = CHANNEL_REGISTERS + channel * REGISTERS_PER_CHANNEL;
    /* On the DMG, restarting the wave channel while it plays corrupts its table. */
    if (channel == BASS) NR30 = 0;
    *registers++ = voice->sweep;
    *registers++ = voice->shape;
    *registers++ = voice->volume;
    *registers++ = voice->pitch | (uint8_t)period;
    *registers = voice->control | (uint8_t)(period >> 8);
}

static void play_note(uint8_t channel, uint8_t note) {
    if (borrowed_ticks[channel] || note == __) return;
    if (note == XX) sound(channel, &SILENCE, 0);
    else sound(channel, &INSTRUMENTS[channel], PERIODS[note]);
}

static uint8_t chord_note(char degree, uint8_t root) {
    switch (degree) {
    case '1': return root;
    case '3': return root + song->bars[bar].third;
    case '5': return root + 7;
    case '8': return root + OCTAVE_UP;
    case 'x': return XX;
    default: return __;
    }
}

static void play_drum(char drum) {
    if (borrowed_ticks[DRUMS] || drum == '.') return;
    sound(DRUMS, drum == 'k' ? &KICK : drum == 's' ? &SNARE : &HI_HAT, 0);
}

static void play_step(void) {
    const Bar *now = &song->bars[bar];
    play_note(MELODY, now->melody[step]);
    play_note(HARMONY, chord_note(song->harmony[step], now->root + OCTAVE_UP));
    /* The wave channel sounds an octave below the pulse channels. */
    play_note(BASS, chord_note(song->bass[step], now->root));
    play_drum(song->drums[step]);
    if (++step < STEPS_PER_BAR) return;
    step = 0;
    if (++bar == song->length) bar = 0;
}

void start_sound(void) {
    NR52 = ENABLE;
    NR50 = 0x77;
    NR51 = 0xFF;
    NR30 = 0;
    for (uint8_t index = 0; index < sizeof BASS_WAVE; index++) WAVE_RAM[index] = BASS_WAVE[index];
}

void play_song(const Song *next) {
    song = next;
    bar = step = 0;
    ticks_to_step = 1;
}

void play_effect(Effect effect) {
    uint8_t channel = EFFECTS[effect].channel, ticks = EFFECTS[effect].ticks;
    if (borrowed_ticks[channel] > ticks) return; /* a longer effect matters more */
    borrowed_ticks[channel] = ticks;
    sound(channel, &EFFECTS[effect].voice, 0);
}

void update_sound(void) {
    for (uint8_t channel = 0; channel < CHANNELS; channel++) {
        if (borrowed_ticks[channel]) borrowed_ticks[channel]--;
    }
    if (--ticks_to_step) return;
    ticks_to_step = song->ticks_per_step;
    play_step();
}
