//! The newest progress is never lost or replaced without a word, whatever happens to the files.

#![cfg(unix)]

use std::os::unix::fs::symlink;

use super::*;

/// A game that adds 1 to the first byte of its save at each press of A.
#[rustfmt::skip]
const COUNTING: [u8; 25] = [
    0x3E, 0x0A, 0xEA, 0x00, 0x00,       // enable the RAM
    0x3E, 0x10, 0xE0, 0x00,             // select the buttons
    0x21, 0x00, 0xA0,                   // ld hl, $A000
    0xF0, 0x00, 0x1F, 0x38, 0xFB,       // wait for A
    0x34,                               // inc [hl]
    0xF0, 0x00, 0x1F, 0x30, 0xFB,       // wait for its release
    0x18, 0xF3,                         // and again
];

/// A folder of ROMs, a link to the game from another folder, and the user's folders.
struct World {
    root: TempDir,
    /// How often the folder of ROMs has been renamed.
    renames: u32,
}

impl World {
    fn new(progress: u8) -> Self {
        let (root, renames) = (tempfile::tempdir().unwrap(), 0);
        let world = Self { root, renames };
        fs::create_dir(world.path("links")).unwrap();
        fs::create_dir(world.roms()).unwrap();
        fs::write(world.roms().join("game.gb"), rom_with(0x1B, 2, &COUNTING)).unwrap();
        fs::write(world.save(), [progress; 0x2000]).unwrap();
        world.link();
        world
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn roms(&self) -> PathBuf {
        self.path(&format!("roms{}", self.renames))
    }

    fn save(&self) -> PathBuf {
        self.roms().join("game.sav")
    }

    fn link(&self) {
        fs::remove_file(self.path("links/other.gb")).ok();
        symlink(self.roms().join("game.gb"), self.path("links/other.gb")).unwrap();
    }

    fn spellings(&self) -> [PathBuf; 3] {
        let roundabout = self.path(&format!("links/../roms{}/game.gb", self.renames));
        [
            self.roms().join("game.gb"),
            roundabout,
            self.path("links/other.gb"),
        ]
    }

    fn open(&self, spelling: usize) -> Player {
        open(&self.spellings()[spelling], self.root.path())
    }

    fn rename(&mut self) {
        let before = self.roms();
        self.renames += 1;
        fs::rename(before, self.roms()).unwrap();
        self.link();
    }

    /// Stands in for a read-only folder, which would not stop root: the save's name leads nowhere.
    fn set_writable(&self, is_writable: bool) {
        let hidden = self.roms().join("hidden");
        if !is_writable && !self.save().is_symlink() {
            fs::rename(self.save(), &hidden).unwrap();
            symlink("nowhere/game.sav", self.save()).unwrap();
        } else if is_writable && self.save().is_symlink() {
            fs::rename(hidden, self.save()).unwrap();
        }
    }

    /// The first byte of every file that could be a save.
    fn progress_on_disk(&self) -> Vec<u8> {
        let folders = [self.roms(), self.path("data/saves")];
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten();
        let files = entries.filter_map(|entry| fs::read(entry.unwrap().path()).ok());
        files
            .filter(|it| it.len() == 0x2000)
            .map(|it| it[0])
            .collect()
    }
}

fn progress(player: &Player) -> u8 {
    player.play.game.session.machine().cartridge().ram()[0]
}

/// Adds to the progress, and waits until that is written.
fn play(player: &mut Player, presses: u8) {
    for _ in 0..presses {
        player.handle(&key_down(Scancode::X, Mod::NOMOD, false));
        player.tick(1, None);
        player.handle(&key_up(Scancode::X));
        player.tick(1, None);
    }
    // Any move in time writes the save first, and this one goes nowhere.
    player.play.go_back(&mut player.notices, |_| false);
}

#[test]
fn a_model_of_play_kills_renames_unwritable_folders_and_two_windows_loses_nothing() {
    for seed in 0..16 {
        let (mut random, mut world) = (fastrand::Rng::with_seed(seed), World::new(0));
        let mut windows: Vec<Player> = Vec::new();
        // The owner's progress. The stand-in for a read-only folder hides the save at home too, so
        // the model plays once there before it opens the game again.
        let (mut newest, mut is_hidden) = (0, false);
        for step in 0..40 {
            let context = format!("seed {seed}, step {step}");
            let chosen = random.usize(..windows.len().max(1));
            let has_owner = windows.iter().any(|it| it.play.home.is_owner());
            match random.u8(..10) {
                0..3 if windows.len() < 2 && !is_hidden => {
                    let window = world.open(random.usize(..3));
                    assert_eq!(progress(&window), newest, "{context}");
                    let is_told = window.notices.text().contains("another window");
                    assert_eq!(is_told, has_owner, "{context}");
                    windows.push(window);
                }
                3..6 if !windows.is_empty() => {
                    let window = &mut windows[chosen];
                    play(window, random.u8(1..3));
                    assert!(
                        world.progress_on_disk().contains(&progress(window)),
                        "{context}"
                    );
                    if window.play.home.is_owner() {
                        (newest, is_hidden) = (progress(window), false);
                    }
                }
                6 if !windows.is_empty() => {
                    let mut window = windows.remove(chosen);
                    let is_killed = random.bool();
                    if !is_killed {
                        window.close().unwrap();
                    }
                }
                7 => world.rename(),
                8 if !world.save().is_symlink() => {
                    world.set_writable(false);
                    is_hidden = true;
                }
                _ => {
                    world.set_writable(true);
                    is_hidden = false;
                }
            }
            assert!(world.progress_on_disk().contains(&newest), "{context}");
            assert!((0..world.renames).all(|old| !world.path(&format!("roms{old}")).exists()));
        }
    }
}

#[test]
fn every_spelling_has_the_same_save_and_slots_while_the_folder_cannot_be_written() {
    let world = World::new(10);
    let mut window = world.open(0);
    world.set_writable(false);
    symlink("nowhere/file", world.roms().join("game.state1")).unwrap();
    play(&mut window, 3);
    window.act(Action::SaveState);
    drop(window);
    for spelling in [1, 2] {
        let window = world.open(spelling);
        assert_eq!(progress(&window), 13);
        assert!(window.play.slot_file(1).is_some());
    }
}

#[test]
fn a_copy_that_was_brought_home_does_not_come_back() {
    let world = World::new(10);
    let mut window = world.open(0);
    world.set_writable(false);
    play(&mut window, 1);
    assert!(window.notices.text().contains("the save went to"));
    world.set_writable(true);
    window.close().unwrap();
    drop(window);
    assert_eq!(world.progress_on_disk(), [11]);

    fs::remove_file(world.save()).unwrap();
    assert_eq!(progress(&world.open(0)), 0xFF);
}

#[test]
fn a_restored_save_wins_and_the_copy_that_it_beat_is_kept() {
    let world = World::new(10);
    let mut window = world.open(0);
    world.set_writable(false);
    play(&mut window, 1);
    drop(window);
    world.set_writable(true);
    fs::write(world.save(), [5; 0x2000]).unwrap();
    let later = std::time::SystemTime::now() + Duration::from_secs(1);
    fs::File::open(world.save())
        .unwrap()
        .set_modified(later)
        .unwrap();

    let mut window = world.open(0);
    window.close().unwrap();
    assert_eq!(progress(&window), 5);
    assert!(window.notices.text().contains("game.sav.bak"));
    assert_eq!(fs::read(world.roms().join("game.sav.bak")).unwrap()[0], 11);
}

#[test]
fn a_copy_of_the_rom_leaves_alone_the_save_of_one_whose_drive_is_unplugged() {
    let world = World::new(10);
    let copy = world.path("links/copy.gb");
    fs::copy(world.roms().join("game.gb"), &copy).unwrap();
    fs::write(copy.with_extension("sav"), [50; 0x2000]).unwrap();
    let progress_of_copy = || progress(&open(&copy, world.root.path()));
    assert_eq!(progress_of_copy(), 50);

    let mut window = world.open(0);
    fs::rename(world.roms(), world.path("unplugged")).unwrap();
    play(&mut window, 3);
    drop(window);
    assert_eq!(progress_of_copy(), 50);
    fs::rename(world.path("unplugged"), world.roms()).unwrap();
    assert_eq!(progress(&world.open(0)), 13);
}

#[test]
fn progress_follows_a_folder_that_gets_its_old_name_back() {
    let mut world = World::new(10);
    let first_name = world.roms();
    drop(world.open(0));
    world.rename();
    let mut window = world.open(0);
    fs::rename(world.roms(), &first_name).unwrap();
    play(&mut window, 3);
    drop(window);
    assert_eq!(
        progress(&open(&first_name.join("game.gb"), world.root.path())),
        13
    );
}

#[test]
fn a_second_window_says_so_and_keeps_its_progress_apart() {
    let world = World::new(10);
    let (mut first, mut second) = (world.open(0), world.open(2));
    assert!(second.notices.text().contains("game.sav.window2"));
    for _ in 0..5 {
        play(&mut first, 1);
        play(&mut second, 2);
    }
    let read = |name| fs::read(world.roms().join(name)).unwrap()[0];
    assert_eq!(["game.sav", "game.sav.window2"].map(read), [15, 20]);

    first.open(&world.spellings()[1]);
    assert!(first.play.home.is_owner() && progress(&first) == 15);
}

#[test]
fn saves_are_found_wherever_the_first_release_left_them() {
    let hashed = |world: &World, folder: &str| {
        let save = world.spellings()[1].with_extension("sav");
        let hash = crc32fast::hash(save.as_os_str().as_encoded_bytes());
        world.path(&format!("{folder}/game-{hash:08x}.sav"))
    };
    for (place, spelling) in [
        ("data/saves", 1),
        ("tmp", 1),
        ("links", 2),
        ("data/saves", 0),
    ] {
        let world = World::new(10);
        let left = match place {
            "links" => world.path("links/other.sav"),
            _ => hashed(&world, place),
        };
        fs::create_dir_all(left.parent().unwrap()).unwrap();
        fs::write(&left, [13; 0x2000]).unwrap();

        let (mut options, mut settings) = (PlayOptions::default(), Settings::default());
        options.game.rom = Some(world.spellings()[spelling].clone());
        settings.remember(&world.spellings()[1]);
        let mut window = Player::new(&options, settings, folders_in(world.root.path())).unwrap();
        window.close().unwrap();
        assert_eq!(fs::read(world.save()).unwrap()[0], 13, "{place}");
        assert!(!left.exists(), "{place}");
    }
}

#[test]
fn a_save_in_capitals_is_the_games_save() {
    let world = World::new(10);
    let capitals = |name| world.roms().join(name);
    fs::rename(world.roms().join("game.gb"), capitals("GAME.GB")).unwrap();
    fs::rename(world.save(), capitals("GAME.SAV")).unwrap();
    play(&mut open(&capitals("GAME.GB"), world.root.path()), 1);
    assert_eq!(world.progress_on_disk(), [11]);
}

#[test]
fn progress_that_a_load_an_undo_or_a_rewind_takes_back_is_kept_and_said_to_be() {
    let setbacks = [
        &[Action::LoadState][..],
        &[Action::Undo],
        &[Action::StepBack; 8],
    ];
    for setback in setbacks {
        let world = World::new(10);
        let mut window = world.open(0);
        window.act(Action::SaveState);
        play(&mut window, 1);
        window.act(Action::LoadState);
        play(&mut window, 40);

        window.notices = Notices::default();
        setback.iter().for_each(|&action| window.act(action));
        window.transport.is_paused = false;
        play(&mut window, 1);
        assert!(
            progress(&window) < 50 && world.progress_on_disk().contains(&50),
            "{setback:?}"
        );
        assert!(
            window.notices.text().contains("game.sav.before-"),
            "{setback:?}"
        );
    }
}

#[test]
fn two_roms_that_share_a_save_have_one_owner() {
    let world = World::new(10);
    let twin = world.roms().join("game.gbc");
    fs::copy(world.roms().join("game.gb"), &twin).unwrap();
    let _first = world.open(0);
    assert!(!open(&twin, world.root.path()).play.home.is_owner());
}

#[test]
fn a_save_from_the_future_does_not_hide_newer_progress() {
    let world = World::new(10);
    let mut window = world.open(0);
    world.set_writable(false);
    play(&mut window, 3);
    drop(window);
    world.set_writable(true);
    let next_year = std::time::SystemTime::now() + Duration::from_secs(365 * 24 * 3600);
    fs::File::open(world.save())
        .unwrap()
        .set_modified(next_year)
        .unwrap();
    assert_eq!(progress(&world.open(0)), 13);
}

#[test]
fn a_linked_save_beside_a_linked_rom_stays_where_it_leads() {
    let world = World::new(10);
    fs::rename(world.save(), world.path("synced.sav")).unwrap();
    symlink(world.path("synced.sav"), world.path("links/other.sav")).unwrap();
    play(&mut world.open(2), 1);
    assert_eq!(fs::read(world.path("synced.sav")).unwrap()[0], 11);
    assert!(!world.save().exists());
}
