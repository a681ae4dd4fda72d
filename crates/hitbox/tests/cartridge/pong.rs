use bus::Buttons;

use crate::console::{Console, SECOND};
use crate::referee::PONG;

/// Keeps the middle of the player's paddle level with the ball.
fn follow_the_ball(console: &mut Console, frames: u32) {
    for _ in 0..frames {
        let middle = console.position("paddle[0]").unwrap().y + 14;
        let buttons = match console.position("puck").map(|puck| puck.y - middle) {
            Some(..-4) => Buttons::UP,
            Some(5..) => Buttons::DOWN,
            _ => Buttons::NONE,
        };
        console.hold(buttons, 1);
    }
}

#[test]
fn the_paddles_differ_in_size() {
    let console = Console::at_menu().enter(PONG);
    let scene = console.scene();
    let heights = ["paddle[0]", "paddle[1]"].map(|label| {
        let bounds = scene.bounds_of(scene.entity(label).unwrap()).unwrap();
        bounds.y2 - bounds.y1 + 1
    });
    assert_eq!(heights, [32, 20]);
}

#[test]
fn a_slow_ball_does_not_tunnel() {
    let mut console = Console::at_menu().enter(PONG);
    follow_the_ball(&mut console, 30 * SECOND);
    let tally = console.tally();
    assert!(tally.hits > 10, "{tally:?}");
    assert_eq!(tally.tunnels, 0);
}

#[test]
fn a_fast_ball_tunnels() {
    let mut console = Console::at_menu().enter(PONG);
    console.tap(Buttons::A);
    follow_the_ball(&mut console, 20 * SECOND);
    let tally = console.tally();
    assert!(tally.hits > 0 && tally.tunnels > 2, "{tally:?}");
}

#[test]
fn hit_is_the_cartridges_verdict_in_random_play() {
    let mut console = Console::at_menu().enter(PONG);
    for seed in 1..=3 {
        let buttons = Buttons::UP | Buttons::DOWN | Buttons::A | Buttons::START;
        console.mash(seed, buttons, 40 * SECOND);
    }
    assert!(console.tally().hits > 5, "{:?}", console.tally());
}
