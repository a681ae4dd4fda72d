//! The level, in programs of ours that have no engine.

use bus::Buttons;
use hitbox::{Point, Tracker, ZoneKind};
use not_run::Trial;
use serde::Deserialize;

use crate::forms::program_case;
use crate::support::{Game, mash};

const FRAMES: usize = 600;

/// Points on screen, by what they are to the player.
#[derive(Deserialize)]
pub struct Points {
    pub solid: Vec<[i32; 2]>,
    pub free: Vec<[i32; 2]>,
    #[serde(default)]
    pub one_way: Vec<[i32; 2]>,
}

impl Points {
    pub fn assert_right(&self, tracker: &Tracker) {
        let expected = [
            (&self.solid, Some(ZoneKind::Solid)),
            (&self.one_way, Some(ZoneKind::OneWay)),
            (&self.free, None),
        ];
        for (points, kind) in expected {
            for &[x, y] in points {
                let mut zones = tracker.findings().zones.iter();
                let zone = zones.find(|zone| zone.rect.contains(Point::new(x, y)));
                assert_eq!(zone.map(|zone| zone.kind), kind, "at ({x}, {y})");
            }
        }
    }
}

pub fn cases() -> Vec<Trial> {
    vec![
        program_case("terrain::a_map_of_blocks", "blocks.c", a_map_of_blocks),
        program_case("terrain::constant_walls", "court.c", constant_walls),
    ]
}

fn mashed() -> [Buttons; FRAMES] {
    let mut buttons = [Buttons::NONE; FRAMES];
    mash(&mut buttons, 0, 1);
    buttons
}

fn a_map_of_blocks(game: Game) {
    let profile = game.profile(&mashed());
    let points = Points {
        solid: vec![[0, 0], [32, 64], [47, 79], [112, 80], [80, 112]],
        free: vec![[16, 16], [48, 64], [111, 80], [20, 100], [135, 70]],
        one_way: vec![[64, 32], [95, 47]],
    };
    let mut frames_left = 60;
    game.watch(&profile, &mashed()[..frames_left], |tracker| {
        frames_left -= 1;
        if frames_left == 0 {
            points.assert_right(tracker);
        }
    });
}

fn constant_walls(game: Game) {
    let profile = game.profile(&mashed());
    // The program's numbers, less the 8 and 16 by which OAM is off the screen.
    for limit in [
        "limit = { max_x = 132, min_x = 16, max_y = 114, min_y = 24 }",
        "limit = { max_y = 120, min_y = 8 }",
        "limit = { max_x = 136, min_x = 8 }\ngap = { y = [54, 74] }",
    ] {
        assert!(profile.text().contains(limit), "{}", profile.text());
    }
}
