//! The STAT interrupt: its sources, their shared line, and writes around them.

use crate::rig::*;

const HBLANK: u8 = 0x08;
const VBLANK: u8 = 0x10;
const LINE_START: u8 = 0x20;
const LY_MATCH: u8 = 0x40;
const MATCH_FLAG: u8 = 0x04;

/// The lines and dots of a frame's requests.
fn requests(mut rig: Rig, sources: u8, lyc: u8) -> Vec<(u64, u64)> {
    rig.write(LYC, lyc).write(STAT, sources).at(0, 0);
    rig.ppu.take_signals();
    let dots = (0..154).flat_map(|line| (0..456).map(move |dot| (line, dot)));
    dots.filter(|&(line, dot)| rig.at(line, dot).requested())
        .collect()
}

#[test]
fn each_source_requests_on_its_own_dot() {
    both_ways(|new| {
        let hblanks: Vec<_> = (0..144).map(|line| (line, 254)).collect();
        assert_eq!(requests(new(), HBLANK, 0xFF), hblanks);
        assert_eq!(requests(new(), VBLANK, 0xFF), [(144, 2)]);
        assert_eq!(requests(new(), LY_MATCH, 40), [(40, 2)]);
        assert_eq!(requests(new(), LY_MATCH, 153), [(153, 2)]);
        assert_eq!(requests(new(), LY_MATCH, 0), [(153, 10)]);
    });
}

#[test]
fn mode_2_requests_ahead_of_its_bits_but_on_line_0_and_also_on_line_144() {
    both_ways(|new| {
        let expected: Vec<_> = (0..=144)
            .map(|line| (line, if line == 0 { 2 } else { 0 }))
            .collect();
        assert_eq!(requests(new(), LINE_START, 0xFF), expected);
    });
}

#[test]
fn a_source_that_is_high_blocks_the_others() {
    both_ways(|new| {
        let with_match = requests(new(), HBLANK | LY_MATCH, 40);
        assert!(!with_match.contains(&(40, 254)) && with_match.contains(&(41, 254)));
        let with_line_start = requests(new(), HBLANK | LINE_START, 0xFF);
        assert!(with_line_start[1..].iter().all(|&(_, dot)| dot == 254));
        assert_eq!(requests(new(), VBLANK | LY_MATCH, 150), [(144, 2)]);
    });
}

#[test]
fn any_write_to_stat_requests_while_some_source_is_high() {
    both_ways(|new| {
        let places = [(5, 0), (5, 40), (5, 252), (5, 256), (146, 40), (9, 100)];
        let requested = places.map(|(line, dot)| {
            let mut rig = new();
            rig.write(LYC, 9).at(line, dot).write(STAT, 0).requested()
        });
        assert_eq!(requested, [true, false, false, true, true, true]);
    });
}

#[test]
fn a_write_to_stat_requests_nothing_if_the_line_is_high_already() {
    both_ways(|new| {
        let mut rig = new();
        rig.write(STAT, HBLANK).at(5, 300).requested();
        assert!(!rig.write(STAT, HBLANK | VBLANK).requested());
    });
}

#[test]
fn a_write_to_lyc_is_compared_at_once_unless_ly_is_stepping() {
    both_ways(|new| {
        let cases = [
            ((5, 100), 5, true),
            ((5, 452), 5, true),
            ((6, 0), 5, false),
            ((6, 0), 6, true),
        ];
        for ((line, dot), lyc, expected) in cases {
            let mut rig = new();
            rig.write(STAT, LY_MATCH).requested();
            assert_eq!(
                rig.at(line, dot).write(LYC, lyc).requested(),
                expected,
                "{line}:{dot}"
            );
        }
    });
}

#[test]
fn the_match_flag_is_clear_in_the_m_cycle_in_which_ly_steps() {
    both_ways(|new| {
        let mut rig = new();
        rig.write(LYC, 5);
        let flags = [(5, 0), (5, 4), (5, 452), (6, 0)]
            .map(|(line, dot)| rig.at(line, dot).read(STAT) & MATCH_FLAG != 0);
        assert_eq!(flags, [false, true, true, false]);
    });
}

#[test]
fn the_match_is_frozen_while_the_lcd_is_off_and_made_anew_when_it_comes_on() {
    both_ways(|new| {
        let mut rig = new();
        rig.write(LYC, 5).at(5, 300).write(LCDC, 0).write(LYC, 9);
        assert_ne!(rig.read(STAT) & MATCH_FLAG, 0);
        assert_eq!(rig.write(LCDC, ON).read(STAT) & MATCH_FLAG, 0);

        rig.write(LCDC, 0)
            .write(LYC, 0)
            .write(STAT, LY_MATCH)
            .requested();
        assert!(rig.write(LCDC, ON).requested());
    });
}
