//! The battery save survives signals, kills, a lost display, a full disk and a read-only folder.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use not_run::Missing;

use crate::desktop::{Desktop, eventually};

const SAVE_SIZE: usize = 0x2000;
/// Runs a program without root's right to write anywhere.
const WITHOUT_OVERRIDE: [&str; 3] = [
    "setpriv",
    "--inh-caps=-dac_override",
    "--bounding-set=-dac_override",
];

/// Writes an MBC1 game with a battery, which counts in its first byte of RAM for ever.
fn write_counting_game(desktop: &Desktop, name: &str) {
    #[rustfmt::skip]
    let code = [
        0x3E, 0x0A, 0xEA, 0x00, 0x00, // enable the RAM
        0x21, 0x00, 0xA0,             // ld hl, $A000
        0x34, 0x18, 0xFD,             // inc [hl], and again
    ];
    let mut rom = vec![0; 0x8000];
    rom[0x100..][..code.len()].copy_from_slice(&code);
    (rom[0x147], rom[0x149]) = (0x03, 0x02);
    fs::write(desktop.path(name), rom).unwrap();
}

/// Asserts that a save is whole, and carries on from the one that was filled with `filler`.
fn assert_whole(save: &[u8], filler: u8) {
    assert!(save[1..] == [filler; SAVE_SIZE - 1]);
}

/// Asserts that the save holds the count of this frame of the recording.
fn assert_saved_at(desktop: &Desktop, frames: &str, way_out: &str) {
    let start = ["--load-state", "moves.input.state", "--frames", frames];
    let mut run = desktop.pocketbox();
    let run = run.args(["run", "game.gb", "--peek", "A000:1", "--report", "-"]);
    let report: serde_json::Value =
        serde_json::from_slice(&run.args(start).output().unwrap().stdout).unwrap();
    let save = fs::read(desktop.path("game.sav")).unwrap();
    assert_eq!(report["peek"]["A000"][0], save[0], "{way_out}");
}

pub fn signals(desktop: Desktop) {
    write_counting_game(&desktop, "game.gb");
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut window = desktop.play(&["game.gb", "--record-input", "moves.input"]);
        eventually("the autosave", || {
            fs::remove_file(desktop.path("game.sav")).ok()
        });
        window.run_frames(1);
        window.signal(signal);
        let frames = window.await_log("--frames ");
        window.finish();

        assert_saved_at(&desktop, &frames, signal);
        fs::remove_file(desktop.path("game.sav")).unwrap();
    }
}

pub fn lost_display(desktop: Desktop) {
    write_counting_game(&desktop, "game.gb");
    let mut window = desktop.play(&["game.gb", "--record-input", "moves.input"]);
    desktop.stop_server();
    let frames = window.await_log("--frames ");
    window.finish_with(1);
    assert_saved_at(&desktop, &frames, "a lost display");
}

/// No moment can spoil a save if the old file is never written to, which a link to it shows.
pub fn kill(desktop: Desktop) {
    write_counting_game(&desktop, "game.gb");
    let (save, old) = (desktop.path("game.sav"), desktop.path("old"));
    fs::write(&save, [7; SAVE_SIZE]).unwrap();
    fs::hard_link(&save, &old).unwrap();

    let window = desktop.play(&["game.gb"]);
    eventually("the autosave", || {
        let bytes = fs::read(&save).unwrap();
        assert_whole(&bytes, 7);
        (bytes[0] != 7).then_some(())
    });
    window.kill();
    assert_whole(&fs::read(save).unwrap(), 7);
    assert!(fs::read(old).unwrap() == [7; SAVE_SIZE]);
}

pub fn full_disk(desktop: Desktop) {
    write_counting_game(&desktop, "game.gb");
    fs::write(desktop.path("game.sav"), [7; SAVE_SIZE]).unwrap();
    let mut window = desktop.play(&["game.gb"]);
    // Paused and with a state loaded, it has no write under way that could replace the link.
    window.press(&["p", "F5", "F9"], "Slot 1: loaded");
    fs::remove_file(desktop.path("game.sav")).unwrap();
    symlink("/dev/full", desktop.path("game.sav")).unwrap();

    let cause = window.press(&["p"], "cannot write game.sav: ");
    assert!(cause.starts_with("No space left"), "{cause}");
    let (_, refuge) = cause.split_once("the save went to ").unwrap();
    window.signal("TERM");
    assert_eq!(window.finish().matches("the save went to").count(), 1);
    assert_whole(&fs::read(refuge).unwrap(), 7);
}

/// What to start a program with, so that a read-only folder stops it.
pub fn heeding_permissions() -> Result<&'static [&'static str], Missing> {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, PermissionsExt::from_mode(0o555)).unwrap();
    let is_stopped = |launcher: &&[&str]| {
        let mut shell = Command::new("env");
        shell.args(*launcher).args(["sh", "-c", "! test -w \"$0\""]);
        let ran = shell.arg(folder.path()).output();
        ran.is_ok_and(|output| output.status.success())
    };
    let launcher = [&[][..], &WITHOUT_OVERRIDE].into_iter().find(is_stopped);
    launcher.ok_or_else(|| Missing::new("this user can write anywhere", "run it as another"))
}

pub fn read_only_folder((desktop, launcher): (Desktop, &[&str])) {
    let set_mode =
        |mode| fs::set_permissions(desktop.path("roms"), PermissionsExt::from_mode(mode));
    fs::create_dir(desktop.path("roms")).unwrap();
    write_counting_game(&desktop, "roms/game.gb");
    fs::write(desktop.path("roms/game.sav"), [7; SAVE_SIZE]).unwrap();
    set_mode(0o555).unwrap();

    let mut window = desktop.play_through(launcher, &["roms/game.gb"]);
    window.press(&["p", "F5"], "Slot 1: saved");
    let saved_at = window.reading("frame");
    window.signal("TERM");
    let log = window.finish();
    for name in ["game.sav", "game.state1"] {
        let complaint = format!("cannot write roms/{name}: Permission denied");
        assert!(log.contains(&complaint), "{log}");
    }

    set_mode(0o755).unwrap();
    let mut window = desktop.play(&["roms/game.gb"]);
    window.press(&["p", "F9"], "Slot 1: loaded");
    assert_eq!(window.reading("frame"), saved_at);
    window.signal("TERM");
    assert!(window.finish().contains("using the newer save"));
    assert_whole(&fs::read(desktop.path("roms/game.sav")).unwrap(), 7);
}
