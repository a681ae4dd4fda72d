//! Rules that belong to a pair, and the moves at which a rule counts a hit.

use fastrand::Rng;
use hitbox::Point;
use serde_json::json;

use crate::rig::{FLIP_X, Rig, SOLID, verdicts};

fn duel(pair: &str) -> Rig {
    Rig::new(&format!(
        "entity = [
           {{ name = 'ball', slots = 1, boxes = {{ x = [0, 3], y = [0, 3] }} }},
           {{ name = 'bat', slots = 0, mirror.width = 8, boxes = {{ x = [0, 5], y = [0, 7] }},
              pose = {{ name = 'low', tiles = 0x21, boxes = {{ x = [0, 7], y = [6, 7] }} }} }}]
         [[pair]]\na = 'bat'\nb = 'ball'\n{pair}"
    ))
}

#[test]
fn reach_has_the_reports_shape_and_the_near_miss() {
    let mut rig = duel("test = ['01:4A10', 0x300]");
    rig.solid(0, (50, 50));
    rig.solid(1, (58, 45));
    rig.show();
    let expected = json!([{
        "a": "bat", "b": "ball", "a_slots": [0], "b_slots": [1],
        "moves": [{"dx": [-11, -3], "dy": [2, 12]}], "miss": [-3, 2], "source": "profile",
    }]);
    assert_eq!(json!(rig.tracker.reach()), expected);
    let tests = rig.tracker.tests_of(1, 0);
    assert_eq!(
        tests.iter().map(|it| it.to_string()).collect::<Vec<_>>(),
        ["01:4A10", "0300"]
    );
    assert_eq!(rig.tracker.reach_between(0, 2), None);
}

#[test]
fn a_miss_is_measured_from_where_the_game_tested() {
    let mut rig = duel("previous = 'ball'");
    rig.solid(0, (50, 50));
    rig.solid(1, (58, 50));
    rig.show();
    rig.solid(1, (70, 50));
    rig.show();
    let reach = &rig.tracker.reach()[0];
    assert_eq!(
        (reach.miss, reach.moves[0].x2),
        (Some(Point::new(-3, 0)), -15)
    );
}

#[test]
fn every_move_in_reach_is_a_hit_and_no_other() {
    for pair in [
        "",
        "edges_count = false",
        "within = 2",
        "a_boxes = { x = [10, 14], y = [-9, 0] }\nb_boxes = { x = [1, 1], y = [1, 1] }",
        "region = [{ x = [-14, 2], y = [-14, 1] }, { x = [2, 14], y = [3, 14] }]",
        "a_pose = 'low'\nregion = { x = [9, 14], y = [-9, 9] }\n[[pair]]\na = 'bat'\nb = 'ball'",
    ] {
        let (mut rig, mut rng, mut hits) = (duel(pair), Rng::with_seed(1), 0);
        for _ in 0..300 {
            rig.object(0, (50, 50), SOLID + rng.u8(..2), FLIP_X * rng.u8(..2));
            rig.solid(1, (100, 20));
            rig.show();
            let moves = rig.tracker.reach().remove(0).moves;
            let to = Point::new(rng.i32(35..66), rng.i32(35..66));
            rig.solid(1, (to.x, to.y));
            let hit = verdicts(rig.show(), "bat", "ball")[2];
            assert_eq!(
                moves.iter().any(|it| it.contains(to - Point::new(100, 20))),
                hit,
                "{pair}"
            );
            hits += usize::from(hit);
        }
        assert!(hits > 2, "{pair}");
    }
}

#[test]
fn a_region_or_a_pairs_boxes_hit_where_the_entities_own_do_not() {
    for pair in [
        "region = { x = [30, 30], y = [0, 0] }",
        "a_boxes = { x = [33, 33], y = [3, 3] }",
    ] {
        let mut rig = duel(pair);
        rig.solid(0, (50, 50));
        rig.solid(1, (80, 50));
        assert_eq!(
            verdicts(rig.show(), "bat", "ball"),
            [false, false, true],
            "{pair}"
        );
        rig.solid(1, (50, 50));
        assert_eq!(
            verdicts(rig.show(), "bat", "ball"),
            [true, true, false],
            "{pair}"
        );
    }
}

#[test]
fn a_pair_may_need_a_bit_in_common() {
    let mut rig = Rig::new(
        "[[entity]]\nname = 'a'\ncount = 3\nstride = 2\nbase = 0xC100\nx = 0
         [[pair]]\na = 'a'\nb = 'a'\nshares = { a = '+0', b = '+1' }",
    );
    rig.set(0xC100, &[0, 1, 0, 2, 6, 4]);
    rig.show();
    let pairs: Vec<_> = rig.tracker.reach().iter().map(|it| it.entities).collect();
    assert_eq!(pairs, [[2, 1]]);
}
