/*
 * Car football. The player attacks the right goal.
 * A position is the top left corner of a 16x16 sprite, in screen pixels.
 */
#pragma once

#include "game.h"

enum { LEFT_WALL = 8, RIGHT_WALL = 152, CEILING = 16, FLOOR = 128 };
enum { CROSSBAR = 72, GOAL_SILL = 104 };
enum { SPRITE_SIZE = 16, CENTRE_X = (LEFT_WALL + RIGHT_WALL - SPRITE_SIZE) / 2 };

/* Lower slots are drawn on top, and are the last to go when a line has more than ten objects. */
enum { SLOT_CARS = 0, SLOT_BALL = 4, SLOT_FLAMES = 6, SLOT_SHADOW = 8, SLOT_SPARKS = 10 };

/* ---- car.c ---- */

enum { FULL_TANK = 160 };

typedef struct {
    Fixed x, y;
    int16_t speed_x, speed_y;
    uint8_t pitch; /* in 256ths of a turn, nose up from level */
    uint8_t fuel;
    uint8_t flip_ticks;
    uint8_t buttons; /* as held in the last tick */
    bool faces_left, airborne, can_flip, boosting;
} Car;

extern Car cars[2];

void park_car(uint8_t side);
void drive_car(uint8_t side, uint8_t buttons);
/* Eighths of a turn, nose up from level. */
uint8_t pose_of(const Car *car);
void draw_car(uint8_t side);

/* ---- ball.c ---- */

/* The ball fills its sprite but for this margin. */
enum { BALL_MARGIN = 1, BALL_SIZE = SPRITE_SIZE - 2 * BALL_MARGIN };
enum { BALL_ON_FLOOR = FLOOR - SPRITE_SIZE + BALL_MARGIN };

typedef struct {
    Fixed x, y;
    int16_t speed_x, speed_y;
    Fixed spin;
} Ball;

extern Ball ball;

void place_ball(void);
void kick_ball(const Car *car);
void pinch_ball(void);
/* Returns the side that has scored, or NOBODY. */
uint8_t move_ball(void);
void draw_ball(void);
void hide_ball(void);

/* ---- collision.c ---- */

bool car_hits_ball(uint8_t x, uint8_t y, uint8_t pose, bool mirrored, uint8_t ball_x, uint8_t ball_y);

/* ---- rival.c ---- */

enum { ROOKIE, PRO, ACE, SKILLS };

/* The buttons that a computer driver holds in this tick. */
uint8_t rival_buttons(uint8_t side, uint8_t skill);

/* ---- sparks.c ---- */

enum { SPARKS = 8 };

void throw_sparks(uint8_t x, uint8_t y, uint8_t count, uint8_t ticks);
void update_sparks(void);
