//! A cartridge's clock in the window.

use std::time::{SystemTime, UNIX_EPOCH};

use super::*;

const DAY: u64 = 24 * 60 * 60;

fn clock_game() -> Rig {
    Rig::new(&rom_with(0x10, 2, &[0x76]))
}

impl Rig {
    /// What the cartridge's clock reads.
    fn seconds(&self) -> u64 {
        let machine = self.player.play.game.session.machine();
        let save = machine.cartridge().battery(machine.dots(), 0);
        let register = |index: usize| u64::from(save[0x2000 + 4 * index]);
        register(0) + 60 * register(1) + 3600 * register(2) + DAY * register(3)
    }

    fn load_day_old_state(&mut self) {
        self.act(&[Action::SaveState]);
        let file = fs::File::options()
            .write(true)
            .open(self.path("game.state1"));
        let then = SystemTime::now() - Duration::from_secs(DAY);
        file.unwrap().set_modified(then).unwrap();
        self.act(&[Action::LoadState]);
    }
}

#[test]
fn a_day_old_state_is_a_day_later_unless_a_setting_or_a_recording_says_not() {
    let mut rig = clock_game();
    rig.load_day_old_state();
    rig.run(1);
    assert_eq!(rig.seconds() / DAY, 1);
    rig.act(&[Action::Undo]);
    rig.run(1);
    assert_eq!(rig.seconds() / DAY, 0);

    let asks: [fn(&mut Rig); 2] = [
        |rig| rig.player.play.has_emulated_clock = true,
        |rig| _ = rig.act(&[Action::RecordButtons]),
    ];
    for ask in asks {
        let mut rig = clock_game();
        rig.load_day_old_state();
        ask(&mut rig);
        rig.run(1);
        assert_eq!(rig.seconds() / DAY, 0);
    }
}

#[test]
fn running_fast_does_not_hurry_the_clock() {
    let (start, mut rig) = (Instant::now(), clock_game());
    rig.run(60 * 60);
    assert!(rig.seconds() <= start.elapsed().as_secs() + 2);
}

#[test]
fn a_clock_file_beside_the_save_is_read_and_a_bad_one_is_named() {
    let rig = clock_game();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
    let zero_at = (now.as_secs() - 3 * DAY) as u32;
    fs::write(rig.path("game.sav"), [0; 0x2000]).unwrap();
    fs::write(rig.path("game.rtc"), zero_at.to_be_bytes()).unwrap();
    let rig = rig.restart();
    assert_eq!(rig.seconds() / DAY, 3);

    fs::write(rig.path("game.rtc"), "odd").unwrap();
    assert!(
        rig.restart()
            .player
            .notices
            .text()
            .contains("game.rtc: it has 3 bytes")
    );
}
