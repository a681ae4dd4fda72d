//! Rex Runner's profile uses sprites alone. The game's verdict is that the run ends.

use bus::Buttons;
use not_run::Missing;

use crate::game::{Game, random_play};

/// Rex wears it from the picture after a collision.
const DEAD_FACE_TILE: u8 = 0x24;
const FACE_SLOT: usize = 2;

const RUNS: u64 = 100;
const LONGEST_RUN: usize = 10_000;

pub fn open() -> Result<Game, Missing> {
    Game::open("rex-runner")
}

fn is_dead(game: &Game) -> bool {
    game.machine.picture().oam_entry(FACE_SLOT).tile == DEAD_FACE_TILE
}

pub fn ends_at_the_first_hit(mut game: Game) {
    let (mut ducking_deaths, mut grazes) = (0, 0);
    for seed in 0..RUNS {
        game.tap(Buttons::A);
        game.hold(Buttons::NONE, 20);
        let play = random_play(seed, &[Buttons::NONE, Buttons::A, Buttons::DOWN]);
        let ended = play.take(LONGEST_RUN).any(|buttons| {
            let scene = game.scene().clone();
            game.hold(buttons, 1);
            let (hit, frame) = (scene.has_hit(), game.machine.frame_number());
            assert_eq!(hit, is_dead(&game), "before frame {frame}");

            let is_ducking = scene.entity("rex").unwrap().pose.as_deref() == Some("ducking");
            let art_touches = scene.contacts.iter().any(|it| it.collides && it.pixel);
            ducking_deaths += u32::from(hit && is_ducking);
            grazes += u32::from(!hit && art_touches);
            hit
        });
        assert!(ended, "run {seed}");
    }
    println!("{RUNS} deaths, {ducking_deaths} of them ducking; {grazes} harmless grazes");
    assert!(ducking_deaths > 0 && grazes > 0);
}
