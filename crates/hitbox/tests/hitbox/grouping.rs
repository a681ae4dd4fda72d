//! Entities with no profile, and the starter profile made from them.

use hitbox::{Profile, Symbols, starter_profile};

use crate::rig::{FLIP_X, FLIP_Y, Rig, SOLID, TICK, boxes, labels, verdicts};

#[test]
fn adjacent_objects_are_one_entity_with_a_tight_box() {
    let mut rig = Rig::without_profile();
    rig.draw_tile(1, [0, 0, 0x03, 0x1F, 0, 0, 0, 0]);
    rig.draw_tile(2, [0; 8]);
    rig.object(4, (20, 30), 1, 0);
    rig.object(5, (28, 30), 1, FLIP_X | FLIP_Y);
    rig.object(6, (90, 30), 2, 0);
    rig.solid(7, (120, 30));
    let scene = rig.show();
    assert_eq!(labels(scene), ["obj4", "obj7"]);
    assert_eq!(boxes(scene, "obj4"), [[23, 32, 32, 35]]);
}

#[test]
fn tall_objects_group_too() {
    let mut rig = Rig::without_profile();
    rig.set(0xFF40, &[0x97]);
    rig.solid(0, (20, 30));
    rig.solid(1, (20, 46));
    assert_eq!(boxes(rig.show(), "obj0"), [[20, 30, 27, 61]]);
}

#[test]
fn things_that_pass_each_other_stay_apart() {
    let mut rig = Rig::without_profile();
    rig.square(0, (60, 40));
    for x in 30..90 {
        rig.square(4, (x, 40));
        let scene = rig.show();
        assert_eq!(labels(scene), ["obj0", "obj4"], "at {x}");
        assert_eq!(
            verdicts(scene, "obj0", "obj4"),
            [(x - 60).abs() < 16; 3],
            "at {x}"
        );
    }
}

#[test]
fn things_that_keep_moving_together_join_and_later_part() {
    let mut rig = Rig::without_profile();
    let mut entities = |x, gap| {
        rig.solid(0, (x, 40));
        rig.solid(9, (x + gap, 43));
        rig.show().entities.len()
    };
    let together: Vec<_> = (10..20).map(|x| entities(x, 5)).collect();
    assert_eq!(together, [2, 2, 2, 2, 2, 2, 1, 1, 1, 1]);
    assert_eq!([6, 7, 8].map(|gap| entities(20, gap)), [1, 2, 2]);
}

#[test]
fn a_half_updated_picture_or_a_flip_does_not_split_an_entity() {
    let mut rig = Rig::without_profile();
    rig.square(0, (60, 40));
    rig.show();
    rig.solid(0, (63, 41));
    assert_eq!(labels(rig.show()), ["obj0"]);
    rig.square(0, (63, 41));
    assert_eq!(labels(rig.show()), ["obj0"]);
    for (slot, place) in (0..).zip([(71, 41), (63, 41), (71, 49), (63, 49)]) {
        rig.solid(slot, place);
    }
    for _ in 0..3 {
        assert_eq!(boxes(rig.show(), "obj0"), [[63, 41, 78, 56]]);
    }
}

#[test]
fn a_new_pose_may_move_a_part_to_another_corner() {
    let mut rig = Rig::without_profile();
    rig.solid(0, (60, 40));
    rig.solid(1, (68, 40));
    rig.show();
    rig.object(1, (68, 32), SOLID + 1, 0);
    for _ in 0..3 {
        assert_eq!(boxes(rig.show(), "obj0"), [[60, 32, 75, 47]]);
    }
}

#[test]
fn a_part_that_wraps_around_does_not_stretch_the_box_across_the_screen() {
    let mut rig = Rig::without_profile();
    for x in [-7, -8, -9] {
        rig.solid(0, (x, 40));
        rig.solid(1, (x + 8, 40));
        let scene = rig.show();
        assert_eq!(scene.boxes.len(), 1);
        assert!(scene.boxes[0].rect.width() <= 16, "at {x}");
    }
}

#[test]
fn spare_objects_beside_the_screen_do_not_collide() {
    let mut rig = Rig::without_profile();
    rig.solid(0, (160, 40));
    rig.solid(9, (162, 43));
    let scene = rig.show();
    assert_eq!((scene.objects.len(), scene.entities.len()), (2, 0));
}

#[test]
fn the_eleventh_object_of_a_line_is_marked_as_lost() {
    let mut rig = Rig::without_profile();
    (0..11).for_each(|slot| rig.solid(slot, (i32::from(slot) * 12, 40)));
    let scene = rig.show();
    let lost: Vec<_> = scene
        .objects
        .iter()
        .filter(|drawn| drawn.dropped_rows != 0)
        .collect();
    assert_eq!(
        (lost.len(), lost[0].slot, scene.entities.len()),
        (1, 10, 10)
    );
}

#[test]
fn a_slot_reused_lower_down_is_another_entity() {
    let tick = [
        0xF0, 0x44, 0xFE, 60, 0x20, 0xFA, // wait for line 60
        0xF0, 0x41, 0xE6, 3, 0x20, 0xFA, // and its HBlank
        0x3E, 116, 0xEA, 0x00, 0xFE, 0xC9, // move slot 0 down to line 100
    ];
    let mut rig = Rig::build(Vec::new(), &[(TICK, &tick)]);
    rig.solid(0, (20, 10));
    let scene = rig.show();
    assert_eq!(boxes(scene, "obj0"), [[20, 10, 27, 17]]);
    assert_eq!(boxes(scene, "obj0.2"), [[20, 100, 27, 107]]);
}

#[test]
fn groups_can_tunnel() {
    let mut rig = Rig::without_profile();
    rig.solid(0, (60, 40));
    rig.solid(1, (45, 42));
    rig.show();
    rig.solid(1, (75, 42));
    assert_eq!(rig.show().tunnels.len(), 1);
    assert_eq!(rig.show().tunnels.len(), 0);
}

#[test]
fn the_starter_profile_gives_the_boxes_on_screen() {
    let mut rig = Rig::without_profile();
    rig.draw_tile(1, [0, 0x18, 0x18, 0, 0, 0, 0, 0]);
    rig.square(2, (60, 40));
    rig.object(9, (10, 10), 1, 0);
    let before = rig.show().clone();
    let text = starter_profile(
        "a \"very\" long name that goes ön and ön",
        &before,
        &rig.machine,
    );
    assert!(text.contains("title = \"RIG\""), "{text}");

    let profile = Profile::parse(text.as_bytes()).unwrap();
    rig.tracker
        .set_profiles(vec![profile], &Symbols::default(), &rig.machine);
    let after = rig.tracker.scene();
    assert!(after.profile.is_some());
    for label in ["obj2", "obj9"] {
        assert_eq!(boxes(after, label), boxes(&before, label));
    }
    let again = starter_profile(
        "a \"very\" long name that goes ön and ön",
        after,
        &rig.machine,
    );
    assert_eq!(again, text);
}

#[test]
fn an_empty_screen_still_gives_a_profile_that_loads() {
    let rig = Rig::without_profile();
    let text = starter_profile("", rig.tracker.scene(), &rig.machine);
    assert_eq!(Profile::parse(text.as_bytes()).unwrap().name(), "game");
}
