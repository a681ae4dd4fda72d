//! Pocket League's profiles against two recorded matches, replayed through the real PPU.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use hitbox::{Findings, Profile, Scene, ZoneKind};

use crate::rig::{OAM_COPY, Rig, boxes, verdicts};

const CARS: [&str; 2] = ["player", "cpu"];
/// The game's boxes as x1, x2, y1 and y2, for poses 0 to 3 and again for 4 to 7.
const CAR_BOXES: [&[[i32; 4]]; 4] = [
    &[[0, 15, 6, 10]],
    &[[2, 8, 1, 7], [5, 11, 4, 11], [8, 13, 10, 14]],
    &[[6, 10, 0, 15]],
    &[[8, 14, 2, 6], [4, 11, 4, 11], [1, 6, 10, 13]],
];

struct Tick {
    /// The first frame that shows all of it.
    frame: usize,
    /// The x, y and rotation of each car.
    cars: [[i32; 3]; 2],
    tested_ball: [i32; 2],
    hits: [bool; 2],
    drawn_ball: [i32; 2],
}

struct Match {
    ticks: Vec<Tick>,
    /// By frame.
    scenes: Vec<Scene>,
    findings: Vec<Findings>,
}

static MATCHES: LazyLock<[Match; 2]> =
    LazyLock::new(|| ["0.1.2", "46c291c"].map(|name| replay(name, "pocket-league")));

fn rows(file: &str) -> Vec<Vec<String>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pocket-league");
    let text = std::fs::read_to_string(format!("{folder}/{file}")).unwrap();
    text.lines()
        .skip(1)
        .map(|line| line.split(',').map(str::to_owned).collect())
        .collect()
}

fn rig(name: &str) -> Rig {
    let built_in = assets::PROFILES
        .iter()
        .find(|profile| profile.name == name)
        .unwrap();
    Rig::build(vec![Profile::parse(built_in.text.as_bytes()).unwrap()], &[])
}

/// Loads stand-in tiles with the checksum of the game's own.
fn load_car_tiles(rig: &mut Rig) {
    const TAIL: [u8; 4] = [0x6C, 0x26, 0xC0, 0xC2];
    let tiles = [&[0xFF; 380][..], &TAIL].concat();
    rig.set(0x8000, &tiles);
}

/// A console to which the built-in profile of this name applies.
pub fn pocket_league_rig(profile: &str) -> Rig {
    let mut rig = rig(profile);
    load_car_tiles(&mut rig);
    rig
}

fn replay(name: &str, profile: &str) -> Match {
    let ticks = rows(&format!("{name}.ticks.csv")).into_iter().map(|row| {
        let n: Vec<i32> = row.iter().map(|cell| cell.parse().unwrap()).collect();
        Tick {
            frame: n[0] as usize,
            cars: [[n[1], n[2], n[3]], [n[4], n[5], n[6]]],
            tested_ball: [n[7], n[8]],
            hits: [n[9] != 0, n[10] != 0],
            drawn_ball: [n[11], n[12]],
        }
    });
    let ticks: Vec<Tick> = ticks.collect();
    let changes = rows(&format!("{name}.oam.csv")).into_iter().map(|row| {
        let byte = |at| u8::from_str_radix(&row[1][at..at + 2], 16).unwrap();
        (
            row[0].parse().unwrap(),
            (0..row[1].len()).step_by(2).map(byte).collect(),
        )
    });
    let changes: BTreeMap<usize, Vec<u8>> = changes.collect();

    let mut rig = pocket_league_rig(profile);
    let scenes = (0..=ticks.last().unwrap().frame).map(|frame| {
        if let Some(oam) = changes.get(&frame) {
            rig.set(OAM_COPY, oam);
        }
        let shown = (rig.show().clone(), rig.tracker.findings().clone());
        // A scene that was kept from the last picture equals one that is worked out anew.
        rig.tracker.restore(&rig.tracker.save(), &rig.machine);
        assert_eq!(
            (rig.tracker.scene(), rig.tracker.findings()),
            (&shown.0, &shown.1)
        );
        shown
    });
    let (scenes, findings) = scenes.unzip();
    Match {
        scenes,
        findings,
        ticks,
    }
}

fn on_screen([x, y]: [i32; 2], offsets: &[[i32; 4]]) -> Vec<[i32; 4]> {
    let (x, y) = (x - 8, y - 16);
    offsets
        .iter()
        .map(|[x1, x2, y1, y2]| [x + x1, y + y1, x + x2, y + y2])
        .collect()
}

fn every_tick() -> impl Iterator<Item = (&'static Tick, &'static Scene)> {
    MATCHES.iter().flat_map(|game| {
        game.ticks
            .iter()
            .map(|tick| (tick, &game.scenes[tick.frame]))
    })
}

fn wrong_hits(tick: &Tick, scene: &Scene) -> usize {
    CARS.iter()
        .zip(tick.hits)
        .filter(|&(car, hit)| verdicts(scene, car, "ball")[2] != hit)
        .count()
}

#[test]
fn the_profile_applies_only_while_the_car_tiles_are_loaded() {
    let mut rig = rig("pocket-league");
    assert_eq!(rig.show().profile, None);
    load_car_tiles(&mut rig);
    assert_eq!(rig.show().profile.as_deref(), Some("pocket-league"));
    rig.draw_tile(0, [1; 8]);
    assert_eq!(rig.show().profile, None);
}

#[test]
fn every_tick_has_the_boxes_of_the_games_own_positions_and_rotations() {
    let mut poses_seen = [false; 8];
    for (tick, scene) in every_tick() {
        for (car, [x, y, rotation]) in CARS.iter().zip(tick.cars) {
            let pose = rotation as usize / 32;
            poses_seen[pose] = true;
            let expected = on_screen([x, y], CAR_BOXES[pose % 4]);
            assert_eq!(boxes(scene, car), expected, "{car} in frame {}", tick.frame);
        }
        let expected = on_screen(tick.drawn_ball, &[[0, 15, 0, 15]]);
        assert_eq!(boxes(scene, "ball"), expected, "frame {}", tick.frame);
    }
    assert_eq!(poses_seen, [true; 8]);
}

#[test]
fn hit_is_wrong_in_a_few_tests_where_overlap_is_wrong_in_hundreds() {
    let tests = 2 * every_tick().count();
    let wrong: usize = every_tick()
        .map(|(tick, scene)| wrong_hits(tick, scene))
        .sum();
    let wrong_overlaps = every_tick().flat_map(|(tick, scene)| {
        CARS.iter()
            .zip(tick.hits)
            .filter(|&(car, hit)| verdicts(scene, car, "ball")[0] != hit)
    });
    println!("hit is wrong in {wrong} of {tests} tests");
    assert_eq!((tests, wrong_overlaps.count()), (6162, 352));
    assert!(wrong <= 6, "{wrong}");
}

#[test]
fn half_updated_frames_keep_the_verdict_of_the_last_whole_tick() {
    /// A longer gap is the pause after a goal, in which the game tests nothing.
    const LONGEST_TICK: usize = 4;

    let (mut tests, mut wrong) = (0, 0);
    for game in &*MATCHES {
        for [tick, next] in game.ticks.array_windows() {
            for scene in game.scenes[tick.frame..next.frame]
                .iter()
                .take(LONGEST_TICK)
            {
                tests += CARS.len();
                wrong += wrong_hits(tick, scene);
            }
        }
    }
    println!("hit is wrong in {wrong} of {tests} verdicts");
    assert!(wrong * 1000 <= tests, "{wrong} of {tests}");
}

#[test]
fn the_ghost_is_where_the_game_tested_the_ball() {
    let misplaced = every_tick().filter(|(tick, scene)| {
        let ball = scene.entity("ball").unwrap();
        let tested = ball.ghost.unwrap_or(ball.position);
        [tested.x + 8, tested.y + 16] != tick.tested_ball
    });
    let (misplaced, ticks) = (misplaced.count(), every_tick().count());
    println!("the ghost is misplaced in {misplaced} of {ticks} ticks");
    assert!(misplaced * 100 <= ticks, "{misplaced} of {ticks}");
}

#[test]
fn cars_pass_through_each_other() {
    let meetings: Vec<_> = every_tick()
        .filter_map(|(_, s)| s.contact("player", "cpu"))
        .collect();
    assert!(meetings.len() > 10);
    assert!(
        meetings
            .iter()
            .all(|contact| !contact.hit && !contact.collides)
    );
}

#[test]
fn the_first_releases_profile_has_its_rule() {
    let game = replay("46c291c", "pocket-league-0.0.1");
    let (mut hits, mut wrong) = (0, 0);
    for tick in &game.ticks {
        let [ball_x, ball_y] = tick.tested_ball;
        for (car, [x, y, _]) in CARS.iter().zip(tick.cars) {
            let hit = (x - ball_x).abs() <= 16 && (-5..=11).contains(&(y - ball_y));
            hits += usize::from(hit);
            wrong += usize::from(verdicts(&game.scenes[tick.frame], car, "ball")[2] != hit);
        }
    }
    assert!(
        hits > 100 && wrong * 200 <= 2 * game.ticks.len(),
        "{wrong} wrong, {hits} hits"
    );
}

#[test]
fn the_ball_enters_a_goal_in_the_tick_of_each_score_and_in_no_other() {
    for game in &*MATCHES {
        let scoring = game
            .ticks
            .iter()
            .filter_map(|tick| match tick.drawn_ball[0] {
                ..8 => Some((tick.frame, "left goal")),
                153..255 => Some((tick.frame, "right goal")),
                _ => None,
            });
        fn goal(findings: &Findings) -> Option<&str> {
            let mut touches = findings.touches.iter();
            touches
                .find(|it| it.kind == ZoneKind::Trigger)
                .map(|it| it.zone.as_str())
        }
        let entered =
            (1..)
                .zip(game.findings.array_windows())
                .filter_map(|(frame, [last, now])| {
                    Some((frame, goal(now).filter(|_| goal(last).is_none())?))
                });
        let (scoring, entered): (Vec<_>, Vec<_>) = (scoring.collect(), entered.collect());
        assert!(scoring.len() >= 3);
        assert_eq!(entered, scoring);
    }
}

#[test]
fn the_arenas_walls_are_where_the_balls_box_stops() {
    let game = &MATCHES[0];
    let zones = game.findings[game.ticks[9].frame].zones.iter();
    let rects: Vec<_> = zones
        .map(|it| [it.rect.x1, it.rect.y1, it.rect.x2, it.rect.y2])
        .collect();
    let walls = [
        [0, 0, 7, 37],
        [0, 82, 7, 143],
        [152, 0, 159, 37],
        [152, 82, 159, 143],
    ];
    let rest = [
        [0, 0, 159, 7],
        [0, 136, 159, 143],
        [-8, 38, -1, 81],
        [160, 38, 167, 81],
    ];
    assert_eq!(rects, [walls, rest].concat());
}
