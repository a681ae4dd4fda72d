//! What holds whatever the game: the same bytes, progress, cancelling, and a clean end.

use std::ops::ControlFlow;
use std::sync::Mutex;

use bus::Buttons;
use learn::{Cancelled, Certainty, Effort};
use not_run::Trial;

use crate::playroom::{arena, playroom};
use crate::support::{Game, always};

pub fn cases() -> Vec<Trial> {
    vec![
        always(
            "limits::any_number_of_threads_gives_the_same_bytes",
            same_bytes,
        ),
        always(
            "limits::progress_runs_to_the_end_and_a_break_stops_it",
            progress,
        ),
        always("limits::a_play_with_nothing_in_it_says_why", says_why),
        always("limits::random_roms_end_cleanly", random_roms),
    ]
}

fn same_bytes() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| playroom().profile(&arena(400)).text().to_owned())
    });
    assert_eq!(one, three);
}

fn progress() {
    let game = playroom();
    let run_until = |limit: f32| {
        let reports = Mutex::new(Vec::new());
        let listen = |done: f32| {
            reports.lock().unwrap().push(done);
            if done < limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let result = learn::learn(
            &game.play(&arena(300)),
            "game",
            &game.symbols,
            Effort::Full,
            &listen,
        );
        let furthest = reports
            .into_inner()
            .unwrap()
            .into_iter()
            .fold(0.0, f32::max);
        (result.map(|_| ()), furthest)
    };
    assert_eq!(run_until(2.0), (Ok(()), 1.0));
    for limit in [0.0, 0.2, 0.5, 0.822, 0.949] {
        let (result, furthest) = run_until(limit);
        assert_eq!(result, Err(Cancelled));
        assert!(furthest < 1.0, "it went on to {furthest}");
    }
}

fn says_why() {
    for frames in [0, 1, 100] {
        let learned = playroom().learn(&vec![Buttons::default(); frames]);
        assert!(learned.profile.is_none());
        assert_eq!(learned.findings[0].certainty, Certainty::NotFound);
    }
}

fn random_roms() {
    /// These stop the CPU at once, which would leave little to follow.
    const ENDINGS: [u8; 13] = [
        0x10, 0x76, 0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD,
    ];
    for seed in 0..16 {
        let mut random = fastrand::Rng::with_seed(seed);
        let bytes = std::iter::repeat_with(|| random.u8(..));
        let mut rom: Vec<u8> = bytes
            .filter(|byte| !ENDINGS.contains(byte))
            .take(0x8000)
            .collect();
        rom[0x143..0x14A].fill(0);
        assert!(Game::new(rom).learn(&[Buttons::A; 20]).profile.is_none());
    }
}
