//! Screenshots and recordings.

use std::collections::BTreeSet;

use crate::support::picture::{Picture, Rgb, Shown, gif_frames, png_frames};
use crate::support::{Desk, rom};

const SECONDS_PER_FRAME: f64 = 70_224.0 / 4_194_304.0;

fn screenshot(desk: &Desk, arguments: &str) -> Picture {
    desk.run(&format!("run {arguments} --screenshot shot.png"));
    Picture::from_png(&desk.read("shot.png"))
}

fn colours(picture: &Picture) -> BTreeSet<Rgb> {
    picture.pixels.iter().copied().collect()
}

fn duration(frames: &[Shown]) -> f64 {
    frames.iter().map(|(_, seconds)| seconds).sum()
}

#[test]
fn the_default_is_160_by_144_in_four_greys_and_an_lcd_that_is_off_is_white() {
    let desk = Desk::with_game(&rom::running(&rom::lcd_off()));
    let picture = screenshot(&desk, "--frames 400");
    assert_eq!(picture.size(), (160, 144));
    assert_eq!(
        colours(&picture),
        [[0; 3], [0x55; 3], [0xAA; 3], [0xFF; 3]].into()
    );
    let off = screenshot(&desk, "game.gb --frames 5 --palette grey");
    assert_eq!(colours(&off), [[0xFF; 3]].into());
}

#[test]
fn scale_repeats_pixels_and_a_palette_recolours_them() {
    let desk = Desk::with_game(&rom::showing_objects(&[(10, 20)]));
    let palette = "--palette 010203,000000,000000,a0b0c0";
    let picture = screenshot(&desk, &format!("game.gb --frames 5 --scale 3 {palette}"));
    assert_eq!(picture.size(), (480, 432));
    for (x, y) in (0..480).flat_map(|x| (0..432).map(move |y| (x, y))) {
        let is_object = (30..54).contains(&x) && (60..84).contains(&y);
        let expected = if is_object {
            [0xA0, 0xB0, 0xC0]
        } else {
            [1, 2, 3]
        };
        assert_eq!(picture.at(x, y), expected);
    }
}

#[test]
fn the_sprite_overlay_sits_on_the_object() {
    let desk = Desk::with_game(&rom::showing_objects(&[(10, 20)]));
    let plain = screenshot(&desk, "game.gb --frames 5");
    let boxed = screenshot(&desk, "game.gb --frames 5 --overlay sprites");
    for (plain, boxed) in plain.pixels.iter().zip(&boxed.pixels) {
        assert_eq!(plain != boxed, *plain == [0; 3]);
    }
}

#[test]
fn the_overlay_is_there_straight_after_a_load() {
    let desk = Desk::new();
    let live = screenshot(&desk, "--frames 480 --overlay game --save-state s");
    assert!(live == screenshot(&desk, "--frames 0 --overlay game --load-state s"));
    assert!(live != screenshot(&desk, "--frames 0 --load-state s"));
}

#[test]
fn recordings_show_what_screenshots_do_and_last_as_long_as_the_run() {
    let desk = Desk::new();
    desk.run("run --frames 400 --save-state s");
    let run = "--load-state s --overlay game --scale 2";
    let first = screenshot(&desk, &format!("{run} --frames 1"));
    let last = screenshot(&desk, &format!("{run} --frames 60 --record r.png"));
    desk.run(&format!("run {run} --frames 60 --record r.GIF"));

    let (apng, gif) = (
        png_frames(&desk.read("r.png")),
        gif_frames(&desk.read("r.GIF")),
    );
    for (frames, slack) in [(&apng, 0.0001), (&gif, 0.02)] {
        assert!(frames.len() > 20);
        assert!(frames[0].0 == first && frames[frames.len() - 1].0 == last);
        assert!((duration(frames) - 60.0 * SECONDS_PER_FRAME).abs() <= slack);
    }
    // Viewers slow down any GIF frame that is shorter.
    assert!(gif.iter().all(|&(_, seconds)| seconds >= 0.02));
    assert!(
        gif.iter()
            .all(|(shown, _)| apng.iter().any(|(exact, _)| shown == exact))
    );
}

#[test]
fn a_still_picture_takes_next_to_no_room_and_an_empty_run_still_gives_a_file() {
    let desk = Desk::with_game(&rom::running(&rom::lcd_off()));
    for (name, decode) in [
        ("r.png", png_frames as fn(&[u8]) -> _),
        ("r.gif", gif_frames),
    ] {
        desk.run(&format!("run game.gb --frames 900 --record {name}"));
        let bytes = desk.read(name);
        assert!(bytes.len() < 2000);
        assert!((duration(&decode(&bytes)) - 900.0 * SECONDS_PER_FRAME).abs() <= 0.02);
        desk.run(&format!("run game.gb --frames 0 --record {name}"));
        assert_eq!(decode(&desk.read(name)).len(), 1);
    }
}

#[test]
fn blending_mixes_each_picture_with_the_one_before() {
    let desk = Desk::with_game(&rom::showing_objects(&[(10, 20)]));
    desk.run("run game.gb --frames 8 --blend --record r.png");
    let frames = png_frames(&desk.read("r.png"));
    let mut object: Vec<_> = frames.iter().map(|(shown, _)| shown.at(10, 20)).collect();
    object.dedup();
    assert_eq!(object, [[0xFF; 3], [0x7F; 3], [0; 3]]);
}
