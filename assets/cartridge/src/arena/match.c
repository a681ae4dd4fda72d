/* Kick-off, play, goals and the score. Each win brings a better rival. */
#include "arena/arena.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

enum { WINNING_SCORE = 5, COUNT_TICKS = 32, GOAL_TICKS = 100, RESULT_TICKS = 200 };
enum { WAVE_TICKS = 32, CHEERING_WAVE_TICKS = 10 };
enum { GAUGE_TILES = 4, GAUGE_STEPS_PER_TILE = 4, FUEL_PER_STEP = 10 };

static const char STADIUM[] =
    "####################"
    "####################"
    "[TTTTTTTTTTTTTTTTTT]"
    "[  qp    qp    qp  ]"
    "[    ()            ]"
    "[           ()     ]"
    "[ h  n  H     h n  ]"
    "[mHmHHmhHnmHmmHHHmh]"
    "{=================={"
    "<abaabbabaababbabab>"
    "<babbaababbaabaabba>"
    "<aababbaabababbaaba>"
    "<rrrrrrrrrrrrrrrrrr>"
    "} zzz          sss }"
    "[                  ]"
    "[__________________]"
    "ggGGggGGggggGGggGGgg"
    "####################";

static const char *const RIVALS[SKILLS] = {"KID", "PRO", "ACE"};

static enum { COUNTDOWN, PLAYING, GOAL, RESULT } phase;
static uint8_t phase_ticks;
static uint8_t scores[2];
static uint8_t skill;
static uint8_t gauge_fuel[2];
static bool demo, was_touched;

static void kick_off(void) {
    park_car(PLAYER);
    park_car(CPU);
    place_ball();
    phase = COUNTDOWN;
    phase_ticks = 3 * COUNT_TICKS;
}

static void start_match(void) {
    scores[PLAYER] = scores[CPU] = 0;
    print(16, 1, RIVALS[skill]);
    kick_off();
}

static void count_down(void) {
    static const char *const COUNTS[] = {"  1  ", "  2  ", "  3  "};
    if (!phase_ticks) {
        phase = PLAYING;
        announce_score(scores[PLAYER], scores[CPU]);
        play_effect(SOUND_GO);
    } else if (phase_ticks-- % COUNT_TICKS == 0) {
        announce(COUNTS[phase_ticks / COUNT_TICKS]);
        play_effect(SOUND_BEEP);
    }
}

static void score_goal(uint8_t side) {
    scores[side]++;
    phase = GOAL;
    phase_ticks = GOAL_TICKS;
}

static void end_match(void) {
    bool won = scores[PLAYER] == WINNING_SCORE;
    if (!won && scores[CPU] < WINNING_SCORE) {
        kick_off();
        return;
    }
    announce(!won ? "LOST!" : skill == ACE ? "BEST!" : "WIN!!");
    play_effect(won ? SOUND_CHEER : SOUND_KICK);
    if (won && skill < ACE) skill++;
    phase = RESULT;
    phase_ticks = RESULT_TICKS;
}

static void celebrate_goal(void) {
    switch (phase_ticks--) {
    case GOAL_TICKS:
        throw_sparks(ball.x.pixel + 4, ball.y.pixel + 4, SPARKS, 24);
        flash_and_shake();
        play_effect(SOUND_SCORE);
        play_effect(SOUND_CHEER);
        break;
    case GOAL_TICKS - 1: announce("GOAL!"); break;
    case GOAL_TICKS / 3: announce_score(scores[PLAYER], scores[CPU]); break;
    case 0: end_match(); break;
    }
}

static void show_result(void) {
    if (!phase_ticks--) start_match();
    else if (scores[PLAYER] == WINNING_SCORE && !(phase_ticks & 15)) {
        throw_sparks(16 + (random() >> 1), 40 + (random() >> 3), SPARKS, 14);
    }
}

static bool touches_ball(const Car *car) {
    return car_hits_ball(car->x.pixel, car->y.pixel, pose_of(car), car->faces_left,
                         ball.x.pixel, ball.y.pixel);
}

/* The cars have moved and the ball has not: they meet it where the last tick left it. */
static void play_ball(void) {
    bool player = hits[PLAYER] = touches_ball(&cars[PLAYER]);
    bool cpu = hits[CPU] = touches_ball(&cars[CPU]);
    if (paused || phase != PLAYING) return;
    if (player && cpu) pinch_ball();
    else if (player || cpu) kick_ball(&cars[player ? PLAYER : CPU]);
    if ((player || cpu) && !was_touched) {
        play_effect(SOUND_KICK);
        throw_sparks(ball.x.pixel + 4, ball.y.pixel + 4, 2, 9);
    }
    was_touched = player || cpu;
    uint8_t scorer = move_ball();
    if (scorer != NOBODY) score_goal(scorer);
}

static void draw_gauge(uint8_t side) {
    char tiles[GAUGE_TILES + 1] = "";
    uint8_t fuel = gauge_fuel[side] = cars[side].fuel;
    for (uint8_t tile = 0; tile < GAUGE_TILES; tile++) {
        uint8_t steps = 0;
        for (; steps < GAUGE_STEPS_PER_TILE && fuel >= FUEL_PER_STEP; fuel -= FUEL_PER_STEP) steps++;
        tiles[tile] = '0' + steps;
    }
    draw_tiles(side == PLAYER ? 1 : COLUMNS - 1 - GAUGE_TILES, 0, tiles);
}

static void wave_crowd(void) {
    static uint8_t row;
    trade_scenery('a', 'b', row);
    if (++row >= (phase >= GOAL ? CHEERING_WAVE_TICKS : WAVE_TICKS)) row = 0;
}

static void tick(void) {
    wave_crowd();
    if (demo && pressed) go_to(&MENU);

    if (!paused) {
        if (phase != COUNTDOWN) {
            drive_car(PLAYER, demo ? rival_buttons(PLAYER, ACE) : held);
            drive_car(CPU, rival_buttons(CPU, skill));
        }
        if (phase == COUNTDOWN) count_down();
        else if (phase == GOAL) celebrate_goal();
        else if (phase == RESULT) show_result();
        update_sparks();
    }
    if (phase <= PLAYING) {
        play_ball();
        draw_ball();
    } else {
        hide_ball();
    }
    draw_car(PLAYER);
    draw_car(CPU);

    /* One gauge at a time, to spread the work. */
    uint8_t side = clock & 3;
    if (side <= CPU && gauge_fuel[side] != cars[side].fuel) draw_gauge(side);
}

static void start(bool by_itself) {
    demo = by_itself;
    skill = demo ? ACE : ROOKIE;
    draw_screen(STADIUM);
    print(1, 1, demo ? "CPU" : "YOU");
    start_match();
    draw_gauge(PLAYER);
    draw_gauge(CPU);
    play_song(&ARENA_SONG);
}

static void start_arena(void) {
    start(false);
}

static void start_demo(void) {
    start(true);
}

const Scene ARENA = {SCENE_ARENA, start_arena, tick, " A:JUMP B:BOOST", true};
const Scene DEMO = {SCENE_ARENA, start_demo, tick, " PRESS A BUTTON", false};
