//! Model-labelled regions and terrain of games from the Homebrew Hub.

use std::path::Path;

use hitbox::{Profile, Rect, Tracker};
use serde::Deserialize;

use crate::support::{Game, Offsets, offsets, region, script};
use crate::terrain::Points;

#[derive(Deserialize)]
pub struct Truth {
    pub slug: String,
    pub rom: String,
    pub pairs: Vec<Pair>,
    pub terrain: Option<Points>,
    input: String,
    play_frames: usize,
    frame: usize,
}

#[derive(Deserialize)]
pub struct Pair {
    pub a: String,
    pub b: String,
    a_slot: u8,
    b_slot: u8,
    region: Vec<Moves>,
}

#[derive(Deserialize)]
struct Moves {
    dx: [i32; 2],
    dy: [i32; 2],
}

impl Truth {
    /// Those of one of the folders beside this file.
    pub fn all_in(folder: &str) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/learn")
            .join(folder);
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
        let mut all: Vec<Self> = serde_json::from_str(&read("truth.json")).unwrap();
        for truth in &mut all {
            truth.input = read(&truth.input);
        }
        all
    }

    /// What is learned from the play, and its tracker at the labelled picture.
    pub fn learn(&self, game: &Game) -> Option<(Profile, Tracker)> {
        let buttons = script(&self.input, self.play_frames.max(self.frame));
        let profile = game.learn(&buttons[..self.play_frames]).profile?;
        let tracker = game.after(&profile, &buttons[..self.frame]);
        Some((profile, tracker))
    }
}

impl Pair {
    pub fn labelled(&self) -> Offsets {
        let rect = |it: &Moves| Rect::new(it.dx[0], it.dy[0], it.dx[1], it.dy[1]);
        offsets(self.region.iter().map(rect))
    }

    pub fn learned(&self, tracker: &Tracker) -> Option<Offsets> {
        tracker
            .profile()
            .and(region(tracker, [self.a_slot, self.b_slot]))
    }
}
