//! Games from the Homebrew Hub, against the model-labelled regions and terrain in `hub/truth.json`.

use std::path::{Path, PathBuf};

use hitbox::{Rect, Tracker};
use not_run::Trial;
use serde::Deserialize;

use crate::support::{Game, offsets, region, script};
use crate::terrain::Points;

#[derive(Deserialize)]
struct Truth {
    slug: String,
    rom: String,
    input: String,
    play_frames: usize,
    frame: usize,
    pairs: Vec<Pair>,
    terrain: Option<Points>,
}

#[derive(Deserialize)]
struct Pair {
    a: String,
    b: String,
    a_slot: u8,
    b_slot: u8,
    region: Vec<Moves>,
}

#[derive(Deserialize)]
struct Moves {
    dx: [i32; 2],
    dy: [i32; 2],
}

fn fixture(name: &str) -> String {
    let folder: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/learn/hub");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

pub fn cases() -> Vec<Trial> {
    let truths: Vec<Truth> = serde_json::from_str(&fixture("truth.json")).unwrap();
    let case = |truth: Truth| {
        let path = truth.rom.clone();
        not_run::case(
            format!("hub::{}", truth.slug),
            move || suites::game(&path),
            move |rom| judge(&Game::new(rom), &truth),
        )
    };
    truths.into_iter().map(case).collect()
}

fn judge(game: &Game, truth: &Truth) {
    let buttons = script(&fixture(&truth.input), truth.play_frames);
    let profile = game.profile(&buttons);
    let mut frames_left = truth.frame;
    let at_the_end = |tracker: &Tracker| {
        frames_left -= 1;
        if let Some(points) = truth.terrain.as_ref().filter(|_| frames_left == 0) {
            points.assert_right(tracker);
        }
        let regions = truth
            .pairs
            .iter()
            .map(|pair| region(tracker, [pair.a_slot, pair.b_slot]));
        Vec::from_iter(regions.take_while(|_| frames_left == 0))
    };
    let regions = game
        .watch(&profile, &buttons[..truth.frame], at_the_end)
        .concat();
    assert_eq!(regions.len(), truth.pairs.len());
    for (pair, region) in truth.pairs.iter().zip(regions) {
        let rects = pair
            .region
            .iter()
            .map(|moves| Rect::new(moves.dx[0], moves.dy[0], moves.dx[1], moves.dy[1]));
        assert!(
            region == Some(offsets(rects)),
            "{} and {}:\n{}",
            pair.a,
            pair.b,
            profile.text()
        );
    }
}
