//! Battery saves, state slots and undo.

use super::*;
use crate::window::command::Dialog;

const MBC3_WITH_CLOCK: u8 = 0x10;
const MBC5_WITH_BATTERY: u8 = 0x1B;
const A: u8 = 1;
const B: u8 = 2;

/// A game that saves, in its first byte, the last of A and B to be pressed.
fn saving_game(cartridge_type: u8) -> Rig {
    #[rustfmt::skip]
    let code = [
        0x3E, 0x0A, 0xEA, 0x00, 0x00, // enable the RAM
        0x3E, 0x10, 0xE0, 0x00,       // select the buttons
        0xF0, 0x00, 0x2F, 0xE6, 0x0F, // read them
        0x28, 0xF9,                   // again, until one is down
        0xEA, 0x00, 0xA0, 0x18, 0xF4, // save them, and again
    ];
    Rig::new(&rom_with(cartridge_type, 2, &code))
}

impl Rig {
    fn in_ram(&self) -> u8 {
        self.player.play.game.session.machine().cartridge().ram()[0]
    }

    fn on_disk(&self) -> Option<u8> {
        fs::read(self.path("game.sav")).ok().map(|save| save[0])
    }
}

#[test]
fn a_save_reaches_the_disk_soon_even_if_the_game_never_stops_writing() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    let start = Instant::now();
    for (step, key) in (0..=10).zip([Scancode::X, Scancode::Z].iter().cycle()) {
        assert_eq!(rig.on_disk(), None);
        rig.hold(*key, 1);
        rig.player.tend(start + Duration::from_millis(100) * step);
    }
    while rig.on_disk().is_none() {
        assert!(start.elapsed().as_secs() < 120, "it was never written");
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(rig.on_disk(), Some(A));
}

#[test]
fn quitting_or_opening_another_rom_saves_first() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    rig.hold(Scancode::X, 1);
    let mut rig = rig.restart();
    assert_eq!(rig.in_ram(), A);

    rig.hold(Scancode::Z, 1);
    fs::write(rig.path("other.gb"), assets::CARTRIDGE).unwrap();
    rig.player.open(&rig.path("other.gb"));
    assert_eq!(rig.on_disk(), Some(B));
}

#[test]
fn a_panic_saves_too() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    rig.hold(Scancode::X, 1);
    let Rig { folder, player } = rig;
    let fault = std::panic::AssertUnwindSafe(move || {
        let _player = player;
        std::panic::resume_unwind(Box::new(()))
    });
    assert!(std::panic::catch_unwind(fault).is_err());
    assert_eq!(Rig::in_folder(folder).in_ram(), A);
}

#[test]
fn a_window_that_changed_nothing_writes_nothing_even_with_a_clock() {
    let mut rig = saving_game(MBC3_WITH_CLOCK).restart();
    assert_eq!(rig.on_disk(), None);
    rig.hold(Scancode::X, 1);
    let mut rig = rig.restart();
    fs::write(rig.path("game.sav"), [B; 0x2000]).unwrap();
    rig.run(5);
    assert_eq!(rig.restart().in_ram(), B);
}

#[test]
fn what_is_odd_about_a_save_is_said_in_the_window() {
    let rig = saving_game(MBC5_WITH_BATTERY);
    fs::write(rig.path("game.sav"), [B; 100]).unwrap();
    let mut rig = rig.restart();
    assert!(
        rig.player
            .notices
            .text()
            .contains("game.sav: the save is smaller")
    );
    rig.hold(Scancode::X, 1);
    assert!(rig.act(&[Action::Quit]).contains("game.sav.bak"));
    assert_eq!(fs::read(rig.path("game.sav.bak")).unwrap(), [B; 100]);
}

#[test]
fn quitting_asks_first_when_the_save_can_go_nowhere() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    fs::create_dir(rig.path("game.sav")).unwrap();
    for name in ["data/saves", "tmp"] {
        fs::write(rig.path(name), "in the way").unwrap();
    }
    rig.hold(Scancode::X, 1);
    rig.act(&[Action::Quit]);
    assert!(!rig.player.is_quitting && rig.player.dialogs.contains(&Dialog::QuitUnsaved));
    assert!(rig.player.unsaved_because.contains("game.sav"));

    fs::remove_dir(rig.path("game.sav")).unwrap();
    rig.act(&[Action::Quit]);
    assert!(rig.player.is_quitting);
    assert_eq!(rig.on_disk(), Some(A));
}

#[test]
fn a_load_or_a_rewind_alone_never_rewrites_the_save() {
    for cartridge_type in [MBC5_WITH_BATTERY, MBC3_WITH_CLOCK] {
        for stray in [&[Action::LoadState][..], &[Action::StepBack; 3]] {
            let mut rig = saving_game(cartridge_type);
            rig.hold(Scancode::X, 2);
            rig.act(&[Action::SaveState]);
            rig.hold(Scancode::Z, 3);
            rig.act(stray);
            rig.run(5);
            assert_eq!(rig.in_ram(), A);
            assert_eq!(rig.restart().in_ram(), B);
        }
    }
}

#[test]
fn undoing_a_load_brings_back_the_save_that_the_game_then_wrote_over() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    rig.act(&[Action::SaveState]);
    rig.hold(Scancode::X, 1);
    rig.act(&[Action::LoadState]);
    rig.hold(Scancode::Z, 1);
    rig.act(&[Action::Undo]);
    assert_eq!(rig.restart().in_ram(), A);
}

#[test]
fn the_save_from_before_a_stray_load_outlives_the_run() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    rig.act(&[Action::SaveState]);
    rig.hold(Scancode::X, 1);
    for _ in 0..3 {
        rig.act(&[Action::LoadState]);
        rig.hold(Scancode::Z, 1);
    }
    let mut rig = rig.restart();
    assert_eq!(rig.on_disk(), Some(B));

    rig.act(&[Action::LoadState]);
    rig.hold(Scancode::X, 1);
    let rig = rig.restart();
    let first_byte = |name| fs::read(rig.path(name)).unwrap()[0];
    assert_eq!(
        ["game.sav.before-load", "game.sav.before-load2"].map(first_byte),
        [A, B]
    );
}

#[test]
fn buttons_are_never_recorded_over_the_save_or_a_slot() {
    let mut rig = saving_game(MBC5_WITH_BATTERY);
    rig.act(&[Action::SaveState]);
    for name in ["game.sav", "game.state1", "game.gb"] {
        let path = rig.path(name);
        let error = rig.player.play.record_buttons(&path).unwrap_err();
        assert!(error.to_string().contains("it is also"), "{error}");
    }
}

#[test]
fn ten_slots_each_resume_bit_for_bit_with_their_overlay() {
    let mut rig = Rig::arena();
    let moments = Action::SLOTS.map(|slot| {
        rig.hold(Scancode::Right, 23);
        rig.act(&[slot, Action::SaveState]);
        rig.moment()
    });
    let mut rig = rig.restart();
    rig.player.overlay = Overlay::Game;
    for (slot, moment) in Action::SLOTS.into_iter().zip(moments) {
        rig.act(&[slot, Action::LoadState]);
        assert!(rig.moment() == moment, "{slot:?}");
    }
}

#[test]
fn loads_resets_and_saves_can_be_undone_and_redone() {
    let mut rig = Rig::arena();
    rig.act(&[Action::SaveState]);
    let first_save = fs::read(rig.path("game.state1")).unwrap();
    rig.run(60);
    let progress = rig.moment();

    rig.act(&[
        Action::LoadState,
        Action::LoadState,
        Action::Reset,
        Action::SaveState,
    ]);
    assert_eq!(rig.act(&[Action::Undo]), "Undone: saving slot 1");
    assert_eq!(fs::read(rig.path("game.state1")).unwrap(), first_save);
    assert_eq!(rig.act(&[Action::Undo; 3]), "Undone: loading slot 1");
    assert!(rig.moment() == progress);

    rig.act(&[Action::Undo]);
    assert_eq!(rig.act(&[Action::LoadState]), "Slot 1 is empty");
    assert_eq!(rig.act(&[Action::Undo]), "Nothing to undo");
    assert_eq!(rig.act(&[Action::Redo; 4]), "Redone: the reset");
    assert_eq!(fs::read(rig.path("game.state1")).unwrap(), first_save);
    assert_eq!(rig.frame(), 0);
}

#[test]
fn a_damaged_state_is_refused_and_the_game_and_its_past_are_untouched() {
    let mut rig = Rig::arena();
    rig.act(&[Action::SaveState]);
    let mut state = fs::read(rig.path("game.state1")).unwrap();
    state[500] ^= 1;
    fs::write(rig.path("game.state1"), state).unwrap();
    rig.run(10);
    let moment = rig.moment();
    assert!(rig.act(&[Action::LoadState]).contains("game.state1"));
    assert!(rig.moment() == moment);
    assert_eq!(
        rig.player
            .play
            .game
            .session
            .timeline()
            .unwrap()
            .oldest_frame(),
        0
    );
}
