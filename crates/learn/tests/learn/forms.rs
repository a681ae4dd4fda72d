//! A small program for each form that a collision test takes. Each is learned from its first
//! frames, and judged on those that follow.

use std::path::{Path, PathBuf};
use std::process::Command;

use bus::Buttons;
use hitbox::{Rect, Symbols, Tracker};
use not_run::{Missing, Trial};

use crate::support::{Game, Offsets, offsets, region};

const LEARNED_FRAMES: usize = 400;
const JUDGED_FRAMES: usize = 300;
/// Where a region that is open on one side ends.
const HORIZON: i32 = 168;

/// The tiles of two objects, and the region of the second against the first.
type Truth = ([u8; 2], Offsets);

/// Programs in which the thing with tile 4 hits the one with tile 2 at these x and y.
const RECTANGLES: [(&str, [i32; 2], [i32; 2]); 21] = [
    ("ahead.c", [-11, 12], [-5, 6]),
    ("beside.c", [-12, 9], [-7, 5]),
    ("camera.c", [-11, 11], [-6, 6]),
    ("ceiling.c", [-12, 11], [-HORIZON, 5]),
    ("clamped.c", [-11, 12], [-5, 13]),
    ("dealt.c", [-5, 12], [-5, 6]),
    ("floating.c", [-11, 12], [-5, 6]),
    ("followed.c", [-11, 12], [-5, 6]),
    ("halves.c", [-13, 12], [-5, 14]),
    ("height.c", [-11, 12], [-5, 6]),
    ("inline.c", [-9, 10], [-3, 7]),
    ("margin.c", [-1, 4], [-5, 6]),
    ("open.c", [-11, 13], [-7, HORIZON]),
    ("parts.c", [-13, 14], [-7, 4]),
    ("riding.c", [-11, 12], [-5, 6]),
    ("rows.c", [-13, 30], [-15, 4]),
    ("runner.c", [-12, 11], [-HORIZON, 5]),
    ("serve.c", [-11, 13], [-7, 6]),
    ("stopped.c", [-11, 12], [-5, 6]),
    ("twins.c", [-9, 11], [-4, 5]),
    ("wrapping.c", [2, 10], [-5, -1]),
];

pub fn cases() -> Vec<Trial> {
    let rect = |[x1, x2]: [i32; 2], [y1, y2]: [i32; 2]| Rect::new(x1, y1, x2, y2);
    let truth = |tiles, x, y| (tiles, offsets([rect(x, y)]));
    let diamond = (0..=3).map(|x| rect([-x, x], [x - 3, 3 - x]));
    let tilted = [rect([-15, 7], [-7, 3]), rect([-7, 15], [-3, 7])];
    let others: [(&str, Vec<Truth>); _] = [
        ("clipped.c", vec![truth([2, 5], [-3, 20], [-5, 6])]),
        ("distance.c", vec![([2, 4], offsets(diamond))]),
        ("edges.s", vec![truth([0, 0], [-3, 3], [-3, 3])]),
        ("gated.c", vec![truth([8, 4], [-12, 11], [-HORIZON, 5])]),
        (
            "pool.c",
            vec![
                truth([2, 8], [-15, 11], [-7, 6]),
                truth([2, 16], [-9, 11], [-4, 6]),
            ],
        ),
        (
            "poses.c",
            vec![truth([2, 4], [-15, 15], [-4, 5]), ([8, 4], offsets(tilted))],
        ),
        (
            "spaced.c",
            vec![
                truth([2, 4], [-11, 12], [-5, 14]),
                truth([7, 4], [-19, 4], [-13, 6]),
            ],
        ),
    ];
    let rectangles = RECTANGLES.map(|(source, x, y)| (source, vec![truth([2, 4], x, y)]));
    let form = |(source, truths): (&'static str, Vec<Truth>)| {
        case(source, source, move |game| judge(&game, &truths))
    };
    let mut cases = Vec::from_iter(rectangles.into_iter().chain(others).map(form));
    cases.push(case(
        "a_bob_is_no_part_of_a_box",
        "bobbing.c",
        a_bob_is_no_part_of_a_box,
    ));
    cases.push(case(
        "a_size_in_ram_is_a_pose",
        "paddle.s",
        a_size_in_ram_is_a_pose,
    ));
    cases.push(case(
        "each_side_may_have_a_cue",
        "sizes.c",
        each_side_may_have_a_cue,
    ));
    cases.push(case(
        "a_test_before_a_move_is_marked",
        "poses.c",
        a_test_before_a_move_is_marked,
    ));
    cases.push(case(
        "symbols_give_the_names",
        "pool.c",
        symbols_give_the_names,
    ));
    cases.push(case(
        "alike_things_are_one_array",
        "flock.c",
        alike_things_are_one_array,
    ));
    cases
}

fn alike_things_are_one_array(game: Game) {
    let profile = game.profile(&idle(LEARNED_FRAMES));
    let text = profile.text();
    assert!(
        text.contains("count = 3\nstride = 3\nslots = \"2-7\""),
        "{text}"
    );
    let regions = |tracker: &Tracker| [2, 4, 6].map(|slot| region(tracker, [0, slot]));
    let truths = [-5, -13, -5].map(|left| Some(offsets([Rect::new(left, -5, 12, 6)])));
    assert_eq!(
        game.watch(&profile, &idle(30), regions)[29],
        truths,
        "{text}"
    );
}

fn idle(frames: usize) -> Vec<Buttons> {
    vec![Buttons::default(); frames]
}

fn judge(game: &Game, truths: &[Truth]) {
    let game = Game {
        symbols: Symbols::default(),
        ..game.clone()
    };
    let profile = game.profile(&idle(LEARNED_FRAMES));
    for (tiles, truth) in truths {
        let regions = |tracker: &Tracker| {
            let showing = |tile: u8| {
                tracker
                    .scene()
                    .objects
                    .iter()
                    .filter(move |drawn| drawn.object.tile == tile && drawn.object.x < 160)
            };
            let pairs = showing(tiles[0])
                .take(1)
                .flat_map(|a| showing(tiles[1]).map(|b| [a.slot, b.slot]));
            Vec::from_iter(
                pairs
                    .filter(|[a, b]| a != b)
                    .map(|slots| region(tracker, slots)),
            )
        };
        let seen = game.watch(&profile, &idle(LEARNED_FRAMES + JUDGED_FRAMES), regions)
            [LEARNED_FRAMES..]
            .concat();
        let right = seen
            .iter()
            .filter(|region| region.as_ref() == Some(truth))
            .count();
        assert!(
            right > 50 && right == seen.len(),
            "tiles {tiles:?}: {right} of {}\n{}",
            seen.len(),
            profile.text()
        );
    }
}

fn a_size_in_ram_is_a_pose(game: Game) {
    let profile = game.profile(&idle(1200));
    let regions = game.watch(&profile, &idle(256), |tracker| region(tracker, [0, 2]));
    for (frame, right) in [(160, 8), (224, 16)] {
        assert_eq!(
            regions[frame],
            Some(offsets([Rect::new(-3, -4, right, 4)])),
            "{}",
            profile.text()
        );
    }
}

fn a_bob_is_no_part_of_a_box(game: Game) {
    let profile = game.profile(&idle(LEARNED_FRAMES));
    let seen = game.watch(&profile, &idle(60), |tracker| {
        let boat = tracker.scene().objects.first();
        (
            boat.map(|it| i32::from(it.object.y)),
            region(tracker, [0, 2]),
        )
    });
    for (y, region) in &seen[20..] {
        let bob = y.unwrap() - 120;
        let truth = offsets([Rect::new(-11, -5 - bob, 12, 6 - bob)]);
        assert_eq!(region.as_ref(), Some(&truth), "{}", profile.text());
    }
}

fn each_side_may_have_a_cue(game: Game) {
    let profile = game.profile(&idle(1200));
    let regions = game.watch(&profile, &idle(256), |tracker| region(tracker, [0, 2]));
    for (frame, left, right) in [(150, -5, 7), (182, -5, 11), (214, -13, 7), (246, -13, 11)] {
        let truth = offsets([Rect::new(left, -5, right, 6)]);
        assert_eq!(regions[frame], Some(truth), "{}", profile.text());
    }
}

fn a_test_before_a_move_is_marked(game: Game) {
    let profile = game.profile(&idle(LEARNED_FRAMES));
    let has_ghost = |tracker: &Tracker| {
        let scene = tracker.scene();
        let ghosts =
            (0..scene.entities.len()).filter(|&index| scene.entities[index].ghost.is_some());
        Vec::from_iter(ghosts.filter_map(|index| scene.slots_of(index).next()))
    };
    assert_eq!(game.watch(&profile, &idle(30), has_ghost)[29], [2]);
}

fn symbols_give_the_names(game: Game) {
    let profile = game.profile(&idle(LEARNED_FRAMES));
    for line in [
        "name = \"hero\"",
        "name = \"foes\"",
        "x = \"_foes+1\"",
        "count = 4\nstride = 6",
        "test = \"_",
    ] {
        assert!(
            profile.text().contains(line),
            "no {line} in\n{}",
            profile.text()
        );
    }
    assert_eq!(profile.unresolved(&Symbols::default()).len(), 0);
}

fn case(name: &str, source: &'static str, test: impl FnOnce(Game) + Send + 'static) -> Trial {
    program_case(&format!("forms::{name}"), source, test)
}

/// A case that is given one of `programs`, built.
pub fn program_case(
    name: &str,
    source: &'static str,
    test: impl FnOnce(Game) + Send + 'static,
) -> Trial {
    let tools = || -> Result<PathBuf, Missing> { not_run::program("sdcc", "sdcc") };
    not_run::case(name, tools, move |_| test(build(source)))
}

fn build(source: &str) -> Game {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/learn/programs");
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str, source: Option<&str>| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .args(source.map(|name| programs.join(name)));
        let output = command.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    };
    run("sdasgb -o start.rel", Some("start.s"));
    let compiler = if source.ends_with(".c") {
        "sdcc -msm83 -c -o game.rel"
    } else {
        "sdasgb -o game.rel"
    };
    run(compiler, Some(source));
    run(
        "sdldgb -n -m -j -i -b _CODE=0x0200 -b _DATA=0xC100 game.ihx start.rel game.rel",
        None,
    );
    run("makebin -Z game.ihx game.gb", None);
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    Game {
        symbols: Symbols::parse(&read("game.noi")).unwrap(),
        ..Game::new(read("game.gb"))
    }
}
