/* Two balls between two walls: a variable of each kind, in each kind of place. */
#include <stdint.h>

typedef struct {
    int16_t x;
    int8_t speed;
    uint8_t trail[2];
    unsigned is_lit : 1;
    signed spin : 3;
} Ball;

Ball balls[2];
Ball *leader;
uint8_t grid[2][3];
int32_t distance;
float gravity;
const int16_t limits[2] = {-20, 300};
static uint8_t calls;
int16_t (*rule)(int16_t value, int16_t low, int16_t high);

uint8_t score(uint8_t player, int16_t points) __banked;
void start_timer(void);

static int16_t clamp(int16_t value, int16_t low, int16_t high) {
    static uint8_t count;
    count++;
    if (value < low)
        return low;
    return value > high ? high : value;
}

void move(Ball *ball, int8_t wall) {
    int16_t x = ball->x + ball->speed;
    calls++;
    if (x > 300 || x < wall) {
        ball->speed = -ball->speed;
        score(ball == balls, x);
    }
    ball->x = rule(x, wall, 300);
    ball->trail[0] = calls;
}

uint8_t shade(uint8_t level) {
    uint8_t tone = level;
    switch (level & 7) {
    case 0: tone = grid[0][0]; break;
    case 1: tone += grid[0][1]; break;
    case 2: tone -= grid[0][2]; break;
    case 3: tone ^= grid[1][0]; break;
    case 4: tone |= grid[1][1]; break;
    case 5: tone &= grid[1][2]; break;
    case 6: tone = calls; break;
    case 7: tone++; break;
    }
    return tone;
}

uint8_t the_total_of_all_the_points_so_far_left, the_total_of_all_the_points_so_far_right;

void main(void) {
    balls[0].x = 10;
    balls[0].speed = -3;
    balls[1].speed = 7;
    balls[1].is_lit = 1;
    balls[1].spin = -2;
    leader = &balls[1];
    grid[1][2] = 12;
    distance = -100000;
    gravity = 1.5f;
    rule = clamp;
    start_timer();
    for (;;) {
        for (uint8_t i = 0; i < 2; i++) {
            move(&balls[i], -20);
        }
        grid[0][0] = shade(calls + 1);
        __asm__("halt");
    }
}
