//! The background and the window, and writes in the middle of a line.

use ppu::{HEIGHT, RgbPalette, Source, WIDTH};

use crate::rig::*;

/// A line from runs of a pattern, each given by its length in pixels.
fn runs(parts: &[(&str, usize)]) -> String {
    let pixels = parts
        .iter()
        .flat_map(|&(pattern, length)| pattern.chars().cycle().take(length));
    pixels.collect()
}

#[test]
fn the_background_scrolls_and_wraps() {
    both_ways(|new| {
        let mut rig = new();
        rig.ppu.poke_vram(0x9800, CORNER);
        rig.write(SCX, 253).write(SCY, 250);
        assert_eq!(rig.line(6), runs(&[("0", 3), ("3", 1), ("0", 156)]));
        assert_eq!(rig.line(7), runs(&[("0", 160)]));
    });
}

#[test]
fn signed_tile_numbers_count_from_9000() {
    both_ways(|new| {
        let mut rig = new();
        rig.ppu.poke_vram(0x9000, 0xFF);
        rig.ppu.poke_vram(0x8FF1, 0xFF);
        rig.ppu.poke_vram(0x9801, 0xFF);
        assert_eq!(
            rig.write(LCDC, ON & !0x10).line(0),
            runs(&[("1", 8), ("2", 8), ("1", 144)])
        );
    });
}

#[test]
fn the_window_covers_the_background_from_its_corner() {
    both_ways(|new| {
        let mut rig = new();
        rig.maps(1, STRIPES)
            .write(LCDC, ON | WINDOW)
            .write(WX, 20)
            .write(WY, 3)
            .write(SCX, 5);
        assert_eq!(rig.line(2), runs(&[("1", 160)]));
        assert_eq!(rig.line(3), runs(&[("1", 13), ("0123", 147)]));
        let sources = [12, 13].map(|x| rig.picture().source(x, 3));
        assert_eq!(sources, [Source::Background, Source::Window]);
    });
}

#[test]
fn a_window_left_of_the_screen_is_cut_and_one_at_166_fills_the_next_line() {
    both_ways(|new| {
        let line = |wx, y| {
            new()
                .maps(1, STRIPES)
                .write(LCDC, ON | WINDOW)
                .write(WY, 4)
                .write(WX, wx)
                .line(y)
        };
        assert_eq!(line(5, 4), runs(&[("2301", 160)]));
        assert_eq!(line(166, 4), runs(&[("1", 160)]));
        assert_eq!(line(166, 5), runs(&[("0123", 160)]));
    });
}

#[test]
fn wy_is_a_latch_and_the_windows_row_counts_only_its_own_lines() {
    both_ways(|new| {
        let mut rig = new();
        rig.maps(1, CORNER)
            .write(WX, 7)
            .write(WY, 2)
            .write(LCDC, ON | WINDOW);
        rig.at(3, 300).write(WY, 100).write(LCDC, ON);
        rig.at(20, 300).write(LCDC, ON | WINDOW);
        let corners: Vec<_> = (0..30)
            .filter(|&y| rig.picture().shade(0, y) == 3)
            .collect();
        assert_eq!(corners, [2, 27]);
    });
}

#[test]
fn the_window_switched_off_mid_line_ends_with_a_whole_tile() {
    both_ways(|new| {
        let mut rig = new();
        rig.maps(1, 2)
            .write(WX, 10)
            .write(LCDC, ON | WINDOW)
            .at(0, 160)
            .write(LCDC, ON);
        let line = rig.line(0);
        let length = line.matches('2').count();
        assert!(length % 8 == 0 && (56..=72).contains(&length), "{line}");
        assert_eq!(line, runs(&[("1", 3), ("2", length), ("1", 157 - length)]));
    });
}

#[test]
fn the_window_starts_only_where_the_pipeline_meets_wx() {
    both_ways(|new| {
        let moved_to = |wx| {
            let mut rig = new();
            rig.maps(1, 2)
                .write(WX, 200)
                .write(LCDC, ON | WINDOW)
                .at(0, 160)
                .write(WX, wx)
                .line(0)
        };
        assert_eq!(moved_to(107), runs(&[("1", 100), ("2", 60)]));
        assert_eq!(moved_to(27), runs(&[("1", 160)]));
    });
}

#[test]
fn meeting_wx_between_two_tiles_with_the_window_off_inserts_a_pixel() {
    both_ways(|new| {
        let line = |wx| {
            let mut rig = new();
            rig.maps(3, 2)
                .write(WX, wx)
                .write(LCDC, ON | WINDOW)
                .at(0, 300)
                .write(LCDC, ON)
                .line(1)
        };
        assert_eq!(line(23), runs(&[("3", 16), ("0", 1), ("3", 143)]));
        assert_eq!(line(24), runs(&[("3", 160)]));
    });
}

#[test]
fn a_palette_is_old_or_new_for_one_pixel_but_never_the_first() {
    both_ways(|new| {
        let line = |dot, scx| {
            new()
                .write(SCX, scx)
                .write(BGP, 1)
                .at(0, dot)
                .write(BGP, 2)
                .line(0)
        };
        assert_eq!(line(120, 0), runs(&[("1", 25), ("3", 1), ("2", 134)]));
        assert_eq!(line(96, 1), runs(&[("2", 160)]));
    });
}

#[test]
fn fine_scroll_is_taken_early_and_coarse_scroll_with_each_tile() {
    both_ways(|new| {
        let mut rig = new();
        rig.maps(STRIPES, 0).ppu.poke_vram(0x9800 + 19, 3);
        let line = rig.at(0, 120).write(SCX, 18).line(0);
        assert_eq!(line, runs(&[("0123", 136), ("3", 8), ("0123", 16)]));
    });
}

#[test]
fn rgba_has_the_colour_of_each_shade() {
    both_ways(|new| {
        let colours = [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]];
        let mut rgba = [0; WIDTH * HEIGHT * 4];
        new()
            .maps(STRIPES, 0)
            .picture()
            .write_rgba(&RgbPalette::new(colours), &mut rgba);
        for (pixel, [red, green, blue]) in rgba.chunks(4).zip(colours.into_iter().cycle()) {
            assert_eq!(pixel, [red, green, blue, 0xFF]);
        }
    });
}
