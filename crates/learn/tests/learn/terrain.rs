//! The level, in programs of ours that have no engine.

use bus::Buttons;
use hitbox::{Point, Profile, Tracker, ZoneKind};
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

    fn assert_right_after(&self, game: &Game, profile: &Profile, buttons: &[Buttons]) {
        let mut frames_left = buttons.len();
        game.watch(profile, buttons, |tracker| {
            frames_left -= 1;
            if frames_left == 0 {
                self.assert_right(tracker);
            }
        });
    }
}

pub fn cases() -> Vec<Trial> {
    vec![
        program_case("terrain::a_map_of_blocks", "blocks.c", a_map_of_blocks),
        program_case("terrain::rare_walls", "scenery.c", rare_walls),
        program_case("terrain::a_long_level", "journey.c", a_long_level),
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
    points.assert_right_after(&game, &profile, &mashed()[..60]);
}

fn rare_walls(game: Game) {
    let points = Points {
        solid: vec![[128, 16], [159, 23]],
        free: vec![[127, 16], [80, 119], [80, 128]],
        one_way: vec![[0, 120], [159, 127]],
    };
    points.assert_right_after(&game, &game.profile(&mashed()), &mashed()[..60]);
}

fn a_long_level(game: Game) {
    let buttons = [Buttons::RIGHT; 800];
    let profile = game.profile(&buttons);
    let zones = game.watch(&profile, &buttons[..50], |it| it.findings().zones.len());
    assert_eq!(zones[30..], [0; 20], "on the title\n{}", profile.text());
    // The player has come to the far wall, so column 74 is at the left edge.
    let points = Points {
        solid: vec![[88, 60], [95, 60], [8, 8], [40, 8], [20, 128]],
        free: vec![[87, 60], [96, 60], [24, 8], [56, 8], [20, 127]],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &profile, &buttons);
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
