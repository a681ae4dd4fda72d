//! The scene is right after a state is loaded, and after the profile is edited while paused.

use bus::{Buttons, Cartridge, Machine};
use hitbox::{Profile, Rect, Symbols, Tracker};

use crate::rig::{Rig, boxes};

/// The bundled cartridge, with or without its profile.
pub fn playroom(has_profile: bool) -> (Machine, Tracker) {
    let machine = Machine::new(Cartridge::new(assets::CARTRIDGE.to_vec()).unwrap());
    let built_in = assets::PROFILES.iter().filter(|_| has_profile);
    let profiles = built_in.map(|profile| Profile::parse(profile.text.as_bytes()).unwrap());
    let symbols = Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes()).unwrap();
    let tracker = Tracker::new(profiles.collect(), &symbols, &machine);
    (machine, tracker)
}

#[test]
fn a_restored_tracker_has_the_same_scenes_as_one_that_ran_on() {
    for has_profile in [true, false] {
        let (mut machine, mut tracker) = playroom(has_profile);
        let mut restored = tracker.clone();
        let mut hits = 0;
        for frame in 0..900 {
            let history = tracker.save();
            assert!(history.len() < 4096, "{} bytes", history.len());
            restored.restore(&history, &machine);
            assert_eq!(restored.scene(), tracker.scene(), "frame {frame}");

            machine.set_buttons(if (100..105).contains(&frame) {
                Buttons::START
            } else {
                Buttons::NONE
            });
            machine.clone().run_frame(&mut restored);
            machine.run_frame(&mut tracker);
            assert_eq!(restored.scene(), tracker.scene(), "after frame {frame}");
            assert_eq!(
                restored.findings(),
                tracker.findings(),
                "after frame {frame}"
            );
            restored.restore(&[], &machine);
            assert_eq!(restored.scene().objects, tracker.scene().objects);
            hits += usize::from(tracker.scene().has_hit());
        }
        assert!(hits > 0);
    }
}

#[test]
fn tracking_does_not_change_the_run() {
    let (mut watched, mut tracker) = playroom(true);
    let mut alone = watched.clone();
    for _ in 0..600 {
        watched.run_frame(&mut tracker);
        alone.run_frame(&mut ());
    }
    assert!(tracker.scene().profile.is_some());
    assert_eq!(watched.save_state(&[]), alone.save_state(&[]));
}

#[test]
fn editing_a_box_while_paused_judges_the_same_tick_again() {
    let mut rig = Rig::new(
        "entity = [{ name = 'bat', slots = 0, boxes = { x = [0, 7], y = [0, 7] } },
                   { name = 'ball', slots = 1, boxes = { x = [0, 7], y = [0, 7] } }]
         pair = { a = 'bat', b = 'ball', previous = 'ball' }",
    );
    rig.solid(0, (10, 10));
    rig.solid(1, (20, 10));
    rig.show();
    rig.solid(1, (50, 10));
    assert!(!rig.show().has_hit());

    let id = rig.tracker.scene().boxes[0].source.unwrap();
    let wider = rig
        .tracker
        .profile()
        .unwrap()
        .with_box(id, Rect::new(0, 0, 10, 7))
        .unwrap();
    rig.tracker
        .set_profiles(vec![wider], &Symbols::default(), &rig.machine);
    assert_eq!(boxes(rig.tracker.scene(), "bat"), [[10, 10, 20, 17]]);
    assert!(rig.tracker.scene().has_hit());
}
