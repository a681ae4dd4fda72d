/* For half of the time the hero rides a raft, and is drawn from the raft's x. */
#include "game.h"

uint8_t hero_x, hero_y, raft_x, bat_x, bat_y, health, frames;

void main(void) {
    hero_y = 110;
    bat_y = 40;
    for (;;) {
        bool is_riding = ++frames & 64;
        if (++raft_x > 140) raft_x = 20;
        if (--bat_x < 20) bat_x = 140;
        if (is_riding) hero_x = raft_x;
        else if (--hero_x < 20) hero_x = 140;
        if (hero_x < bat_x + 12 && hero_x + 13 > bat_x && hero_y < bat_y + 6 && hero_y + 7 > bat_y) health--;
        draw(0, is_riding ? raft_x : hero_x, hero_y, 2);
        draw(2, bat_x, bat_y, 4);
        draw(4, raft_x, 130, 8);
        show();
    }
}
