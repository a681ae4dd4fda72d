/* Driving, jumping, rolling and boosting. */
#include "arena/arena.h"
#include "system/input.h"
#include "system/sound.h"
#include "system/tiles.h"
#include "system/video.h"

#define GRAVITY PIXELS(0.09)
#define ENGINE PIXELS(0.09)
#define DRIFT PIXELS(0.03)
#define DRIVING_SPEED PIXELS(1.25)
#define TOP_SPEED PIXELS(2.5)
#define JUMP_SPEED PIXELS(2.2)
#define FLIP_LIFT PIXELS(1.4)
#define FLIP_DASH PIXELS(1)

enum { PITCH_PER_POSE = 256 / CAR_POSES, CLIMBING_PITCH = PITCH_PER_POSE + 8 };
enum { ROLL = 5, FLIP_ROLL = 16, FLIP_TICKS = 256 / FLIP_ROLL, RIGHTING_ROLL = 16 };
enum { FUEL_BURN = 3, FUEL_REFILL = 1 };

/* Where the wheels meet the floor. */
enum { ON_FLOOR = FLOOR - 13, KICK_OFF_INSET = 12 };

/* By pose, for a car that faces right: the push of the boost, and where its flame goes. */
static const struct {
    int8_t push_x, push_y, flame_x, flame_y;
} NOZZLES[CAR_POSES] = {
    {36, 0, -12, 0},  {26, -36, -8, 9},  {0, -44, 0, 12},  {-26, -36, 8, 9},
    {-36, 0, 12, 0},  {-26, 26, 8, -9},  {0, 36, 0, -12},  {26, 26, -8, -9},
};

Car cars[2];

/* The car being driven. A global is far quicker to reach on this CPU than an argument. */
static Car *car;

uint8_t pose_of(const Car *any) {
    return (uint8_t)(any->pitch + PITCH_PER_POSE / 2) / PITCH_PER_POSE;
}

void park_car(uint8_t side) {
    car = &cars[side];
    car->faces_left = side == CPU;
    car->x.pixel = side == CPU ? RIGHT_WALL - SPRITE_SIZE - KICK_OFF_INSET : LEFT_WALL + KICK_OFF_INSET;
    car->y.pixel = ON_FLOOR;
    car->speed_x = car->speed_y = 0;
    car->pitch = car->flip_ticks = 0;
    car->fuel = FULL_TANK;
    car->airborne = car->boosting = false;
}

static void turn_towards(uint8_t pitch, int8_t rate) {
    int8_t turn = pitch - car->pitch;
    car->pitch += (int8_t)clamp(turn, rate);
}

static void accelerate(uint8_t buttons, int16_t push) {
    if (buttons & LEFT && car->speed_x > -DRIVING_SPEED) car->speed_x -= push;
    if (buttons & RIGHT && car->speed_x < DRIVING_SPEED) car->speed_x += push;
}

static void steer_on_floor(uint8_t buttons, bool jump) {
    if (buttons & (LEFT | RIGHT)) car->faces_left = buttons & LEFT;
    car->speed_x -= car->speed_x >> (buttons & (LEFT | RIGHT | BUTTON_B) ? 5 : 3);
    if (car->speed_x > 0 && car->speed_x < 8) car->speed_x = 0; /* the shift leaves a creep */
    accelerate(buttons, ENGINE);
    if (car->pitch) turn_towards(0, RIGHTING_ROLL);
    if (!(buttons & BUTTON_B) && car->fuel < FULL_TANK) car->fuel += FUEL_REFILL;
    if (!jump) return;
    car->speed_y = -JUMP_SPEED;
    car->airborne = car->can_flip = true;
    play_effect(SOUND_JUMP);
}

/* A second jump. With a direction held it is a somersault that way. */
static void flip(uint8_t buttons) {
    car->can_flip = false;
    play_effect(SOUND_JUMP);
    if (buttons & (LEFT | RIGHT)) {
        car->faces_left = buttons & LEFT;
        car->speed_x += car->faces_left ? -FLIP_DASH : FLIP_DASH;
        car->speed_y = -FLIP_LIFT;
        car->flip_ticks = FLIP_TICKS;
    } else {
        car->speed_y = -JUMP_SPEED;
    }
}

static void steer_in_air(uint8_t buttons, bool jump) {
    car->speed_y += GRAVITY;
    accelerate(buttons, DRIFT);
    if (jump && car->can_flip) flip(buttons);
    if (car->flip_ticks) {
        car->flip_ticks--;
        car->pitch -= FLIP_ROLL;
    } else if (buttons & UP) {
        turn_towards(CLIMBING_PITCH, 2 * ROLL);
    } else if (buttons & (LEFT | RIGHT)) {
        /* The boost steadies the car, so that it can be aimed. */
        int8_t roll = car->boosting ? ROLL / 2 : ROLL;
        car->pitch += buttons & (car->faces_left ? LEFT : RIGHT) ? -roll : roll;
    }
}

static void boost(uint8_t side) {
    uint8_t pose = pose_of(car);
    int8_t push_x = NOZZLES[pose].push_x;
    car->fuel -= FUEL_BURN;
    car->speed_x += car->faces_left ? -push_x : push_x;
    if (car->airborne) car->speed_y += NOZZLES[pose].push_y;
    if (side == PLAYER && !(clock & 3)) play_effect(SOUND_BOOST);
}

static void move(void) {
    car->speed_x = clamp(car->speed_x, TOP_SPEED);
    car->x.exact += car->speed_x;
    uint8_t x = car->x.pixel;
    if (x < LEFT_WALL || x > RIGHT_WALL - SPRITE_SIZE) {
        car->x.pixel = x < LEFT_WALL ? LEFT_WALL : RIGHT_WALL - SPRITE_SIZE;
        car->speed_x = 0;
    }
    if (!car->airborne) return;
    car->speed_y = clamp(car->speed_y, TOP_SPEED);
    car->y.exact += car->speed_y;
    if (car->y.pixel < CEILING) {
        car->y.pixel = CEILING;
        car->speed_y = 0;
    } else if (car->y.pixel >= ON_FLOOR) {
        car->y.exact = (uint16_t)ON_FLOOR << 8;
        car->speed_y = car->flip_ticks = 0;
        car->airborne = false;
    }
}

void drive_car(uint8_t side, uint8_t buttons) {
    car = &cars[side];
    bool jump = buttons & ~car->buttons & BUTTON_A;
    car->buttons = buttons;
    car->boosting = buttons & BUTTON_B && car->fuel >= FUEL_BURN;
    if (car->airborne) steer_in_air(buttons, jump);
    else steer_on_floor(buttons, jump);
    if (car->boosting) boost(side);
    move();
}

void draw_car(uint8_t side) {
    car = &cars[side];
    uint8_t x = car->x.pixel, y = car->y.pixel, pose = pose_of(car);
    uint8_t flags = (car->faces_left ? FLIP_X : 0) | (side == CPU ? DARK_PALETTE : 0);
    show_sprite(SLOT_CARS + 2 * side, x, y, TILE_CAR + pose * TILES_PER_SPRITE, flags);
    if (car->boosting) {
        int8_t flame_x = car->faces_left ? -NOZZLES[pose].flame_x : NOZZLES[pose].flame_x;
        show_object(SLOT_FLAMES + side, x + 4 + flame_x, y + 4 + NOZZLES[pose].flame_y,
                    clock & 2 ? TILE_FLAME : TILE_SMALL_FLAME, 0);
    } else {
        hide_objects(SLOT_FLAMES + side, 1);
    }
}
