use bus::Buttons;
use hitbox::Point;

use crate::console::{Console, SECOND, pad};
use crate::referee::LAB;

/// Moves the first shape right until its arms lie between the other's.
fn nested() -> Console {
    let mut console = Console::at_menu().enter(LAB);
    console.hold(Buttons::RIGHT, 45);
    console.hold(Buttons::NONE, 2);
    console
}

fn box_and_pixel(console: &Console) -> (bool, bool) {
    let contact = console.scene().contact("shape[0]", "shape[1]").unwrap();
    (contact.boxes, contact.pixel)
}

#[test]
fn nested_shapes_light_only_the_box_lamp_until_they_touch() {
    let mut console = nested();
    assert_eq!(box_and_pixel(&console), (true, false));
    assert!(console.scene().overlap.is_empty());

    console.hold(Buttons::DOWN, 18);
    assert_eq!(box_and_pixel(&console), (true, true));
    assert!(!console.scene().overlap.is_empty());
}

#[test]
fn a_tap_moves_one_shape_by_one_pixel_and_b_chooses_the_other() {
    let mut console = Console::at_menu().enter(LAB);
    let positions =
        |console: &Console| ["shape[0]", "shape[1]"].map(|label| console.position(label).unwrap());
    let [first, second] = positions(&console);
    console.tap(Buttons::RIGHT);
    console.tap(Buttons::DOWN | Buttons::B);
    let moved = [first + Point { x: 1, y: 0 }, second + Point { x: 0, y: 1 }];
    assert_eq!(positions(&console), moved);
}

#[test]
fn the_lamps_agree_while_one_shape_sweeps_across_the_other() {
    let mut console = Console::at_menu().enter(LAB);
    console.hold(Buttons::UP, 40);
    for _ in 0..12 {
        for across in [Buttons::RIGHT, Buttons::LEFT] {
            console.hold(across, 100);
            console.hold(Buttons::DOWN, 3);
        }
    }
    let tally = console.tally();
    assert!(tally.pixels > 500, "{tally:?}");
    assert!(tally.boxes_without_pixel > 100, "{tally:?}");
}

#[test]
fn the_lamps_agree_in_random_play() {
    let mut pixel_contacts = 0;
    // Short plays, since the shapes soon wander apart.
    for seed in 0..12 {
        let mut console = nested();
        console.mash(seed, pad() | Buttons::B, 5 * SECOND);
        pixel_contacts += console.tally().pixels;
    }
    assert!(pixel_contacts > 100, "{pixel_contacts}");
}
