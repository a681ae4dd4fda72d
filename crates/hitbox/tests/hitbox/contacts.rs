//! The verdicts, tunnels, the list of recent contacts and the log.

use hitbox::{Audit, Onsets, Point, RecentContacts, Rect};
use serde_json::json;

use crate::rig::{FLIP_X, Rig, verdicts};

/// A bat in slot 0 and a ball in slot 1, with this rule.
fn court(rule: &str) -> Rig {
    let mut rig = Rig::new(&format!(
        "shapes.cell = {{ x = [0, 7], y = [0, 7] }}
         entity = [{{ name = 'bat', slots = 0, boxes = 'cell' }},
                   {{ name = 'ball', slots = 1, boxes = 'cell' }},
                   {{ name = 'bird', slots = 2, boxes = 'cell' }}]
         [[pair]]\na = 'ball'\nb = 'bat'\n{rule}"
    ));
    rig.solid(0, (80, 40));
    rig
}

/// The frames in which a ball at these x positions hits, and those in which it tunnels.
fn rally(rule: &str, path: &[i32]) -> [Vec<usize>; 2] {
    let mut rig = court(rule);
    let mut found = [Vec::new(), Vec::new()];
    for (frame, &x) in path.iter().enumerate() {
        rig.solid(1, (x, 40));
        let scene = rig.show();
        found[0].extend(scene.has_hit().then_some(frame));
        found[1].extend((!scene.tunnels.is_empty()).then_some(frame));
    }
    found
}

#[test]
fn nested_c_shapes_light_only_the_box_lamp() {
    let mut rig = court("");
    rig.draw_tile(1, [0xF0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0xF0]);
    rig.object(0, (80, 40), 1, 0);
    rig.object(1, (78, 43), 1, FLIP_X);
    let scene = rig.show();
    assert_eq!(verdicts(scene, "bat", "ball"), [true, false, true]);
    assert_eq!(scene.overlap, []);

    rig.object(1, (75, 43), 1, FLIP_X);
    let scene = rig.show();
    assert_eq!(verdicts(scene, "bat", "ball"), [true; 3]);
    assert_eq!(scene.overlap, [Point::new(80, 43), Point::new(82, 47)]);
}

#[test]
fn pixels_meet_only_on_screen() {
    let mut rig = court("");
    rig.solid(0, (157, 40));
    rig.solid(1, (160, 40));
    assert_eq!(verdicts(rig.show(), "bat", "ball"), [true, false, true]);
    rig.solid(1, (159, 47));
    assert_eq!(rig.show().overlap, [Point::new(159, 47)]);
}

#[test]
fn edges_count_unless_the_pair_says_otherwise() {
    assert_eq!(rally("", &[72, 73, 74])[0], [1, 2]);
    assert_eq!(rally("edges_count = false", &[72, 73, 74])[0], [2]);
}

#[test]
fn a_pair_that_no_rule_covers_touches_without_a_hit() {
    let mut rig = court("when = 0xC100");
    rig.solid(1, (76, 40));
    rig.solid(2, (86, 40));
    let scene = rig.show();
    assert_eq!(verdicts(scene, "bat", "bird"), [true, true, false]);
    assert_eq!(verdicts(scene, "bat", "ball"), [true, true, false]);
    rig.set(0xC100, &[1]);
    assert_eq!(verdicts(rig.show(), "bat", "ball"), [true; 3]);
}

#[test]
fn one_side_can_be_tested_where_it_was() {
    assert_eq!(rally("previous = 'ball'", &[60, 75, 60, 50])[0], [2]);

    let mut rig = court("previous = 'ball'");
    rig.solid(1, (10, 40));
    assert_eq!(rig.show().entities[1].ghost, None);
    rig.solid(1, (20, 40));
    let scene = rig.show();
    assert_eq!(
        scene.ghost_of(&scene.entities[1]).collect::<Vec<_>>(),
        [Rect::new(10, 40, 17, 47)]
    );
}

#[test]
fn a_pass_through_is_a_tunnel_and_a_hit_or_respawn_is_not() {
    assert_eq!(rally("", &[50, 70, 90, 110]), [vec![], vec![2]]);
    assert_eq!(
        rally("previous = 'ball'", &[50, 70, 90, 110]),
        [vec![], vec![3]]
    );
    assert_eq!(rally("", &[60, 80, 100]), [vec![1], vec![]]);
    assert_eq!(rally("", &[10, 140, 10]), [[0; 0], []]);
    assert_eq!(rally("edges_count = false", &[60, 73, 60]), [[0; 0], []]);
}

#[test]
fn a_tunnel_has_the_swept_paths_of_both() {
    let mut rig = court("");
    rig.solid(1, (70, 40));
    rig.show();
    rig.solid(0, (68, 42));
    rig.solid(1, (82, 40));
    let tunnel = rig.show().tunnels[0];
    let ends = [tunnel.a, tunnel.b].map(|sweep| (sweep.entity, sweep.from.x1, sweep.to.x1));
    assert_eq!(ends, [(1, 70, 82), (0, 80, 68)]);
}

#[test]
fn recent_contacts_list_each_run_once_and_forget_what_is_rewound() {
    let mut rig = court("");
    let mut recent = RecentContacts::default();
    let mut scenes = Vec::new();
    let mut onsets = Vec::new();
    for (frame, x) in (0..).zip([60, 75, 76, 70, 95]) {
        rig.solid(1, (x, 40));
        scenes.push(rig.show().clone());
        onsets.push(recent.observe(frame, rig.tracker.scene()));
    }
    let began: Vec<_> = onsets
        .iter()
        .map(|onset| (onset.hit, onset.tunnel))
        .collect();
    assert_eq!(
        began,
        [
            (false, false),
            (true, false),
            (false, false),
            (false, false),
            (false, true)
        ]
    );
    let runs = |recent: &RecentContacts| -> Vec<_> {
        recent
            .iter()
            .map(|event| (event.frame, event.last_frame, event.tunnel))
            .collect()
    };
    assert_eq!(runs(&recent), [(4, 4, true), (1, 2, false)]);

    assert_eq!(recent.observe(1, &scenes[1]), Onsets::default());
    assert_eq!(runs(&recent), [(1, 1, false)]);
}

#[test]
fn the_largest_heap_of_entities_has_every_contact_and_tunnel_counted_once() {
    let mut rig = Rig::new(
        "shapes.cell = { x = [0, 7], y = [0, 7] }
         entity = [{ name = 'wall', count = 256, offset = [80, 0], boxes = 'cell' },
                   { name = 'shot', count = 256, stride = 0, x = 0xC100, boxes = 'cell' }]",
    );
    let (mut recent, mut audit) = (RecentContacts::default(), Audit::default());
    let onsets = [(0, 60), (1, 100)].map(|(frame, x)| {
        rig.set(0xC100, &[x]);
        rig.show();
        audit.observe(rig.tracker.scene(), &rig.machine);
        let onsets = recent.observe(frame, rig.tracker.scene());
        (onsets.hit, onsets.tunnel)
    });
    assert_eq!(onsets, [(true, false), (false, true)]);
    let totals = audit.report().totals;
    assert_eq!((totals.hits, totals.tunnels), (2 * 256 * 255, 256 * 256));
}

#[test]
fn the_log_line_is_the_scene_as_json() {
    let mut rig = court("");
    rig.solid(0, (-3, 100));
    rig.object(1, (2, 105), 0x21, FLIP_X);
    rig.show();
    let line = rig.log_line();
    assert!(line.ends_with("}\n") && line.lines().count() == 1);
    let expected = json!({
        "frame": 7, "profile": "test",
        "objects": [{"slot": 0, "x": -3, "y": 100, "tile": 32, "flags": 0},
                    {"slot": 1, "x": 2, "y": 105, "tile": 33, "flags": 32}],
        "boxes": [{"entity": "bat", "x1": -3, "y1": 100, "x2": 4, "y2": 107},
                  {"entity": "ball", "x1": 2, "y1": 105, "x2": 9, "y2": 112}],
        "contacts": [{"a": "ball", "b": "bat", "box": true, "pixel": true, "hit": true, "game": null}],
        "tunnels": [],
        "entities": [
            {"name": "bat", "slots": [0], "x": -3, "y": 100, "dx": 0, "dy": 0, "source": "profile"},
            {"name": "ball", "slots": [1], "x": 2, "y": 105, "dx": 0, "dy": 0, "source": "profile"}],
        "zones": [], "touches": [], "wall_tunnels": [], "rebounds": [],
    });
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&line).unwrap(),
        expected
    );

    let empty = r#"{"frame":7,"profile":null,"objects":[],"boxes":[],"contacts":[],"tunnels":[],"entities":[],"zones":[],"touches":[],"wall_tunnels":[],"rebounds":[]}"#;
    assert_eq!(Rig::without_profile().log_line().trim_end(), empty);
}
