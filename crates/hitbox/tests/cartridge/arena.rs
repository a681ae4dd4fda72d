use std::collections::BTreeMap;

use bus::Buttons;
use hitbox::Symbols;

use crate::console::{Console, SECOND, pad};
use crate::referee::ARENA;

const COUNTDOWN: u32 = 100;

#[test]
fn the_demo_has_hits_that_overlap_on_screen_would_get_wrong() {
    let mut console = Console::at_menu();
    console.wait_for(ARENA, 5 * SECOND);
    console.hold(Buttons::NONE, 60 * SECOND);
    let tally = console.tally();
    assert!(tally.hits > 100, "{tally:?}");
    assert!(tally.hits_without_box > 0, "{tally:?}");
    assert!(tally.boxes_without_hit > 0, "{tally:?}");
    assert!(tally.goals > 0 && tally.walls > 10, "{tally:?}");
}

#[test]
fn hit_is_the_cartridges_verdict_in_random_play() {
    for seed in 1..=3 {
        let mut console = Console::at_menu().enter(ARENA);
        console.mash(seed, pad() | Buttons::A | Buttons::B, 40 * SECOND);
        assert!(console.tally().hits > 20, "{:?}", console.tally());
    }
}

#[test]
fn hit_is_the_cartridges_verdict_across_pauses() {
    let mut console = Console::at_menu().enter(ARENA);
    console.mash(4, pad() | Buttons::A | Buttons::START, 60 * SECOND);
    assert!(console.tally().hits > 10, "{:?}", console.tally());
}

#[test]
fn sprites_alone_give_the_same_hits() {
    let mut console = Console::start(&Symbols::default()).enter(ARENA);
    console.mash(5, pad() | Buttons::A | Buttons::B, 20 * SECOND);
    assert!(console.tally().hits > 10, "{:?}", console.tally());
}

#[test]
fn a_roll_shows_eight_poses_with_three_boxes_on_the_diagonals() {
    let mut console = Console::at_menu().enter(ARENA);
    console.hold(Buttons::NONE, COUNTDOWN);
    let mut boxes_by_angle = BTreeMap::new();
    for _ in 0..SECOND {
        console.hold(Buttons::A | Buttons::LEFT, 1);
        let player = console.scene().entity("player").unwrap();
        let angle: u32 = player.pose.unwrap().parse().unwrap();
        boxes_by_angle.insert(angle, player.boxes.len());
    }
    let boxes: Vec<_> = boxes_by_angle.into_values().collect();
    assert_eq!(boxes, [1, 3, 1, 3, 1, 3, 1, 3]);
}

#[test]
fn boosting_is_faster_than_driving() {
    let reach = |buttons| {
        let mut console = Console::at_menu().enter(ARENA);
        console.hold(Buttons::NONE, COUNTDOWN);
        console.hold(buttons, SECOND / 2);
        console.position("player").unwrap().x
    };
    assert!(reach(Buttons::RIGHT | Buttons::B) > reach(Buttons::RIGHT) + 15);
}

#[test]
fn the_rival_scores_against_a_parked_car_and_play_restarts() {
    let mut console = Console::at_menu().enter(ARENA);
    let kick_off = console.position("ball").unwrap();
    let mut run_until = |ball_is_there: bool| {
        (0..60 * SECOND).any(|_| {
            console.hold(Buttons::NONE, 1);
            console.position("ball").is_some() == ball_is_there
        })
    };
    assert!(run_until(false), "no goal");
    assert!(run_until(true), "no kick-off");
    assert_eq!(console.position("ball").unwrap().x, kick_off.x);
}
