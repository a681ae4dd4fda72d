/* A tower whose lower half has a y of its own, from which the test takes the bottom edge. */
#include "game.h"

uint8_t tower_x, top_y, foot_y, bat_x, bat_y, health;

void main(void) {
    bat_y = 30;
    top_y = 90;
    foot_y = 98;
    for (;;) {
        if (++tower_x > 140) tower_x = 20;
        if (--bat_x < 20) bat_x = 140;
        top_y++;
        foot_y++;
        if (top_y > 120) top_y = 90, foot_y = 98;
        if (tower_x < bat_x + 14 && tower_x + 13 > bat_x && top_y < bat_y + 6 && foot_y + 7 > bat_y) health--;
        draw(0, tower_x, top_y, 2);
        draw(2, tower_x, foot_y, 6);
        draw(4, bat_x, bat_y, 4);
        show();
    }
}
