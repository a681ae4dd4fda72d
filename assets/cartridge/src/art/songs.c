#include "system/sound.h"

#define BARS(list) .length = sizeof list / sizeof(Bar), .bars = list

static const Bar MENU_BARS[] = {
    {C3, MAJOR, {G4, __, C5, __, E5, __, __, G5, __, __, E5, __, G5, __, A5, __}},
    {G3, MAJOR, {G5, __, __, __, D5, __, __, B4, __, __, D5, __, G5, __, __, __}},
    {A3, MINOR, {A5, __, __, G5, __, __, E5, __, C5, __, __, D5, __, __, E5, __}},
    {F3, MAJOR, {F5, __, __, E5, __, __, C5, __, D5, __, __, __, __, __, XX, __}},
};

const Song MENU_SONG = {
    .ticks_per_step = 7,
    .harmony = "1358135813581358",
    .bass    = "1..x1.5x8..x5.1x",
    .drums   = "k.h.s.hkk.h.s.hh",
    BARS(MENU_BARS),
};

static const Bar ARENA_BARS[] = {
    {A3, MINOR, {A4, __, __, C5, __, __, E5, __, A5, __, G5, __, E5, __, __, __}},
    {F3, MAJOR, {F5, __, __, E5, __, __, C5, __, A4, __, __, __, C5, __, D5, __}},
    {C3, MAJOR, {E5, __, __, G5, __, __, E5, __, C5, __, D5, __, E5, __, __, __}},
    {G3, MAJOR, {D5, __, __, __, B4, __, __, __, G4, __, A4, __, B4, __, XX, __}},
    {A3, MINOR, {A4, __, __, C5, __, __, E5, __, A5, __, B5, __, C6, __, __, __}},
    {F3, MAJOR, {C6, __, __, A5, __, __, F5, __, A5, __, __, __, G5, __, F5, __}},
    {G3, MAJOR, {G5, __, __, D5, __, __, G5, __, B5, __, A5, __, G5, __, D5, __}},
    {E3, MAJOR, {E5, __, __, __, __, __, __, __, B4, __, D5, __, E5, __, XX, __}},
    {D3, MINOR, {F5, __, F5, __, XX, __, D5, __, F5, __, A5, __, __, __, XX, __}},
    {A3, MINOR, {E5, __, E5, __, XX, __, C5, __, E5, __, A5, __, __, __, XX, __}},
    {D3, MINOR, {F5, __, F5, __, XX, __, D5, __, F5, __, A5, __, D6, __, C6, __}},
    {E3, MAJOR, {B5, __, __, __, __, __, __, __, E5, __, __, __, XX, __, __, __}},
    {F3, MAJOR, {A5, __, __, __, C6, __, __, __, A5, __, G5, __, F5, __, __, __}},
    {G3, MAJOR, {B5, __, __, __, D6, __, __, __, B5, __, A5, __, G5, __, __, __}},
    {A3, MINOR, {A5, __, E5, __, C5, __, E5, __, A5, __, C6, __, B5, __, A5, __}},
    {E3, MAJOR, {B5, __, __, __, __, __, E5, __, D5, __, C5, __, B4, __, XX, __}},
};

const Song ARENA_SONG = {
    .ticks_per_step = 6,
    .harmony = "..5.8.5...5.8.53",
    .bass    = "1x1x8x1x1x8x1x5x",
    .drums   = "k.h.s.h.k.khs.hh",
    BARS(ARENA_BARS),
};

static const Bar LAB_BARS[] = {
    {F3, MAJOR, {A4, __, __, __, __, __, C5, __, E5, __, __, __, __, __, __, __}},
    {E3, MINOR, {G5, __, __, __, __, __, E5, __, B4, __, __, __, __, __, __, __}},
    {D3, MINOR, {F5, __, __, __, __, __, D5, __, A4, __, __, __, C5, __, __, __}},
    {C3, MAJOR, {E5, __, __, __, D5, __, __, __, G4, __, __, __, __, __, __, __}},
};

const Song LAB_SONG = {
    .ticks_per_step = 11,
    .harmony = "1.5.8.5.3.5.8.5.",
    .bass    = "1......x5......x",
    .drums   = "h...h...h...h.h.",
    BARS(LAB_BARS),
};

static const Bar PONG_BARS[] = {
    {D3, MINOR, {D5, XX, __, A4, XX, __, D5, __, F5, XX, __, E5, XX, __, D5, XX}},
    {C3, MAJOR, {E5, XX, __, G4, XX, __, C5, __, E5, XX, __, D5, XX, __, C5, XX}},
    {G3, MINOR, {D5, XX, __, G4, XX, __, D5, __, G5, XX, __, F5, XX, __, D5, XX}},
    {A3, MAJOR, {E5, __, __, __, A4, __, __, __, A5, XX, G5, XX, F5, XX, E5, XX}},
};

const Song PONG_SONG = {
    .ticks_per_step = 8,
    .harmony = "..3...5...3...58",
    .bass    = "1x..5x..1x1x5x..",
    .drums   = "k...s..kk...s..h",
    BARS(PONG_BARS),
};
