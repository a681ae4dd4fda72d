//! Entities behind pointers and in lists, with kinds, boxes and moments of their own.

use hitbox::{Profile, Source};

use crate::rig::{Rig, TICK, boxes, labels, position};

/// A member is x, y, kind, width, then a pointer to the next.
const FIELDS: &str = "x = '+0'\ny = '+1'\nboxes = { x = 1, width = '+3', y = [0, 7] }";

fn actors(members: &str, more: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        "[[entity]]\nname = 'actor'\n{members}\n{FIELDS}\n{more}"
    ));
    rig.set(0xC110, &[10, 20, 0, 4, 0x30, 0xC1]);
    rig.set(0xC120, &[30, 40, 1, 5, 0x00, 0x00]);
    rig.set(0xC130, &[50, 60, 2, 6, 0x20, 0xC1]);
    rig
}

#[test]
fn a_linked_list_is_followed_and_its_members_keep_their_numbers() {
    let mut rig = actors(
        "count = 8\nlist = { first = '[0xC100]', next = '[+4]' }",
        "",
    );
    assert!(rig.show().entities.is_empty());
    rig.set(0xC100, &[0x10, 0xC1]);
    assert_eq!(labels(rig.show()), ["actor[0]", "actor[1]", "actor[2]"]);
    assert_eq!(boxes(rig.show(), "actor[1]"), [[51, 60, 56, 67]]);

    // The first leaves, and the last points back, which must not go round for ever.
    rig.set(0xC100, &[0x30, 0xC1]);
    rig.set(0xC124, &[0x30, 0xC1]);
    rig.set(0xC130, &[53]);
    let scene = rig.show();
    assert_eq!(labels(scene), ["actor[1]", "actor[2]"]);
    assert_eq!(
        (scene.entities[0].step.x, scene.entities[0].addresses),
        (3, [0xC130, 0xC131])
    );
}

#[test]
fn a_list_inside_an_array_is_numbered_by_address() {
    let members = "count = 4\nbase = 0xC100\nstride = 16\nlist = { first = 0xC130, next = '[+4]' }";
    assert_eq!(labels(actors(members, "").show()), ["actor[2]", "actor[3]"]);
}

#[test]
fn live_indices_pick_from_an_array_or_from_pointers() {
    for members in ["base = 0xC110\nstride = 16", "pointers = 0xC140"] {
        for live in ["length = '0xC150'", "end = 255"] {
            let keys = format!("count = 3\n{members}\nlive = {{ indices = 0xC151, {live} }}");
            let mut rig = actors(&keys, "");
            rig.set(0xC140, &[0x10, 0xC1, 0x20, 0xC1, 0x30, 0xC1]);
            rig.set(0xC150, &[2, 2, 0, 255]);
            assert_eq!(labels(rig.show()), ["actor[0]", "actor[2]"], "{keys}");
            assert_eq!(position(rig.show(), "actor[2]"), Some((50, 60)), "{keys}");
        }
    }
}

#[test]
fn a_length_keeps_the_first_of_parallel_arrays() {
    let mut rig = Rig::new(
        "[[entity]]\nname = 'a'\ncount = 4\nlive.length = '0xC100'\nx = 0xC110\ny = 0xC120",
    );
    rig.set(0xC100, &[2]);
    rig.set(0xC110, &[5, 6, 7]);
    assert_eq!(labels(rig.show()), ["a[0]", "a[1]"]);
    assert_eq!(position(rig.show(), "a[1]"), Some((6, 0)));
}

#[test]
fn one_entity_behind_a_pointer_is_absent_while_that_is_null() {
    let mut rig = actors("base = '[0xC100]'", "");
    assert_eq!(position(rig.show(), "actor"), None);
    rig.set(0xC100, &[0x20, 0xC1]);
    assert_eq!(position(rig.show(), "actor"), Some((30, 40)));
}

#[test]
fn kinds_take_members_by_a_field_a_number_or_an_address() {
    for pick in ["only = 0", "address = 0xC110"] {
        let kinds = format!(
            "[[entity]]\nname = 'hero'\nof = 'actor'\n{pick}
             [[entity]]\nname = 'shot'\nof = 'actor'\nactive = {{ at = '+2', is = [0, 2] }}
             boxes = {{ x = [0, 1], y = [0, 1] }}"
        );
        let mut rig = actors("count = 3\nbase = 0xC110\nstride = 16", &kinds);
        let scene = rig.show();
        assert_eq!(labels(scene), ["actor[1]", "hero", "shot[2]"]);
        assert_eq!(boxes(scene, "hero"), [[11, 20, 14, 27]]);
        assert_eq!(boxes(scene, "shot[2]"), [[50, 60, 51, 61]]);
    }
}

#[test]
fn edges_come_from_signed_bounds_sums_and_tables_in_a_rom_bank() {
    let tables = "[[entity]]\nname = 'a'\nbase = 0xC100\nx = '+0'\ny = '+1'\nboxes = [
        { x = [{ at = '+2', type = 'i8' }, { at = '+3', type = 'i8' }], y = [0, 0] },
        { x = [0, { at = '+3', plus = ['+4', 10], minus = '+5' }], y = [1, 1] },
        { x = 0, width = { at = 0x4000, bank = '+4', index = '+5' }, y = [2, 2] },
        { x = 0, width = '+6', y = [3, 3] }]";
    let mut rig = Rig::with_code(tables, &[(0x8000, &[0, 9])]);
    rig.set(0xC100, &[50, 50, 0xFC, 3, 2, 1, 0]);
    let expected = [[46, 50, 53, 50], [50, 51, 64, 51], [50, 52, 58, 52]];
    assert_eq!(boxes(rig.show(), "a"), expected);
}

#[test]
fn an_entity_may_be_sampled_at_a_moment_of_its_own() {
    let tables = "entity = [{ name = 'now', x = 0xC100 },
                            { name = 'before', x = 0xC100, sample = 'previous-dma' },
                            { name = 'midway', x = 0xC100, sample_at = 0x204 }]";
    let add_two = [0x21, 0x00, 0xC1, 0x34, 0x34, 0xC9]; // ld hl, $C100; inc [hl]; inc [hl]
    let mut rig = Rig::with_code(tables, &[(TICK, &add_two)]);
    rig.show();
    let x: Vec<i32> = rig.show().entities.iter().map(|it| it.position.x).collect();
    assert_eq!([x[0] - x[1], x[0] - x[2]], [2, 1]);
}

#[test]
fn each_entity_says_where_its_boxes_come_from() {
    let mut rig = Rig::new(
        "source = 'learned'
         entity = [{ name = 'a', x = 0, estimated = true }, { name = 'b', x = 0, source = 'sprites' }]",
    );
    rig.show();
    let bases = rig.tracker.findings().entities.iter();
    let bases: Vec<_> = bases.map(|it| (it.source, it.is_estimated)).collect();
    assert_eq!(bases, [(Source::Learned, true), (Source::Sprites, false)]);
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    for (keys, key) in [
        ("x = '+1'", "entity[0].x"),
        ("x = 0\nbase = 0xC000\ncount = 2", "entity[0].base"),
        ("x = 0\npointers = 0xC000", "entity[0].pointers"),
        ("x = 0\ncount = 2\nlive = { end = 0 }", "entity[0].live"),
        ("x = '[[[[[0]]]]]'", "entity[0].x"),
        ("of = 'a'", "entity[0].of"),
        ("x = 0\nboxes = { x = 1, y = [0, 1] }", "entity[0].boxes"),
        (
            "x = 0\n[shapes]\ns = { x = [0, 'w'], y = [0, 1] }",
            "shapes.s",
        ),
        (
            "x = 0\n[[pair]]\na = 'a'\nb = 'a'\na_pose = 'duck'",
            "pair[0].a_pose",
        ),
        ("x = 0\n[[zone]]\nname = 'z'\nkind = 'solid'", "zone[0]"),
        (
            "x = 0\n[[zone]]\nname = 'z'\nkind = 'solid'\nmap = 'm'",
            "zone[0].map",
        ),
    ] {
        let text = format!("version = 1\nname = 'a'\n[[entity]]\nname = 'a'\n{keys}");
        let error = Profile::parse(text.as_bytes()).expect_err(keys);
        assert_eq!(error.key, key, "{error}");
    }
}
