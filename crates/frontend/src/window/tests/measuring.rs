//! Learning in the background, and checking a profile against a new build.

use super::*;

impl Rig {
    /// Ten seconds of driving and jumping.
    fn play_about(&mut self) {
        for key in [
            Scancode::Right,
            Scancode::X,
            Scancode::Left,
            Scancode::Right,
        ]
        .repeat(5)
        {
            self.hold(key, 30);
        }
    }

    /// Tends the player until its jobs have ended, and gives the notices, which must have these words.
    #[track_caller]
    fn await_notice(&mut self, words: &str) -> String {
        let start = Instant::now();
        while self.player.play.is_measuring() {
            std::thread::sleep(Duration::from_millis(20));
            self.player.tend(start);
        }
        let notices = self.player.notices.text();
        assert!(notices.contains(words), "{notices}");
        notices
    }
}

#[test]
fn one_key_turns_guesses_into_measured_boxes_and_leaves_the_game_as_it_was() {
    // With another title, the built-in profile does not know the cartridge.
    let mut rom = assets::CARTRIDGE.to_vec();
    rom[0x134] ^= 1;
    let mut rig = Rig::new(&rom);
    rig.player.overlay = Overlay::Game;
    rig.run(90);
    rig.hold(Scancode::Return, 5);
    rig.play_about();
    assert_eq!(
        rig.player.hint_at_learning().unwrap(),
        "Guessed boxes: L measures them"
    );

    let (state, _) = rig.moment();
    rig.act(&[Action::Learn]);
    assert!(rig.player.play.learning_progress().is_some());
    rig.await_notice("Shift+L saves");
    assert!(rig.moment().0 == state);
    rig.run(2);
    assert_eq!(rig.player.hint_at_learning(), None);
    assert!(!rig.player.play.game.session.tracker().reach().is_empty());

    assert!(rig.act(&[Action::SaveLearned]).ends_with("game.toml"));
    assert!(rig.player.play.game.unsaved_profiles().is_empty());
    let learned = rig.player.play.game.session.tracker().profile().unwrap();
    assert_eq!(
        fs::read_to_string(rig.path("game.toml")).unwrap(),
        learned.text()
    );
}

#[test]
fn with_nothing_to_learn_it_says_why() {
    let mut rig = Rig::new(&rom_with(0, 0, &[0x76]));
    rig.run(30);
    rig.act(&[Action::Learn]);
    assert!(
        rig.await_notice("nothing was found")
            .contains("not found: ")
    );
    assert!(rig.act(&[Action::SaveLearned]).contains("No learned boxes"));
}

#[test]
fn a_rebuild_that_the_profile_no_longer_matches_is_noticed() {
    let mut rig = Rig::arena();
    let stale = assets::PROFILES[0]
        .text
        .replace("x = [1, 14], y = [1, 14]", "x = [3, 14], y = [1, 14]");
    fs::write(rig.path("game.toml"), stale).unwrap();
    fs::write(rig.path("game.sym"), assets::CARTRIDGE_SYMBOLS).unwrap();
    rig.player.play.game.reload_profiles().unwrap();
    rig.play_about();
    rig.act(&[Action::Watch]);
    rig.rebuild("game.gb", assets::CARTRIDGE);
    assert!(rig.await_notice("no longer matches").contains("ball"));
}
