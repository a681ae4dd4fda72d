/* A ball and two paddles of different sizes. The fast ball can step right over a paddle. */
#include "game.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

enum { COURT_TOP = 24, COURT_BOTTOM = 128, COURT_RIGHT = 160, BALL_SIZE = 4, PADDLE_WIDTH = 4 };
enum { PLAYER_X = 16, CPU_X = COURT_RIGHT - PLAYER_X - PADDLE_WIDTH };
enum { SLOT_PLAYER = 0, SLOT_CPU = 2, SLOT_BALL = 4 };
enum { WINNING_SCORE = 7, SERVE_TICKS = 50, RESULT_TICKS = 180 };

#define SERVE_SPEED PIXELS(1.5)
#define SPEED_UP PIXELS(0.125)
#define TOP_SPEED PIXELS(4)
#define STEEPEST PIXELS(2.25)
#define PLAYER_SPEED PIXELS(2.5)
#define CPU_SPEED PIXELS(1.375)

/* Ball and paddle overlap at only 7 positions, so a step of 11 misses them 4 times in 11. */
#define FAST_SPEED PIXELS(11)

typedef struct {
    Fixed x, y;
    uint8_t width, height;
} Body;

Body paddles[2];
Body pong_ball;
bool ball_in_play;

static bool fast;
static bool moving_left;
static int16_t speed, fast_speed, climb;
static uint8_t scores[2];
static uint8_t wait_ticks;

/* Two boxes of any size overlap unless one lies wholly to one side of the other. */
bool rectangles_overlap(uint8_t x1, uint8_t y1, uint8_t width1, uint8_t height1,
                        uint8_t x2, uint8_t y2, uint8_t width2, uint8_t height2) {
    return x1 < x2 + width2 && x2 < x1 + width1 && y1 < y2 + height2 && y2 < y1 + height1;
}

static void place(Body *body, uint8_t x, uint8_t width, uint8_t height) {
    body->x.exact = (uint16_t)x << 8;
    body->y.exact = (uint16_t)((uint8_t)(COURT_TOP + COURT_BOTTOM - height) / 2) << 8;
    body->width = width;
    body->height = height;
}

static uint8_t middle(const Body *body) {
    return body->y.pixel + body->height / 2;
}

/* Returns whether a wall was in the way. */
static bool slide(Body *body, int16_t step) {
    uint8_t lowest = COURT_BOTTOM - body->height;
    body->y.exact += step;
    if (body->y.pixel < COURT_TOP) body->y.pixel = COURT_TOP;
    else if (body->y.pixel > lowest) body->y.pixel = lowest;
    else return false;
    return true;
}

static void move_paddles(void) {
    if (held & UP) slide(&paddles[PLAYER], -PLAYER_SPEED);
    if (held & DOWN) slide(&paddles[PLAYER], PLAYER_SPEED);

    bool incoming = ball_in_play && !moving_left;
    uint8_t target = incoming ? middle(&pong_ball) : (COURT_TOP + COURT_BOTTOM) / 2;
    uint8_t now = middle(&paddles[CPU]);
    if (distance(target, now) > 3) slide(&paddles[CPU], target < now ? -CPU_SPEED : CPU_SPEED);
}

static void serve(void) {
    if (scores[PLAYER] == WINNING_SCORE || scores[CPU] == WINNING_SCORE) {
        scores[PLAYER] = scores[CPU] = 0;
        announce_score(0, 0);
    }
    place(&pong_ball, COURT_RIGHT / 2 - 8 + (random() >> 4), BALL_SIZE, BALL_SIZE);
    speed = SERVE_SPEED;
    fast_speed = FAST_SPEED;
    climb = (int8_t)random();
    ball_in_play = true;
}

static void score(uint8_t side) {
    ball_in_play = false;
    play_effect(SOUND_SCORE);
    if (++scores[side] < WINNING_SCORE) {
        announce_score(scores[PLAYER], scores[CPU]);
        wait_ticks = SERVE_TICKS;
    } else {
        announce(side == PLAYER ? "WIN!!" : "LOST!");
        play_effect(SOUND_CHEER);
        wait_ticks = RESULT_TICKS;
    }
}

static void move_ball(void) {
    uint16_t step = fast ? fast_speed : speed;
    pong_ball.x.exact += moving_left ? -step : step;
    if (slide(&pong_ball, climb)) {
        climb = -climb;
        play_effect(SOUND_BOUNCE);
    }
    /* Past the left edge, x wraps round to a large number too. */
    if (pong_ball.x.pixel >= COURT_RIGHT) score(moving_left ? CPU : PLAYER);
}

/* Only the ball's new position is tested, never the path that took it there. */
static void test_paddle(uint8_t side) {
    const Body *paddle = &paddles[side];
    hits[side] = rectangles_overlap(paddle->x.pixel, paddle->y.pixel, paddle->width, paddle->height,
                                    pong_ball.x.pixel, pong_ball.y.pixel, BALL_SIZE, BALL_SIZE);
    bool incoming = side == PLAYER ? moving_left : !moving_left;
    if (!hits[side] || !incoming || paused) return;
    moving_left = !moving_left;
    speed = clamp(speed + SPEED_UP, TOP_SPEED);
    /* At one speed it would retrace its steps, and a ball that hit twice would never miss. */
    fast_speed = FAST_SPEED + random();
    climb = clamp((int8_t)(middle(&pong_ball) - middle(paddle)) * 32, STEEPEST);
    play_effect(SOUND_KICK);
}

static void draw_paddle(uint8_t slot, const Body *paddle) {
    uint8_t x = paddle->x.pixel, y = paddle->y.pixel;
    show_object(slot, x, y, TILE_PADDLE, 0);
    if (paddle->height == 2 * OBJECT_HEIGHT) show_object(slot + 1, x, y + OBJECT_HEIGHT, TILE_PADDLE, FLIP_Y);
    else show_object(slot + 1, x, y + OBJECT_HEIGHT, TILE_PADDLE_TIP, 0);
}

static void show_speed(void) {
    print(15, 1, fast ? "FAST" : "SLOW");
}

static void start(void) {
    draw_tiles(0, 2, "~~~~~~~~~~~~~~~~~~~~");
    for (uint8_t row = 3; row < 16; row++) draw_tiles(9, row, ":;");
    draw_tiles(0, 16, "^^^^^^^^^^^^^^^^^^^^");
    print(1, 1, "PONG");
    place(&paddles[PLAYER], PLAYER_X, PADDLE_WIDTH, 32);
    place(&paddles[CPU], CPU_X, PADDLE_WIDTH, 20);
    scores[PLAYER] = scores[CPU] = 0;
    ball_in_play = fast = false;
    moving_left = true;
    wait_ticks = SERVE_TICKS;
    announce_score(0, 0);
    show_speed();
    play_song(&PONG_SONG);
}

static void tick(void) {
    if (pressed & BUTTON_A) {
        fast = !fast;
        show_speed();
        play_effect(SOUND_BEEP);
    }
    if (!paused) {
        move_paddles();
        if (ball_in_play) move_ball();
        else if (!--wait_ticks) serve();
    }
    if (ball_in_play) {
        test_paddle(PLAYER);
        test_paddle(CPU);
        show_object(SLOT_BALL, pong_ball.x.pixel, pong_ball.y.pixel, TILE_PONG_BALL, 0);
    } else {
        hide_objects(SLOT_BALL, 1);
    }
    draw_paddle(SLOT_PLAYER, &paddles[PLAYER]);
    draw_paddle(SLOT_CPU, &paddles[CPU]);
}

const Scene PONG = {SCENE_PONG, start, tick, "A:FAST SEL:MENU", true};
