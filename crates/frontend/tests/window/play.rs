//! Playing, recording, sound and settings.

use std::fs;
use std::io::Cursor;

use crate::desktop::{Desktop, eventually};

pub fn first_session(desktop: Desktop) {
    let mut window = desktop.play(&[]);
    // The menu does not wait for ever, so the way into the Arena is stepped frame by frame.
    window.press(&["p", "ctrl+r"], "Reset");
    desktop.xdotool(&["key", "--repeat", "90", "n", "keydown", "Return"]);
    desktop.xdotool(&["key", "--repeat", "5", "n", "keyup", "Return", "key", "p"]);
    window.await_frame(150);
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
    window.await_past_log("No sound");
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

pub fn replay(desktop: Desktop) {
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

pub fn replay_command(desktop: Desktop) {
    let mut command = desktop.pocketbox();
    command.args(["--record-input", "moves.input"]);
    let mut window = desktop.launch(command.env_remove("RUST_LOG"));
    window.await_log("No sound");
    window.signal("TERM");
    let log = window.finish();
    assert!(
        log.contains(r#"pocketbox run --input "moves.input" --frames "#),
        "{log}"
    );
}

pub fn sound(desktop: Desktop) {
    let mut window = desktop.play(&[]);
    window.await_past_log("No sound");
    let speakers = desktop.path("speakers.raw");
    let device = format!(
        "pcm.default {{ type file; file {speakers:?}; format raw; slave.pcm {{ type null }} }}"
    );
    fs::write(desktop.path("new.conf"), device).unwrap();
    fs::rename(desktop.path("new.conf"), desktop.path("alsa.conf")).unwrap();
    window.await_log("Sound is back");

    let is_loud = || {
        let sound = fs::read(&speakers).ok()?;
        Some(sound.last_chunk::<0x8000>()?.iter().any(|&byte| byte != 0))
    };
    eventually("the music", || is_loud().filter(|&is_loud| is_loud));
    window.press(&["m"], "Mute: on");
    eventually("silence", || is_loud().filter(|&is_loud| !is_loud));
    window.run_frames(10);
}

pub fn settings(desktop: Desktop) {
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
