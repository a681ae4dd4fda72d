/* The computer driver. It has the same car and the same buttons as the player. */
#include "arena/arena.h"
#include "system/input.h"

/* The chances are out of 256. */
static const struct {
    uint8_t reaction_ticks, jump_chance, boost_chance;
} DRIVERS[SKILLS] = {[ROOKIE] = {14, 90, 0}, [PRO] = {8, 180, 90}, [ACE] = {4, 240, 220}};

/* Distances from car to ball, in pixels. */
enum { BEHIND = 4, JUMPING_RANGE = 26, RUN_UP = 20, BOOSTING_RANGE = 30 };
enum { LOW = 10, JUMPABLE = 44, OUT_OF_REACH = 64 };

static uint8_t plans[2];
static uint8_t ticks_to_think[2];

static uint8_t maybe(uint8_t buttons, uint8_t chance) {
    return random() < chance ? buttons : 0;
}

static uint8_t plan(uint8_t side, uint8_t skill) {
    const Car *car = &cars[side];
    uint8_t attack = side == PLAYER ? RIGHT : LEFT, retreat = attack ^ (LEFT | RIGHT);
    uint8_t jump = maybe(BUTTON_A, DRIVERS[skill].jump_chance) & ~car->buttons;
    uint8_t boost = maybe(BUTTON_B, DRIVERS[skill].boost_chance);

    /* Where the ball will be in eight ticks. */
    int16_t ahead = ball.x.pixel + (ball.speed_x >> 5) - car->x.pixel;
    int16_t above = car->y.pixel - ball.y.pixel - (ball.speed_y >> 5);
    if (side == CPU) ahead = -ahead;

    if (ahead < BEHIND) {
        /* On the wrong side: go back, over the ball if it is in the way. */
        if (car->airborne) return retreat;
        if (above < LOW && ahead > -JUMPING_RANGE - 8 && ahead < -BEHIND) return retreat | BUTTON_A;
        return ahead < -BOOSTING_RANGE - 16 ? retreat | boost : retreat;
    }
    if (car->airborne) {
        if (above < LOW) return ahead < JUMPING_RANGE && above > -LOW ? attack | jump : attack;
        return car->faces_left == (side == CPU) ? attack | UP | boost : attack;
    }
    if (above < LOW) return ahead > BOOSTING_RANGE ? attack | boost : attack;
    if (ahead > JUMPING_RANGE) return attack;
    if (above < (boost ? OUT_OF_REACH : JUMPABLE) && jump) return attack | jump;
    return ahead < RUN_UP ? retreat : 0;
}

uint8_t rival_buttons(uint8_t side, uint8_t skill) {
    if (ticks_to_think[side]) {
        ticks_to_think[side]--;
    } else {
        ticks_to_think[side] = DRIVERS[skill].reaction_ticks + (random() >> 6);
        plans[side] = plan(side, skill);
    }
    return plans[side];
}
