//! The level: where zones are, who touches them, and who passes through.

use std::collections::BTreeSet;

use fastrand::Rng;
use hitbox::{Audit, Point, RecentContacts, Rect, ZoneKind};

use crate::rig::{Rig, TICK};

const HERO: &str = "[[entity]]\nname = 'hero'\nslots = 0\nboxes = { x = [0, 7], y = [0, 7] }";

fn level(kind: &str, keys: &str) -> Rig {
    Rig::new(&format!(
        "{HERO}\n[[zone]]\nname = 'z'\nkind = '{kind}'\n{keys}"
    ))
}

fn zones(rig: &mut Rig) -> Vec<[i32; 4]> {
    rig.show();
    let rects = rig.tracker.findings().zones.iter().map(|zone| zone.rect);
    rects
        .map(|Rect { x1, y1, x2, y2 }| [x1, y1, x2, y2])
        .collect()
}

/// What the hero does at each of these places: `t` for a touch, `T` for a tunnel, or `.`.
fn walk(rig: &mut Rig, places: &[(i32, i32)]) -> String {
    rig.hide(0);
    rig.show();
    let sign = |&place| {
        rig.solid(0, place);
        rig.show();
        let findings = rig.tracker.findings();
        ['.', 't', 'T'][findings.touches.len() + 2 * findings.wall_tunnels.len()]
    };
    places.iter().map(sign).collect()
}

const WALL: &str = "boxes = { x = [50, 53], y = [20, 60] }";

#[test]
fn a_wall_is_touched_by_leaning_on_it_and_a_trigger_only_from_inside() {
    let way = [(41, 30), (42, 30), (43, 30), (43, 12), (42, 12)];
    assert_eq!(walk(&mut level("solid", WALL), &way), ".ttt.");
    assert_eq!(walk(&mut level("trigger", WALL), &way), "..t..");
}

#[test]
fn a_bounce_between_two_pictures_is_a_touch() {
    let mut rig = level("solid", WALL);
    assert_eq!(
        walk(&mut rig, &[(30, 30), (38, 30), (36, 30), (28, 30)]),
        "..t."
    );
    assert_eq!(walk(&mut rig, &[(20, 30), (28, 30), (26, 30)]), "...");
}

#[test]
fn passing_through_is_a_tunnel_and_cutting_a_corner_is_not() {
    let mut rig = level("solid", WALL);
    assert_eq!(walk(&mut rig, &[(38, 30), (58, 30), (78, 30)]), ".T.");
    assert_eq!(walk(&mut rig, &[(40, 18), (48, 10)]), "..");
}

#[test]
fn a_platform_holds_only_from_above() {
    let mut rig = level("one-way", "boxes = { x = [0, 99], y = [50, 53] }");
    assert_eq!(
        walk(&mut rig, &[(9, 54), (9, 46), (9, 42), (9, 41), (9, 42)]),
        "....t"
    );
    assert_eq!(
        walk(&mut rig, &[(9, 60), (9, 30), (9, 30), (9, 60)]),
        "...T"
    );
}

#[test]
fn a_limit_is_a_wall_beside_the_boxes_with_a_gap() {
    let mut rig = level(
        "solid",
        "limit = { min_x = 8, max_y = 100 }\ngap = { y = [40, 50] }",
    );
    assert_eq!(
        zones(&mut rig),
        [[0, 0, 7, 39], [0, 58, 7, 143], [0, 108, 159, 143]]
    );
    assert_eq!(
        walk(&mut rig, &[(9, 20), (8, 20), (8, 45), (8, 46), (2, 46)]),
        ".tt.."
    );
    assert_eq!(
        walk(&mut rig, &[(50, 88), (50, 96), (50, 93), (50, 85)]),
        "..t."
    );
    assert_eq!(walk(&mut rig, &[(50, 101), (50, 130)]), "t.");
}

#[test]
fn zones_are_for_whom_they_name_and_may_be_a_table_in_the_world() {
    let mut rig = level(
        "hazard",
        "for = 'other'\ncount = 3\nstride = 2\nbase = 0xC100\nlive.length = '0xC110'
         boxes = { x = { at = '+0', scale = 8 }, width = '+1', y = [0, 9] }
         [camera]\nx = { at = 0xC112, type = 'u16' }\n[[entity]]\nname = 'other'\nslots = 1",
    );
    rig.set(0xC100, &[40, 5, 45, 6, 46, 7]);
    rig.set(0xC110, &[2, 0, 44, 1]);
    assert_eq!(zones(&mut rig), [[20, 0, 24, 9], [60, 0, 65, 9]]);
    assert_eq!(walk(&mut rig, &[(20, 0)]), ".");
}

/// The pixels of the picture that the zones cover. None is covered twice.
fn covered(rig: &mut Rig) -> BTreeSet<(i32, i32)> {
    let mut pixels = BTreeSet::new();
    for [x1, y1, x2, y2] in zones(rig) {
        let all = (y1..=y2).flat_map(|y| (x1..=x2).map(move |x| (x, y)));
        for (x, y) in all.filter(|&(x, y)| Rect::SCREEN.contains(Point::new(x, y))) {
            assert!(pixels.insert((x, y)));
        }
    }
    pixels
}

fn pixels_where(test: impl Fn(i32, i32) -> bool) -> BTreeSet<(i32, i32)> {
    let all = (0..144).flat_map(|y| (0..160).map(move |x| (x, y)));
    all.filter(|&(x, y)| test(x, y)).collect()
}

#[test]
fn solid_tiles_are_the_pixels_that_they_draw_whatever_the_scroll() {
    // A bar of 16 lines that does not scroll, and then SCX and SCY from $C100.
    let split: [&[u8]; 4] = [
        &[0xAF, 0xE0, 0x42, 0xE0, 0x43],     // SCY and SCX are 0
        &[0xF0, 0x44, 0xFE, 15, 0x20, 0xFA], // wait for line 15
        &[
            0xF0, 0x41, 0xE6, 3, 0xFE, 3, 0x20, 0xF8, 0xF0, 0x41, 0xE6, 3, 0x20, 0xFA,
        ], // and its end
        &[
            0xFA, 0x00, 0xC1, 0xE0, 0x43, 0xFA, 0x01, 0xC1, 0xE0, 0x42, 0xC9,
        ],
    ];
    let tables = "[[zone]]\nname = 'z'\nkind = 'solid'\ntiles = '0x20-0x22'
                  [[zone]]\nname = 'origin'\nkind = 'trigger'\nwhen = 0xC102\nboxes = { x = [100, 100], y = [100, 100] }
                  [camera]\nx = 0xFF43\ny = 0xFF42\nline = 80";
    let mut rig = Rig::with_code(tables, &[(TICK, &split.concat())]);
    // The window is a second bar, from line 128.
    rig.set(0xFF4A, &[128, 7]);
    rig.set(0xFF47, &[0xE4]);
    rig.set(0xFF40, &[0xB3]);
    let mut rng = Rng::with_seed(1);
    for _ in 0..4 {
        rig.set(
            0x9800,
            &[(); 0x400].map(|()| [0, 0, 0x20, 0x22][rng.usize(..4)]),
        );
        rig.set(0xC100, &[rng.u8(1..), rng.u8(1..)]);
        let covered = covered(&mut rig);
        let picture = rig.machine.picture();
        let is_dark = |x, y| (16..128).contains(&y) && picture.shade(x as usize, y as usize) == 3;
        assert!(covered == pixels_where(is_dark) && covered.len() > 5000);
    }
    rig.set(0xC100, &[30, 40, 1]);
    assert_eq!(zones(&mut rig).last(), Some(&[70, 60, 70, 60]));
}

#[test]
fn a_map_in_any_layout_covers_the_pixels_of_its_cells() {
    const COLUMNS: i32 = 24;
    const ROWS: i32 = 12;
    let mut rng = Rng::with_seed(2);
    let cells = [(); (COLUMNS * ROWS) as usize].map(|()| rng.u8(..4));
    let cell = |column: i32, row: i32| cells[(row * COLUMNS + column) as usize];
    let by_column: Vec<u8> = (0..COLUMNS * ROWS)
        .map(|at| cell(at / ROWS, at % ROWS))
        .collect();
    let pack = |four: &[u8]| four.iter().fold(0, |byte, cell| byte << 2 | cell);
    let packed: Vec<u8> = cells.chunks(4).map(pack).collect();
    let indexes = cells.map(|cell| cell + 100);
    for (keys, bytes) in [
        ("", &cells[..]),
        ("wrap = true", &cells),
        ("step = 12\nstride = 1", &by_column),
        ("bits = 2\nhigh_first = true", &packed),
        ("flags = 0xC120", &indexes),
    ] {
        let tables = format!(
            "camera = {{ x = {{ at = 0xC104, type = 'u16' }}, y = 0xC106 }}
             zone = {{ name = 'z', kind = 'solid', map = 'm', cells = {{ mask = 2, is = 2 }} }}
             [maps.m]\nat = '[0xC100]'\nbank = '0xC102'\ncolumns = '0xC103'\nrows = {ROWS}
             cell = [16, 8]\norigin = [0, 20]\n{keys}"
        );
        let mut rig = Rig::with_code(&tables, &[(0xC010, bytes)]);
        assert!(zones(&mut rig).is_empty(), "the pointer is null");
        rig.set(0xC100, &[0x10, 0x40, 3, COLUMNS as u8, 4, 1, 5]);
        rig.set(0xC120 + 100, &[0, 1, 2, 3]);
        let is_solid = |x: i32, y: i32| {
            let (column, row) = ((x + 260) / 16, (y + 5 - 20).div_euclid(8));
            let is_inside = column < COLUMNS && (0..ROWS).contains(&row);
            (is_inside || keys.contains("wrap"))
                && cell(column % COLUMNS, row.rem_euclid(ROWS)) >= 2
        };
        assert!(covered(&mut rig) == pixels_where(is_solid), "{keys}");
    }
}

#[test]
fn a_map_may_scroll_with_the_background_over_several_laps() {
    let mut rig = level(
        "solid",
        "map = 'm'\n[maps.m]\nat = 0xC200\ncolumns = 100\nrows = 1
         scroll = [{ at = 0xC100, type = 'u16' }, 0]",
    );
    rig.set(0xC200, &[0; 100]);
    rig.set(0xC200 + 70, &[1]);
    rig.set(0xFF43, &[(520 % 256) as u8]);
    for rough in [420u16, 520, 620] {
        rig.set(0xC100, &rough.to_le_bytes());
        assert_eq!(zones(&mut rig), [[40, 0, 47, 7]], "{rough}");
    }
    rig.set(0xC100, &264u16.to_le_bytes());
    assert!(zones(&mut rig).is_empty());
}

#[test]
fn neighbouring_tiles_are_merged_and_solid_ones_are_not_one_way_too() {
    let mut rig = level(
        "solid",
        "tiles = 99\n[[zone]]\nname = 'ledge'\nkind = 'one-way'\ntiles = '98-99'",
    );
    rig.set(0x9800 + 32 * 2 + 3, &[99, 99, 99, 98]);
    rig.set(0x9800 + 32 * 3 + 3, &[99, 99, 99]);
    assert_eq!(zones(&mut rig), [[24, 16, 47, 31], [48, 16, 55, 23]]);
}

#[test]
fn the_list_the_audit_and_the_log_have_zones() {
    let mut rig = level("trigger", WALL);
    let (mut recent, mut audit, mut begun) =
        (RecentContacts::default(), Audit::default(), Vec::new());
    for (frame, x) in (0..).zip([38, 58, 50, 49]) {
        rig.solid(0, (x, 30));
        rig.show();
        let (scene, findings) = (rig.tracker.scene(), rig.tracker.findings());
        audit.observe_with(scene, findings, &rig.machine);
        let (onsets, in_zones) = recent.observe_with(frame, scene, findings);
        begun.push((onsets.tunnel, in_zones.trigger));
    }
    assert_eq!(
        begun,
        [(false, false), (true, false), (false, true), (false, false)]
    );
    let newest = recent.records().next().unwrap();
    assert_eq!(
        (newest.zone, newest.event.frame, newest.event.last_frame),
        (Some(ZoneKind::Trigger), 2, 3)
    );
    let expected = serde_json::json!({"zones": [{"entity": "hero", "zone": "z", "kind": "trigger", "touches": 2, "tunnels": 1}]});
    assert_eq!(serde_json::json!(audit.level_report()), expected);
    assert!(rig.log_line().contains(concat!(
        r#""zones":[{"name":"z","kind":"trigger","x1":50,"y1":20,"x2":53,"y2":60}],"#,
        r#""touches":[{"entity":"hero","zone":"z","kind":"trigger"}],"wall_tunnels":[]"#
    )));
}
