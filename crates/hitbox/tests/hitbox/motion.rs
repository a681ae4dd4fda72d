//! Trails, and what a hit did to the moves of the two.

use hitbox::{Point, RecentContacts};
use serde_json::{Value, json};

use crate::rig::Rig;

fn court(pair: &str) -> Rig {
    Rig::new(&format!(
        "entity = [{{ name = 'bat', slots = 0, boxes = {{ x = [0, 7], y = [0, 7] }} }},
                   {{ name = 'ball', slots = 1, boxes = {{ x = [0, 7], y = [0, 7] }} }}]
         [[pair]]\na = 'bat'\nb = 'ball'\n{pair}"
    ))
}

/// Plays these x of the bat and the ball, with a state loaded at each picture. Gives the rebounds.
fn play(rig: &mut Rig, places: &[(i32, i32)]) -> Vec<Value> {
    let rebounds = |&(bat, ball): &(i32, i32)| {
        rig.solid(0, (bat, 50));
        rig.solid(1, (ball, 50));
        rig.show();
        let (history, findings) = (rig.tracker.save(), rig.tracker.findings().clone());
        rig.tracker.restore(&history, &rig.machine);
        assert_eq!(rig.tracker.findings(), &findings);
        serde_json::from_str::<Value>(&rig.log_line()).unwrap()["rebounds"].take()
    };
    places.iter().map(rebounds).collect()
}

fn rebound(entity: &str, frame: u64, before: i32, after: i32) -> Value {
    json!({"entity": entity, "a": "bat", "b": "ball", "frame": frame, "before": [before, 0], "after": [after, 0]})
}

#[test]
fn each_rebound_is_listed_once_when_the_move_after_it_shows() {
    let mut rig = court("");
    let lines = play(
        &mut rig,
        &[(10, 24), (13, 22), (16, 20), (17, 24), (18, 28)],
    );
    let frame = rig.machine.frame_number() - 2;
    let both = json!([rebound("bat", frame, 3, 1), rebound("ball", frame, -2, 4)]);
    assert_eq!(lines, [json!([]), json!([]), json!([]), both, json!([])]);
}

#[test]
fn one_that_is_tested_before_it_moves_shows_its_rebound_at_once() {
    let mut rig = court("previous = 'ball'");
    let lines = play(&mut rig, &[(10, 23), (13, 22), (16, 28), (17, 34)]);
    let frame = rig.machine.frame_number() - 1;
    assert_eq!(
        lines[2..],
        [
            json!([rebound("ball", frame, -1, 6)]),
            json!([rebound("bat", frame, 3, 1)])
        ]
    );
}

#[test]
fn a_trail_is_the_last_second_and_ends_at_a_respawn() {
    let mut rig = court("");
    play(&mut rig, &Vec::from_iter((0..100).map(|x| (x, 150))));
    let moves: Vec<_> = rig.tracker.findings().moves_of(0).collect();
    assert_eq!(
        moves,
        Vec::from_iter((0..60).map(|age| (age, Point::new(1, 0))))
    );
    play(&mut rig, &[(0, 150), (2, 150)]);
    assert_eq!(
        Vec::from_iter(rig.tracker.findings().moves_of(0)),
        [(0, Point::new(2, 0))]
    );
}

#[test]
fn a_listed_hit_keeps_its_impact_and_the_moves_around_it() {
    let (mut rig, mut recent) = (court(""), RecentContacts::default());
    for frame in 0..140 {
        play(&mut rig, &[(10, 17 + (frame - 50_i32).abs())]);
        recent.observe_with(frame as u64, rig.tracker.scene(), rig.tracker.findings());
    }
    let record = recent.records().next().unwrap();
    let ball = record.impact.unwrap().parties[1];
    assert_eq!((ball.before.x, ball.after.unwrap().x), (-1, 1));
    assert_eq!(ball.to_string(), "ball -1,0 » 1,0");
    let mut unfinished = ball;
    unfinished.after = None;
    assert_eq!(unfinished.to_string(), "ball -1,0 » ...");
    let expected = (20..=80).map(|frame| (frame, Point::new(if frame > 50 { 1 } else { -1 }, 0)));
    assert_eq!(record.moves[1], Vec::from_iter(expected));
}
