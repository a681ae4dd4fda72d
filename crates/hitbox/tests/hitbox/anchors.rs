//! Where entities are, which boxes they have, and when a profile applies.

use hitbox::Symbols;

use crate::rig::{FLIP_X, FLIP_Y, Rig, SOLID, boxes, labels, position, profile};

const DOT: &str = "boxes = { x = [0, 7], y = [0, 7] }";

#[test]
fn slots_anchor_to_the_first_one_listed_or_to_their_corner() {
    let mut rig = Rig::new(
        r#"entity = [{ name = "first", slots = [3, 0], offset = [1, 2] },
                     { name = "corner", slots = [3, 0], anchor = "corner" }]"#,
    );
    rig.square(0, (40, 50));
    let scene = rig.show();
    assert_eq!(position(scene, "first"), Some((49, 60)));
    assert_eq!(position(scene, "corner"), Some((40, 50)));
    assert_eq!(scene.entities[0].addresses, [0xC00D, 0xC00C]);
}

#[test]
fn an_entity_partly_off_screen_stays_and_a_parked_one_goes() {
    for anchor in ["first", "corner"] {
        let mut rig = Rig::new(&format!(
            "[[entity]]\nname='a'\nslots='0-3'\nanchor='{anchor}'"
        ));
        for place in [(-12, 20), (20, -12), (155, 140), (-15, -15), (162, 60)] {
            rig.square(0, place);
            assert_eq!(position(rig.show(), "a"), Some(place), "{anchor}");
        }
        for place in [(247, 239), (20, 144), (230, 20)] {
            rig.square(0, place);
            assert_eq!(position(rig.show(), "a"), None, "{anchor} at {place:?}");
        }
    }
}

#[test]
fn entities_found_by_tile_keep_their_numbers_when_slots_change() {
    let mut rig = Rig::new("[[entity]]\nname = 'coin'\ntiles = '0x20-0x21'\nobjects = 1");
    rig.solid(4, (10, 10));
    rig.solid(5, (100, 10));
    rig.object(6, (50, 50), SOLID + 2, 0);
    assert_eq!(labels(rig.show()), ["coin[0]", "coin[1]"]);

    rig.solid(4, (101, 10));
    rig.hide(5);
    assert_eq!(labels(rig.show()), ["coin[1]"]);
    rig.solid(0, (70, 10));
    let scene = rig.show();
    assert_eq!(position(scene, "coin[0]"), Some((70, 10)));
    assert_eq!(position(scene, "coin[1]"), Some((101, 10)));
}

#[test]
fn tiles_make_one_entity_or_one_for_every_few_objects() {
    let mut rig = Rig::new(
        "entity = [{ name = 'all', tiles = 0x20 }, { name = 'each', tiles = 0x20, objects = 4 }]",
    );
    rig.square(8, (30, 40));
    rig.square(20, (60, 20));
    let scene = rig.show();
    let found = ["all", "each[0]", "each[1]"].map(|label| position(scene, label));
    assert_eq!(found, [(30, 20), (30, 40), (60, 20)].map(Some));
}

#[test]
fn values_have_types_masks_fractions_and_scales() {
    for (value, expected) in [
        ("0xC100", 0xF8),
        ("'$C100+1'", 0x02),
        ("{ at = 0xC100, type = 'i8' }", -8),
        ("{ at = 0xC100, type = 'u16' }", 0x2F8),
        ("{ at = 0xC100, type = 'u16', fraction_bits = 4 }", 0x2F),
        ("{ at = 0xC101, type = 'i16' }", -254),
        ("{ at = 0xC101, high = 0xC100, fraction_bits = 8 }", 0xF8),
        ("{ at = 0xC100, mask = 0x0F, scale = 8 }", 64),
        ("{ at = 0xC101, scale = -1, plus = 40 }", 38),
    ] {
        let mut rig = Rig::new(&format!(
            "[[entity]]\nname = 'a'\nx = {value}\noffset = [0, 9]"
        ));
        rig.set(0xC100, &[0xF8, 0x02, 0xFF]);
        assert_eq!(position(rig.show(), "a"), Some((expected, 9)), "{value}");
    }
}

#[test]
fn arrays_of_structs_and_parallel_arrays() {
    let mut rig = Rig::new(
        "[symbols]\nfoes = 0xC100
         [[entity]]\nname = 'foe'\ncount = 3\nstride = 3\nactive = 'foes'\nx = 'foes+1'\ny = 'foes+2'
         [[entity]]\nname = 'shot'\ncount = 2\nx = { at = 0xC110, type = 'u16' }
         y = { at = 0xC114, stride = 0 }",
    );
    rig.set(0xC100, &[1, 10, 11, 0, 20, 21, 9, 30, 31]);
    rig.set(0xC110, &[5, 0, 6, 0, 77, 78]);
    let scene = rig.show();
    assert_eq!(labels(scene), ["foe[0]", "foe[2]", "shot[0]", "shot[1]"]);
    assert_eq!(position(scene, "foe[2]"), Some((30, 31)));
    assert_eq!(position(scene, "shot[1]"), Some((6, 77)));
    assert_eq!(scene.entities[1].addresses, [0xC107, 0xC108]);
}

#[test]
fn the_camera_is_subtracted_wraps_and_is_not_movement() {
    let mut rig = Rig::new(
        "camera = { x = 0xFF43, y = { at = 0xC104, type = 'u16' } }
         [[entity]]\nname = 'a'\nx = 0xC100\ny = { at = 0xC102, type = 'u16' }
         [[entity]]\nname = 'score'\nx = 0xC100\ncamera = false",
    );
    rig.set(0xC100, &[10, 0, 0x10, 0x03, 0x00, 0x03]);
    rig.set(0xFF43, &[250]);
    assert_eq!(position(rig.show(), "a"), Some((16, 16)));
    rig.set(0xFF43, &[14]);
    let scene = rig.show();
    assert_eq!(position(scene, "a"), Some((-4, 16)));
    assert_eq!(scene.entities[0].step.reach(), 0);
    assert_eq!(position(scene, "score"), Some((10, 0)));
}

#[test]
fn art_goes_to_the_nearest_entity_in_memory_but_not_to_a_wall() {
    let mut rig = Rig::new(&format!(
        "[[entity]]\nname = 'wall'\noffset = [20, 20]\n{DOT}
         [[entity]]\nname = 'a'\ncount = 2\nx = 0xC100\ny = 0xC102\n{DOT}"
    ));
    rig.set(0xC100, &[20, 25, 20, 20]);
    rig.solid(0, (25, 20));
    rig.solid(1, (20, 20));
    rig.solid(2, (90, 20));
    let scene = rig.show();
    let slots = |entity| Vec::from_iter(scene.art_of(entity).map(|drawn| drawn.slot));
    assert_eq!([0, 1, 2].map(slots), [vec![], vec![1], vec![0]]);
}

#[test]
fn an_entity_with_a_parking_place_is_in_play_everywhere_else() {
    let mut rig = Rig::new(&format!(
        "[[entity]]\nname = 'a'\nslots = 0\nparked = [255, 0]\n{DOT}"
    ));
    let mut seen_at = |place| {
        rig.solid(0, place);
        position(rig.show(), "a")
    };
    for place in [(20, 20), (20, 150), (230, -16)] {
        assert_eq!(seen_at(place), Some(place));
    }
    assert_eq!(seen_at((247, -16)), None);
}

#[test]
fn poses_are_chosen_by_tile_flip_or_memory() {
    let mut rig = Rig::new(&format!(
        "[[entity]]\nname = 'a'\nslots = 0\n{DOT}\npose = [
           {{ name = 'hurt', when = {{ at = 0xC100, not = [0, '5-9'] }}, boxes = [] }},
           {{ name = 'low', tiles = 0x21, flip_y = false, boxes = {{ x = [0, 7], y = [4, 7] }} }},
           {{ tiles = 0x21, boxes = [{{ x = [0, 1], y = [0, 1] }}, {{ x = [6, 7], y = [0, 1] }}] }}]"
    ));
    let mut pose = |tile, flags, state| {
        rig.object(0, (10, 20), tile, flags);
        rig.set(0xC100, &[state]);
        let scene = rig.show();
        (
            scene.entities[0].pose.unwrap_or_default().to_string(),
            boxes(scene, "a"),
        )
    };
    assert_eq!(pose(0x20, 0, 0), (String::new(), vec![[10, 20, 17, 27]]));
    assert_eq!(pose(0x21, 0, 6), ("low".into(), vec![[10, 24, 17, 27]]));
    assert_eq!(
        pose(0x21, FLIP_Y, 0),
        ("2".into(), vec![[10, 20, 11, 21], [16, 20, 17, 21]])
    );
    assert_eq!(pose(0x21, 0, 1), ("hurt".into(), vec![]));
}

#[test]
fn boxes_mirror_on_a_flip_or_a_test() {
    let mut rig = Rig::new(
        "[[entity]]\nname = 'a'\nslots = 0\nboxes = { x = [0, 2], y = [1, 3] }
         mirror = { width = 8, height = 16, y_when = 0xC100 }",
    );
    rig.object(0, (10, 20), SOLID, FLIP_X | FLIP_Y);
    assert_eq!(boxes(rig.show(), "a"), [[15, 21, 17, 23]]);
    rig.set(0xC100, &[1]);
    let scene = rig.show();
    assert_eq!(boxes(scene, "a"), [[15, 32, 17, 34]]);
    assert_eq!(
        scene.entities[0].to_offsets(scene.boxes[0].rect),
        hitbox::Rect::new(0, 1, 2, 3)
    );
}

#[test]
fn a_profile_applies_when_all_its_conditions_hold() {
    let title = crc32fast::hash(b"RIG");
    for (when, applies) in [
        ("title = 'RIG'".to_owned(), true),
        ("title = 'RI'".to_owned(), false),
        (
            format!("rom = {{ from = 0x134, to = 0x136, crc32 = {title} }}"),
            true,
        ),
        (
            format!("rom = {{ from = 0x134, to = 0x137, crc32 = {title} }}"),
            false,
        ),
        (
            format!("rom = {{ from = 0x134, to = 0x7FFFFF, crc32 = {title} }}"),
            false,
        ),
        ("ram = { at = 0xC100, is = '2-4' }".to_owned(), true),
        ("ram = [0xC100, 0xC101]".to_owned(), false),
        (
            "title = 'RIG'\nram = { at = 0xC100, is = 1 }".to_owned(),
            false,
        ),
        ("ram = { at = 'unknown', is = 0 }".to_owned(), false),
    ] {
        let mut rig = Rig::new(&format!(
            "[when]\n{when}\n[[entity]]\nname = 'a'\nslots = 0"
        ));
        rig.set(0xC100, &[3]);
        assert_eq!(rig.show().profile.is_some(), applies, "{when}");
    }
}

#[test]
fn the_first_profile_that_applies_wins() {
    let tables = [
        "when.ram = 0xC100\nentity = { name = 'a', x = 0 }",
        "entity = { name = 'b', x = 0 }",
    ];
    let mut rig = Rig::build(tables.map(profile).into(), &[]);
    assert_eq!(labels(rig.show()), ["b"]);
    rig.set(0xC100, &[1]);
    assert_eq!(labels(rig.show()), ["a"]);
}

#[test]
fn a_missing_symbol_leaves_out_only_what_needs_it() {
    let tables = "symbols.x = 0xC100\nentity = [{ name = 'a', x = 'x' }, { name = 'b', x = 'y' }]";
    let mut rig = Rig::new(tables);
    rig.set(0xC100, &[5, 6]);
    assert_eq!(labels(rig.show()), ["a"]);

    let symbols = Symbols::parse(b"00:C101 _x\n00:C100 _y").unwrap();
    rig.tracker
        .set_profiles(vec![profile(tables)], &symbols, &rig.machine);
    let found = ["a", "b"].map(|label| position(rig.tracker.scene(), label));
    assert_eq!(found, [Some((6, 0)), Some((5, 0))]);
}

#[test]
fn a_blank_screen_has_no_entities() {
    let mut rig = Rig::with_code(
        "entity = { name = 'a', x = 0xC100 }",
        &[(crate::rig::TICK, &[0xAF, 0xE0, 0x40, 0xC9])], // switch the LCD off
    );
    let scene = rig.show();
    assert!(scene.profile.is_some() && scene.entities.is_empty());
}
