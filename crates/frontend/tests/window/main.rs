//! The real window, under Xvfb.

mod desktop;

use std::fs;
use std::io::Cursor;
use std::process::ExitCode;

use desktop::{Desktop, eventually};

fn main() -> ExitCode {
    let desktop = || {
        not_run::program("Xvfb", "xvfb")?;
        not_run::program("xdotool", "xdotool")?;
        Ok(Desktop::start())
    };
    not_run::run(vec![
        not_run::case(
            "play_toggle_the_overlay_save_load_and_quit",
            desktop,
            first_session,
        ),
        not_run::case(
            "recorded_buttons_replay_to_the_same_picture",
            desktop,
            replay,
        ),
        not_run::case("a_signal_saves_the_game", desktop, signals),
        not_run::case("settings_are_kept_unless_broken", desktop, settings),
    ])
}

fn first_session(desktop: Desktop) {
    let mut window = desktop.play(&[]);
    window.run_frames(60);
    window.hold("Return", 5);
    window.hold("Right", 60);
    window.press(&["p", "F5"], "Slot 1: saved");
    let saved_at = window.reading("frame");

    // The overlay is on from the start, and the window shows just what `run` would.
    let expect = |overlay: &str| {
        let state = "data/pocketbox/cartridge.state1";
        let options = ["--load-state", state, "--frames", "0", "--overlay", overlay];
        let picture = headless_picture(&desktop, &options);
        eventually(overlay, || {
            (desktop.picture() == picture).then_some(picture.clone())
        })
    };
    let with_boxes = expect("game");
    window.press(&["h"], "Overlay: sprites");
    assert!(expect("sprites") != with_boxes);
    window.press(&["h"], "Overlay: off");
    assert!(expect("off") != with_boxes);

    window.press(&["h", "p"], "Overlay: game");
    window.hold("Left", 30);
    window.press(&["p", "F9"], "Slot 1: loaded");
    assert_eq!(window.reading("frame"), saved_at);
    expect("game");

    eventually("a paused window to stop drawing", || {
        let draws = [(); 5].map(|()| window.reading("draws"));
        (draws[0] == draws[4]).then_some(())
    });
    desktop.xdotool(&["key", "ctrl+q"]);
    let log = window.finish();
    let warnings: Vec<_> = log
        .lines()
        .filter(|line| line.starts_with("warning"))
        .collect();
    assert!(
        matches!(warnings[..], [only] if only.contains("No sound")),
        "{warnings:?}"
    );
    assert!(!log.contains("ALSA lib"), "{log}");
}

fn replay(desktop: Desktop) {
    let mut window = desktop.play(&["--overlay", "off", "--record-input", "moves.input"]);
    window.run_frames(60);
    for key in ["Return", "Right", "x", "Left"] {
        window.hold(key, 20);
    }
    let frames = window.press(&["p", "comma", "F4"], "--frames ");
    let picture = headless_picture(&desktop, &["--input", "moves.input", "--frames", &frames]);
    eventually("the same picture", || {
        (desktop.picture() == picture).then_some(())
    });
    let input = fs::read_to_string(desktop.path("moves.input")).unwrap();
    assert!(
        [" start\n", " right\n", " a\n"]
            .iter()
            .all(|held| input.contains(held)),
        "{input}"
    );
}

fn signals(desktop: Desktop) {
    // MBC1 with a battery. It enables the RAM, then counts in it for ever.
    let mut rom = vec![0; 0x8000];
    let code = [
        0x3E, 0x0A, 0xEA, 0x00, 0x00, 0x21, 0x00, 0xA0, 0x34, 0x18, 0xFD,
    ];
    rom[0x100..][..code.len()].copy_from_slice(&code);
    (rom[0x147], rom[0x149]) = (0x03, 0x02);
    fs::write(desktop.path("game.gb"), rom).unwrap();

    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut window = desktop.play(&["game.gb", "--record-input", "moves.input"]);
        eventually("the autosave", || {
            fs::remove_file(desktop.path("game.sav")).ok()
        });
        window.signal(signal);
        let frames = window.await_log("--frames ");
        window.finish();

        let start = ["--load-state", "moves.input.state", "--frames", &frames];
        let mut run = desktop.pocketbox();
        let run = run.args(["run", "game.gb", "--peek", "A000:1", "--report", "-"]);
        let report: serde_json::Value =
            serde_json::from_slice(&run.args(start).output().unwrap().stdout).unwrap();
        let save = fs::read(desktop.path("game.sav")).unwrap();
        assert_eq!(report["peek"]["A000"][0], save[0], "SIG{signal}");
        fs::remove_file(desktop.path("game.sav")).unwrap();
    }
}

fn settings(desktop: Desktop) {
    let path = desktop.path("config/pocketbox/settings.toml");
    let turn_down = |expected| {
        let mut window = desktop.play(&[]);
        assert_eq!(window.press(&["minus"], "Volume: "), expected);
        window.signal("TERM");
        window.finish()
    };
    turn_down("90%");
    turn_down("80%");
    assert!(!fs::read_to_string(&path).unwrap().contains("scale = 2"));

    let broken = "[sound]\nvolume = loud\n";
    fs::write(&path, broken).unwrap();
    assert!(turn_down("90%").contains("settings.toml:2: "));
    assert_eq!(fs::read_to_string(&path).unwrap(), broken);
}

/// The last picture of `pocketbox run`, at the window's scale.
fn headless_picture(desktop: &Desktop, options: &[&str]) -> Vec<[u8; 3]> {
    let mut run = desktop.pocketbox();
    run.args(["run", "--scale", "2", "--screenshot", "run.png"])
        .args(options);
    assert!(run.status().unwrap().success());
    let file = Cursor::new(fs::read(desktop.path("run.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels.as_chunks().0.to_vec()
}
