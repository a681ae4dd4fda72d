//! Members that are known by watching the game draw them.

use hitbox::{Profile, Scene};

use crate::rig::{Rig, SOLID, TICK, labels, position};

/// The low bytes of the members to draw, ending in 0. A member is its OAM y and x.
const LIST: u16 = 0xC1F0;
const CAMERA: u16 = 0xC1E0;
/// What the camera becomes once a member has been drawn.
const NEXT_CAMERA: u16 = 0xC1E1;
const PAGE_DRAWN_TO: u16 = 0xC1E2;
const PAGE_SHOWN: u16 = 0xFF81;

const DRAW: [u8; 39] = [
    0xFA, 0xE2, 0xC1, 0x57, 0x1E, 0x00, // de = PAGE_DRAWN_TO
    0x01, 0xF0, 0xC1, // ld bc, LIST
    0x0A, 0x0C, 0xB7, 0x28, 0x18, // next: ld a, [bc]; inc c; or a; jr z, done
    0x6F, 0x26, 0xC2, // hl = the member
    0x2A, 0x12, 0x1C, // $211: copy its y
    0xFA, 0xE0, 0xC1, 0x2F, 0x3C, 0x86, // its x less CAMERA
    0x12, 0x1C, 0x1C, 0x1C, // $21A: write that
    0xFA, 0xE1, 0xC1, 0xEA, 0xE0, 0xC1, // CAMERA = NEXT_CAMERA
    0x18, 0xE3, // jr next
    0xC9, // $226: done
];

const TABLES: &str = "
    camera = { x = 0xC1E0 }
    drawing = { objects = 0x21A, done = 0x226 }
    [[entity]]
    name = 'actor'
    count = 4
    drawn_by = 0x211
    x = '+1'
    y = '+0'
    offset = [-8, -16]
    boxes = { x = [0, 7], y = [0, 7] }
";

/// Three members, of which the first two are in one place.
fn rig(more_keys: &str) -> Rig {
    let mut rig = Rig::with_code(&format!("{TABLES}{more_keys}"), &[(TICK, &DRAW)]);
    for slot in 0..3 {
        rig.set(0xC002 + 4 * slot, &[SOLID]);
        rig.set(0xC102 + 4 * slot, &[SOLID]);
    }
    rig.set(0xC210, &[56, 48, 56, 48, 96, 88]);
    rig.set(CAMERA, &[0, 0, 0xC0]);
    rig
}

/// The picture of a round that is drawn from now on.
fn draw<'a>(rig: &'a mut Rig, list: &[u8]) -> &'a Scene {
    rig.set(LIST, &[list, &[0]].concat());
    rig.show();
    rig.show()
}

fn slots(scene: &Scene, label: &str) -> Vec<u8> {
    let index = labels(scene).iter().position(|&it| it == label).unwrap();
    scene.slots_of(index).collect()
}

#[test]
fn members_in_one_place_each_own_the_slot_that_they_filled() {
    let mut rig = rig("");
    let scene = draw(&mut rig, &[0x10, 0x12]);
    assert_eq!(
        [slots(scene, "actor[0]"), slots(scene, "actor[1]")],
        [[0], [1]]
    );
    let scene = draw(&mut rig, &[0x12, 0x10]);
    assert_eq!(
        [slots(scene, "actor[0]"), slots(scene, "actor[1]")],
        [[1], [0]]
    );
}

#[test]
fn a_member_is_there_while_it_is_drawn_and_is_numbered_by_its_array() {
    let mut rig = rig("base = 0xC210\nstride = 2");
    assert_eq!(
        labels(draw(&mut rig, &[0x14, 0x10])),
        ["actor[0]", "actor[2]"]
    );
    assert_eq!(labels(draw(&mut rig, &[0x14])), ["actor[2]"]);
    assert_eq!(position(rig.show(), "actor[2]"), Some((80, 80)));
    assert!(draw(&mut rig, &[]).entities.is_empty());
}

#[test]
fn each_member_has_the_camera_that_it_was_drawn_with() {
    let mut rig = rig("");
    rig.set(NEXT_CAMERA, &[5]);
    let scene = draw(&mut rig, &[0x10, 0x12]);
    assert_eq!(position(scene, "actor[0]"), Some((40, 40)));
    assert_eq!(position(scene, "actor[1]"), Some((35, 40)));
}

#[test]
fn a_round_in_the_other_copy_of_oam_waits_until_that_is_shown() {
    let mut rig = rig("");
    draw(&mut rig, &[0x10]);
    rig.set(PAGE_DRAWN_TO, &[0xC1]);
    rig.set(0xC211, &[58]);
    assert_eq!(
        position(draw(&mut rig, &[0x10]), "actor[0]"),
        Some((40, 40))
    );
    rig.set(PAGE_SHOWN, &[0xC1]);
    assert_eq!(position(rig.show(), "actor[0]"), Some((50, 40)));
}

#[test]
fn a_restored_history_has_the_members_of_its_picture() {
    let mut rig = rig("");
    draw(&mut rig, &[0x12, 0x10]);
    let history = rig.tracker.save();
    rig.tracker.restore(&history, &rig.machine);
    assert_eq!(slots(rig.tracker.scene(), "actor[1]"), [1]);
    assert_eq!(slots(rig.show(), "actor[1]"), [1]);
}

#[test]
fn drawn_by_needs_a_drawing_table_and_no_list() {
    let error = |tables: &str| {
        let text = format!("version = 1\nname = 'test'\n{tables}");
        Profile::parse(text.as_bytes()).unwrap_err().to_string()
    };
    assert!(error(&TABLES.replace("drawing =", "#")).contains("[drawing]"));
    assert!(error(&format!("{TABLES}pointers = 0xC000")).contains("already says"));
}
