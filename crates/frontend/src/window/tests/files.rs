//! Opening, watching and capturing.

use bus::Buttons;

use super::*;
use crate::disk::input::InputScript;
use crate::disk::state;

impl Rig {
    /// Replaces a file, lets the watch see it, and gives the notices.
    pub fn rebuild(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        self.act(&[]);
        fs::write(self.path(name), bytes).unwrap();
        // Two writes can fall within one tick of the file system's clock.
        let file = fs::File::options()
            .write(true)
            .open(self.path(name))
            .unwrap();
        file.set_modified(std::time::SystemTime::now()).unwrap();
        for _ in 0..2 {
            self.player.tend(Instant::now());
        }
        self.player.notices.text()
    }

    fn profile(&self) -> &str {
        self.player
            .play
            .game
            .session
            .tracker()
            .profile()
            .unwrap()
            .text()
    }

    /// The machine's state after replaying a recording from its files alone.
    fn replay(&self, name: &str, frames: u64) -> Vec<u8> {
        let loaded = Loaded::read(self.player.play.sources().clone());
        let mut session = loaded.unwrap().start().session;
        let origin = self.path(name).with_added_extension("state");
        if origin.exists() {
            state::load(&origin, &mut session).unwrap();
        }
        let script = InputScript::read(&self.path(name)).unwrap();
        for frame in 0..frames {
            session.run_frame(script.buttons_at(frame));
        }
        session.machine().save_state(&[])
    }
}

#[test]
fn recorded_buttons_replay_from_power_on_whatever_was_rewound() {
    let mut rig = Rig::arena();
    rig.hold(Scancode::Right, 150);
    rig.act(&[Action::RecordButtons]);
    rig.hold(Scancode::X, 10);
    rig.hold(Scancode::Z, 10);
    rig.hold(Scancode::R, 8);
    rig.hold(Scancode::Left, 30);
    assert!(
        rig.act(&[Action::RecordButtons])
            .ends_with("game.1.input\" --frames 279")
    );
    assert!(rig.replay("game.1.input", 279) == rig.moment().0);
}

#[test]
fn buttons_recorded_after_a_load_come_with_their_state() {
    let mut rig = Rig::arena();
    rig.hold(Scancode::Right, 150);
    rig.act(&[Action::SaveState, Action::RecordButtons]);
    rig.run(5);
    assert!(rig.act(&[Action::LoadState]).contains("--frames 250"));
    rig.act(&[Action::RecordButtons]);
    rig.hold(Scancode::X, 20);
    assert!(rig.act(&[Action::RecordButtons]).contains("--load-state"));
    assert!(rig.replay("game.2.input", 20) == rig.moment().0);
}

#[test]
fn screenshots_and_animations_hold_the_overlay_and_replace_nothing() {
    let mut rig = Rig::arena();
    (
        rig.player.settings.capture.scale.0,
        rig.player.settings.capture.apng,
    ) = (2, true);
    rig.run(100);
    let (_, on_screen) = rig.moment();
    rig.act(&[Action::Screenshot, Action::RecordAnimation]);
    rig.hold(Scancode::Right, 10);
    rig.player.close().unwrap();

    for (name, is_animated) in [("game.1.png", false), ("game.2.png", true)] {
        let file = std::io::Cursor::new(fs::read(rig.path(name)).unwrap());
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        assert_eq!(reader.info().is_animated(), is_animated);
        let mut first = vec![0; on_screen.len()];
        reader.next_frame(&mut first).unwrap();
        assert!(first == on_screen, "{name}");
    }
}

#[test]
fn a_dropped_file_is_played_unless_it_is_no_rom() {
    let mut rig = Rig::arena();
    let mut drop_file = |name: &str, bytes: &[u8]| {
        fs::write(rig.path(name), bytes).unwrap();
        rig.player.handle(&Event::DropFile {
            timestamp: 0,
            window_id: 1,
            filename: rig.path(name).display().to_string(),
        });
        assert!(rig.player.notices.text().contains(name));
        (rig.frame(), rig.player.settings.recent.len())
    };
    assert_eq!(drop_file("empty.gb", b""), (95, 1));
    assert_eq!(
        drop_file("deseo_español.GB", &rom_with(0, 0, &[0x76])),
        (0, 2)
    );
}

#[test]
fn a_starter_profile_is_watched_and_the_last_good_one_outlives_a_rebuild() {
    let mut rig = Rig::arena();
    rig.run(100);
    rig.act(&[Action::StarterProfile]);
    rig.run(1);
    let starter = fs::read_to_string(rig.path("game.toml")).unwrap();
    assert_eq!(rig.profile(), starter);

    let edited = starter + "\n# edited\n";
    rig.rebuild("game.toml", &edited);
    assert_eq!((rig.profile(), rig.frame()), (edited.as_str(), 196));
    assert!(rig.rebuild("game.toml", "version = ").contains("game.toml"));
    assert_eq!(rig.profile(), edited);
    assert!(
        rig.act(&[Action::StarterProfile])
            .contains("already exists")
    );

    assert!(rig.rebuild("game.gb", "").contains("game.gb"));
    assert_eq!(rig.frame(), 196);
    assert!(
        rig.rebuild("game.gb", assets::CARTRIDGE)
            .contains("Reloaded the ROM")
    );
    assert!(rig.player.notices.text().contains("they went the same way"));
    assert_eq!((rig.profile(), rig.frame()), (edited.as_str(), 196));
}

#[cfg(unix)]
#[test]
fn a_starter_profile_that_cannot_go_beside_the_rom_goes_where_it_is_found() {
    use crate::game::Sources;
    use crate::window::play::Play;

    let mut rig = Rig::arena();
    // Unlike a read-only folder, this stops root too.
    std::os::unix::fs::symlink("missing/file", rig.path("game.toml")).unwrap();
    let sources = Sources {
        profile_folder: Some(rig.path("profiles")),
        ..rig.player.play.sources().clone()
    };
    rig.player.play = Play::start(
        Loaded::read(sources).unwrap(),
        &[],
        folders_in(rig.folder.path()),
        &mut Notices::default(),
    )
    .unwrap();
    rig.run(330);
    rig.act(&[Action::StarterProfile]);
    rig.run(1);
    let starter = fs::read_to_string(rig.path("profiles/game.toml")).unwrap();
    assert_eq!(rig.profile(), starter);
}

#[test]
fn symbols_that_appear_later_are_picked_up() {
    let mut rig = Rig::arena();
    rig.act(&[Action::Watch]);
    assert!(rig.player.play.game.session.symbols().is_empty());
    rig.rebuild("game.sym", "00:0150 Main\n");
    assert!(rig.player.play.game.session.symbols().get("Main").is_some());
}

#[test]
fn with_no_rom_the_bundled_cartridge_starts_with_the_overlay_and_a_hint() {
    let player = Player::new(
        &PlayOptions::default(),
        Settings::default(),
        Folders::of_user(),
    )
    .unwrap();
    assert_eq!(player.overlay, Overlay::Game);
    assert!(
        player
            .notices
            .text()
            .contains("Drop a ROM here or press Ctrl+O")
    );
    assert!(player.settings.recent.is_empty());
}

#[test]
fn an_input_file_plays_from_a_state_until_the_player_takes_over() {
    let mut rig = Rig::arena();
    rig.act(&[Action::SaveState]);
    fs::write(rig.path("moves"), "10 right\n").unwrap();
    let mut options = PlayOptions::default();
    options.game.rom = Some(rig.path("game.gb"));
    (options.input, options.load_state) = (Some(rig.path("moves")), Some(rig.path("game.state1")));
    rig.player = Player::new(&options, Settings::default(), folders_in(rig.folder.path())).unwrap();

    let mut held_after = |key: Option<Scancode>, frames| {
        match key {
            Some(key) => rig.hold(key, frames),
            None => rig.run(frames),
        }
        (
            rig.frame(),
            rig.player.play.game.session.machine().buttons(),
        )
    };
    assert_eq!(held_after(None, 10), (105, Buttons::NONE));
    assert_eq!(held_after(None, 1), (106, Buttons::RIGHT));
    assert_eq!(held_after(Some(Scancode::X), 1), (107, Buttons::A));
    assert_eq!(held_after(None, 1), (108, Buttons::NONE));
}
