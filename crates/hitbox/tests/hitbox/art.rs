//! Finding the objects of entities in memory, when the game deals its slots afresh.

use fastrand::Rng;
use hitbox::Scene;

use crate::rig::{Rig, SOLID, labels, verdicts};

fn things(keys: &str) -> Rig {
    Rig::new(&format!(
        "[[entity]]\nname = 'a'\ncount = 4\nstride = 2\nactive = 0xC100\nx = 0xC100\ny = 0xC101\n{keys}"
    ))
}

fn slots(scene: &Scene) -> Vec<Vec<u8>> {
    (0..scene.entities.len())
        .map(|index| scene.slots_of(index).collect())
        .collect()
}

#[test]
fn overlapping_entities_each_keep_an_object() {
    let mut rig = things("boxes = { x = [4, 11], y = [4, 11] }");
    rig.set(0xC100, &[50, 50, 54, 52]);
    rig.solid(0, (54, 52));
    rig.solid(1, (50, 50));
    assert_eq!(slots(rig.show()), [[1], [0]]);
    assert_eq!(verdicts(rig.show(), "a[0]", "a[1]"), [true; 3]);
}

#[test]
fn things_side_by_side_are_told_apart() {
    let mut rig = things("boxes = { x = [2, 13], y = [2, 13] }");
    rig.set(0xC100, &[16, 48, 32, 48, 48, 48]);
    for thing in 0..3 {
        for (part, (x, y)) in (0..).zip([(0, 0), (0, 8), (8, 0), (8, 8)]) {
            rig.solid(4 * thing + part, (16 + 16 * i32::from(thing) + x, 48 + y));
        }
    }
    assert_eq!(
        slots(rig.show()),
        [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    );
}

#[test]
fn an_entity_that_blinks_takes_none_of_its_neighbours_art() {
    let mut rig = things("boxes = { x = [2, 13], y = [2, 13] }");
    rig.set(0xC100, &[50, 50, 50, 57]);
    rig.square(0, (50, 50));
    assert_eq!(slots(rig.show()), [vec![0, 1, 2, 3], vec![]]);
}

#[test]
fn a_drawn_entity_is_there_only_with_its_art_which_picks_its_pose() {
    let mut rig = things(
        "drawn = true\ntiles = '0x20-0x21'\nart = { x = [0, 7], y = [0, 7] }
         pose = { name = 'open', tiles = 0x21, boxes = [] }",
    );
    rig.set(0xC100, &[20, 20, 40, 20, 60, 20]);
    rig.object(5, (40, 20), SOLID + 1, 0);
    rig.object(6, (60, 20), SOLID + 2, 0);
    assert_eq!(labels(rig.show()), ["a[1]"]);
    assert_eq!(rig.show().entities[0].pose.as_deref(), Some("open"));
}

/// How many of 300 heaps of four things, drawn in any order, are matched without a fault.
fn heaps_matched(keys: &str) -> usize {
    let mut rig = things(keys);
    let is_matched = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let mut places: Vec<_> = (0..24 * 24)
            .map(|at| (40 + at % 24, 40 + at / 24))
            .collect();
        let mut firsts = [0, 4, 8, 12];
        rng.shuffle(&mut places);
        rng.shuffle(&mut firsts);
        for (index, (first, (x, y))) in (0..).zip(firsts.into_iter().zip(places)) {
            rig.set(0xC100 + 2 * index, &[x as u8, y as u8]);
            rig.square(first, (x - 8, y - 16));
        }
        slots(rig.show()) == firsts.map(|first| Vec::from_iter(first as u8..first as u8 + 4))
    };
    (0..300).filter(is_matched).count()
}

#[test]
fn heaps_are_sorted_out_even_if_the_art_lies_outside_the_boxes() {
    let boxes = "boxes = { x = [-3, 3], y = [0, 3] }";
    assert_eq!(
        heaps_matched(&format!("{boxes}\nart = {{ x = [-8, 7], y = [-16, -1] }}")),
        300
    );
    let unaided = heaps_matched(boxes);
    assert!(unaided >= 270, "{unaided}");
}
