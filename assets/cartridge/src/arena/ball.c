/* How the ball flies, bounces and scores. */
#include "arena/arena.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

#define GRAVITY PIXELS(0.045)
#define LIFT PIXELS(0.75)
#define TOP_SPEED PIXELS(3.25)
#define PINCH_SPEED PIXELS(2)
#define CORNER_LIFT PIXELS(1)
#define SILENT_BOUNCE PIXELS(0.5)

/* The sprite's corner when the ball touches each side, or has its centre on a goal line. */
enum {
    AT_LEFT_WALL = LEFT_WALL - BALL_MARGIN,
    AT_RIGHT_WALL = RIGHT_WALL - SPRITE_SIZE + BALL_MARGIN,
    AT_CEILING = CEILING - BALL_MARGIN,
    UNDER_CROSSBAR = CROSSBAR - BALL_MARGIN,
    OVER_SILL = GOAL_SILL - SPRITE_SIZE + BALL_MARGIN,
    IN_LEFT_GOAL = 0,
    IN_RIGHT_GOAL = RIGHT_WALL - SPRITE_SIZE / 2,
    WRAPPED = 200 /* any x beyond this has gone below zero */
};

enum { KICK_OFF_Y = 32 };

Ball ball;

void place_ball(void) {
    ball.x.pixel = CENTRE_X;
    ball.y.pixel = KICK_OFF_Y + (random() >> 4);
    ball.speed_x = ball.speed_y = 0;
}

/* The ball takes the car's speed, a push away from the car's centre, and some lift. */
void kick_ball(const Car *car) {
    int8_t beside = ball.x.pixel - car->x.pixel, below = ball.y.pixel - car->y.pixel;
    int16_t pace = car->speed_x < 0 ? -car->speed_x : car->speed_x;
    ball.speed_x = clamp(car->speed_x + beside * 10, TOP_SPEED);
    if (below > 4) ball.speed_y = clamp(car->speed_y + LIFT, TOP_SPEED);
    else ball.speed_y = clamp((car->speed_y >> 1) - (pace >> 2) - LIFT + below * 5, TOP_SPEED);
}

/* Caught between both cars, it squirts upwards. */
void pinch_ball(void) {
    ball.speed_x = ((cars[PLAYER].speed_x + cars[CPU].speed_x) >> 1) + (int8_t)random();
    ball.speed_y = -PINCH_SPEED;
}

static int16_t rebound(int16_t speed) {
    if (speed > SILENT_BOUNCE || speed < -SILENT_BOUNCE) play_effect(SOUND_BOUNCE);
    return (speed >> 2) - speed;
}

static void bounce_between(uint8_t top, uint8_t bottom) {
    if (ball.y.pixel >= top && ball.y.pixel <= bottom) return;
    ball.y.pixel = ball.y.pixel < top ? top : bottom;
    ball.speed_y = rebound(ball.speed_y);
    ball.speed_x -= ball.speed_x >> 4;
}

static bool past_a_wall(void) {
    return ball.x.pixel < AT_LEFT_WALL || ball.x.pixel > AT_RIGHT_WALL;
}

static void bounce_off_wall(void) {
    bool left = ball.x.pixel < CENTRE_X;
    ball.x.pixel = left ? AT_LEFT_WALL : AT_RIGHT_WALL;
    ball.speed_x = rebound(ball.speed_x) + (left ? SILENT_BOUNCE : -SILENT_BOUNCE);
    /* The corners throw a low ball up, or it would come to rest where no car can get behind it. */
    if (ball.y.pixel > GOAL_SILL) ball.speed_y -= CORNER_LIFT;
}

uint8_t move_ball(void) {
    bool in_goal_mouth = past_a_wall();
    ball.speed_y = clamp(ball.speed_y + GRAVITY, TOP_SPEED);
    ball.speed_x -= (ball.speed_x + 64) >> 7; /* drag, rounded to be the same both ways */
    ball.x.exact += ball.speed_x;
    ball.y.exact += ball.speed_y;
    ball.spin.exact -= ball.speed_x >> 3;

    if (in_goal_mouth) bounce_between(UNDER_CROSSBAR, OVER_SILL);
    else bounce_between(AT_CEILING, BALL_ON_FLOOR);
    if (!past_a_wall()) return NOBODY;
    if (ball.y.pixel < UNDER_CROSSBAR || ball.y.pixel > OVER_SILL) bounce_off_wall();

    if (ball.x.pixel > WRAPPED) ball.x.pixel = IN_LEFT_GOAL;
    if (ball.x.pixel == IN_LEFT_GOAL) return CPU;
    return ball.x.pixel >= IN_RIGHT_GOAL ? PLAYER : NOBODY;
}

void draw_ball(void) {
    uint8_t x = ball.x.pixel, frame = ball.spin.pixel % BALL_FRAMES;
    show_sprite(SLOT_BALL, x, ball.y.pixel, TILE_BALL + frame * TILES_PER_SPRITE, 0);
    show_object(SLOT_SHADOW, x, FLOOR, TILE_SHADOW, 0);
    show_object(SLOT_SHADOW + 1, x + OBJECT_WIDTH, FLOOR, TILE_SHADOW, FLIP_X);
}

void hide_ball(void) {
    hide_objects(SLOT_BALL, 2);
    hide_objects(SLOT_SHADOW, 2);
}
