//! Saved histories resume for ever: those of release bfcca49, and those of today's layout, which
//! must be frozen as that one is before it changes. Nothing rewrites these samples.

use bus::{Buttons, Machine};
use hitbox::{Profile, Scene, Tracker};

use crate::history::playroom;
use crate::profile_text::SAMPLE;
use crate::recordings::pocket_league_rig;
use crate::rig::{Rig, TICK};

/// Restores the sample called `name`, which was saved at the moment that `tracker` has run to.
/// It must give the same scenes from then on, which a tracker with no history does not.
fn resumes(name: &str, machine: &Machine, tracker: &Tracker) {
    let file = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    let scenes = |history: Option<&[u8]>| -> Vec<Scene> {
        let (mut machine, mut tracker) = (machine.clone(), tracker.clone());
        if let Some(history) = history {
            tracker.restore(history, &machine);
        }
        let next = |_| {
            let scene = tracker.scene().clone();
            machine.run_frame(&mut tracker);
            scene
        };
        (0..20).map(next).collect()
    };
    let unbroken = scenes(None);
    let mut restored = tracker.clone();
    restored.restore(&std::fs::read(&file).unwrap(), machine);
    let last_move = |tracker: &Tracker| tracker.findings().moves_of(0).next().map(|it| it.1);
    assert_eq!(last_move(&restored), last_move(tracker));
    assert_eq!(scenes(Some(&std::fs::read(file).unwrap())), unbroken);
    assert_ne!(scenes(Some(&[]))[0].entities, unbroken[0].entities);
}

#[test]
fn the_playrooms_histories_resume() {
    let to_pong = [
        (60, Buttons::DOWN),
        (64, Buttons::DOWN),
        (70, Buttons::START),
    ];
    for (name, has_profile, presses, frames) in [
        ("bfcca49/arena.history", true, &[][..], 450),
        ("history-3/arena.history", true, &[], 450),
        ("history-3/no-profile.history", false, &[], 450),
        ("bfcca49/no-profile.history", false, &[], 450),
        ("bfcca49/pong.history", true, &to_pong, 260),
    ] {
        let (mut machine, mut tracker) = playroom(has_profile);
        for frame in 0..frames {
            let press = presses
                .iter()
                .find(|press| (press.0..press.0 + 2).contains(&frame));
            machine.set_buttons(press.map_or(Buttons::NONE, |press| press.1));
            machine.run_frame(&mut tracker);
        }
        resumes(name, &machine, &tracker);
    }
}

#[test]
fn pocket_leagues_histories_resume() {
    for profile in ["pocket-league", "pocket-league-0.0.1"] {
        let mut rig = pocket_league_rig(profile);
        for frame in 0..10 {
            rig.square(0, (20 + frame / 3 * 2, 100));
            rig.square(10, (30 + frame / 3 * 4, 96));
            rig.show();
        }
        let name = format!("bfcca49/{profile}.history");
        resumes(&name, &rig.machine, &rig.tracker);
    }
}

#[test]
fn a_history_with_every_key_and_a_call_under_way_resumes() {
    // xor a; ldh [IF], a; halt; ld de, $C100; ret
    let slow_test = [0xAF, 0xE0, 0x0F, 0x76, 0x11, 0x00, 0xC1, 0xC9];
    let profile = Profile::parse(SAMPLE.as_bytes()).unwrap();
    let mut rig = Rig::build(vec![profile], &[(TICK, &slow_test)]);
    for frame in 0..12 {
        rig.square(0, (40 + frame, 40));
        rig.set(0xC100, &[0, 3 + frame as u8 / 4, 20, 0, 1]);
        rig.set(0xC150, &[frame as u8, 0]);
        rig.show();
    }
    // The game has moved on, and only the history knows what the picture shows.
    rig.set(0xC101, &[9]);
    resumes("bfcca49/every-key.history", &rig.machine, &rig.tracker);
    resumes("history-3/every-key.history", &rig.machine, &rig.tracker);
}
