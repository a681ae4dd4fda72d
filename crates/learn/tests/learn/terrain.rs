//! The level, in programs of ours that have no engine.

use bus::Buttons;
use hitbox::{Point, Profile, Rect, Tracker, ZoneKind};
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
        assert_eq!(self.wrong(tracker, |_| true), []);
    }

    /// Each point that is not what it should be, with what it is, by the zones whose kind `counts`.
    pub fn wrong(
        &self,
        tracker: &Tracker,
        counts: fn(ZoneKind) -> bool,
    ) -> Vec<(Point, Option<ZoneKind>)> {
        let expected = [
            (&self.solid, Some(ZoneKind::Solid)),
            (&self.one_way, Some(ZoneKind::OneWay)),
            (&self.free, None),
        ];
        let kind_at = |point| {
            let zones = tracker.findings().zones.iter();
            let mut kinds = zones.filter(|it| it.rect.contains(point)).map(|it| it.kind);
            kinds.find(|&kind| counts(kind))
        };
        let wrong = expected.into_iter().flat_map(|(points, kind)| {
            let found = points
                .iter()
                .map(|&[x, y]| (Point::new(x, y), kind_at(Point::new(x, y))));
            found.filter(move |it| it.1 != kind)
        });
        wrong.collect()
    }

    fn assert_right_after(&self, game: &Game, profile: &Profile, buttons: &[Buttons]) {
        self.assert_right(&game.after(profile, buttons));
    }
}

pub fn cases() -> Vec<Trial> {
    vec![
        program_case("terrain::a_map_of_blocks", "blocks.c", a_map_of_blocks),
        program_case("terrain::rare_walls", "scenery.c", rare_walls),
        program_case("terrain::a_long_level", "journey.c", a_long_level),
        program_case("terrain::a_map_of_bits", "bits.c", a_map_of_bits),
        program_case("terrain::unseen_walls", "attic.c", unseen_walls),
        program_case("terrain::kinds_of_tile", "dungeon.c", kinds_of_tile),
        program_case("terrain::a_door", "gate.c", a_door),
        program_case("terrain::a_brief_room", "cellar.c", a_brief_room),
        program_case("terrain::an_enemy_reads_too", "chase.c", an_enemy_reads_too),
        program_case(
            "terrain::drawn_from_the_map",
            "meadow.c",
            drawn_from_the_map,
        ),
        program_case(
            "terrain::the_background_is_the_map",
            "readback.c",
            the_background_is_the_map,
        ),
        program_case("terrain::at_a_banks_start", "vault.c", at_a_banks_start),
        program_case("terrain::misleading_tiles", "secret.c", misleading_tiles),
        program_case("terrain::constant_walls", "court.c", constant_walls),
    ]
}

fn mashed() -> [Buttons; FRAMES] {
    let mut buttons = [Buttons::NONE; FRAMES];
    mash(&mut buttons, 0, 1);
    buttons
}

fn assert_has(profile: &Profile, text: &str) {
    assert!(profile.text().contains(text), "{}", profile.text());
}

fn a_map_of_blocks(game: Game) {
    let profile = game.profile(&mashed());
    assert_has(&profile, "measured: the level is a map of 16x16 cells");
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

fn a_map_of_bits(game: Game) {
    let points = Points {
        solid: vec![
            [7, 70],
            [24, 16],
            [39, 31],
            [44, 52],
            [120, 88],
            [135, 103],
            [152, 70],
            [80, 136],
        ],
        free: vec![
            [8, 70],
            [23, 16],
            [40, 31],
            [44, 56],
            [119, 88],
            [140, 100],
            [151, 70],
            [80, 135],
        ],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &game.profile(&mashed()), &mashed()[..60]);
}

fn the_background_is_the_map(game: Game) {
    let points = Points {
        solid: vec![[23, 70], [136, 70], [80, 23], [80, 120], [60, 52]],
        free: vec![[24, 70], [135, 70], [80, 24], [80, 119], [64, 52]],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &game.profile(&mashed()), &[Buttons::NONE; 60]);
}

fn unseen_walls(game: Game) {
    let points = Points {
        solid: vec![[47, 44], [104, 84], [76, 39], [76, 88]],
        free: vec![[48, 40], [103, 40], [48, 87], [103, 87]],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &game.profile(&mashed()), &[Buttons::NONE; 60]);
}

fn kinds_of_tile(game: Game) {
    let (brick, ladder, sign) = ([84, 20], [140, 68], [132, 20]);
    let points = Points {
        solid: vec![[20, 76], [80, 120], brick],
        free: vec![[80, 119], ladder, sign],
        one_way: vec![[112, 40], [135, 47]],
    };
    let (profile, idle) = (game.profile(&mashed()), [Buttons::NONE; 720]);
    points.assert_right_after(&game, &profile, &idle);
    let hazards = game.watch(&profile, &idle[..60], |tracker| {
        let zones = tracker.findings().zones.iter();
        Vec::from_iter(
            zones
                .filter(|it| it.kind == ZoneKind::Hazard)
                .map(|it| it.rect),
        )
    });
    assert_eq!(hazards[59], [Rect::new(16, 16, 31, 23)]);
}

fn a_door(game: Game) {
    let (profile, idle) = (game.profile(&mashed()), [Buttons::NONE; 400]);
    let (gate, wall, floor) = ([36, 20], [44, 20], [36, 28]);
    let shut = (60, vec![wall, gate], vec![floor]);
    let open = (400, vec![wall], vec![floor, gate]);
    for (frames, solid, free) in [shut, open] {
        let one_way = Vec::new();
        let points = Points {
            solid,
            free,
            one_way,
        };
        points.assert_right_after(&game, &profile, &idle[..frames]);
    }
}

fn a_brief_room(game: Game) {
    let mut buttons = [Buttons::NONE; 3000];
    mash(&mut buttons, 0, 1);
    for frame in [1000, 1050] {
        buttons[frame] = Buttons::LEFT | Buttons::RIGHT | Buttons::UP | Buttons::DOWN;
    }
    let profile = game.profile(&buttons);
    let bar = (0..20).map(|it| [it % 10 * 16 + 8, it / 10 * 16 + 120]);
    let (first, second) = ([[40, 40], [56, 88]], [[40, 72], [88, 24]]);
    for (frames, solid, free) in [(60, first, second), (1040, second, first)] {
        let points = Points {
            solid: solid.into_iter().chain([[80, 111]]).collect(),
            free: free.into_iter().chain(bar.clone()).collect(),
            one_way: Vec::new(),
        };
        points.assert_right_after(&game, &profile, &buttons[..frames]);
    }
}

fn an_enemy_reads_too(game: Game) {
    let points = Points {
        solid: vec![[80, 95], [80, 112], [7, 100], [152, 100], [23, 40]],
        free: vec![[80, 96], [80, 111], [8, 100], [151, 100], [24, 40]],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &game.profile(&mashed()), &[Buttons::NONE; 60]);
}

fn drawn_from_the_map(game: Game) {
    let points = Points {
        solid: vec![[80, 23], [80, 120]],
        free: vec![[80, 24], [80, 119], [4, 70], [150, 70]],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &game.profile(&mashed()), &[Buttons::NONE; 60]);
}

fn at_a_banks_start(game: Game) {
    let profile = game.profile(&mashed());
    assert_has(&profile, "01:4000");
    let points = Points {
        solid: vec![[80, 16], [80, 31], [40, 56], [120, 104]],
        free: vec![[80, 15], [80, 32], [104, 104]],
        one_way: Vec::new(),
    };
    points.assert_right_after(&game, &profile, &mashed()[..60]);
}

fn misleading_tiles(game: Game) {
    let finding = "estimated: the level is a map of 8x8 cells; the tiles show 99% of it";
    assert_has(&game.profile(&mashed()), finding);
}

fn constant_walls(game: Game) {
    let profile = game.profile(&mashed());
    // The program's numbers, less the 8 and 16 by which OAM is off the screen.
    for limit in [
        "limit = { max_x = 132, min_x = 16, max_y = 114, min_y = 24 }",
        "limit = { max_y = 120, min_y = 8 }",
        "limit = { max_x = 136, min_x = 8 }\ngap = { y = [54, 74] }",
    ] {
        assert_has(&profile, limit);
    }
}
