//! Lines, modes and the length of mode 3.

use ppu::{Source, signal};

use crate::rig::*;

#[test]
fn a_line_shows_its_modes_an_m_cycle_after_ly_steps() {
    both_ways(|new| {
        let mut rig = new();
        assert_eq!(rig.at(5, 0).read(LY), 5);
        let modes = [0, 4, 80, 84, 252, 256, 452].map(|dot| rig.at(5, dot).mode());
        assert_eq!(modes, [0, 2, 2, 3, 3, 0, 0]);
        assert_eq!([0, 4].map(|dot| rig.at(144, dot).mode()), [0, 1]);
    });
}

#[test]
fn line_153_reads_as_0_after_one_m_cycle() {
    both_ways(|new| {
        let mut rig = new();
        assert_eq!(
            [0, 4, 452].map(|dot| rig.at(153, dot).read(LY)),
            [153, 0, 0]
        );
    });
}

#[test]
fn fine_scroll_and_the_window_lengthen_mode_3() {
    both_ways(|new| {
        for scx in 0..16 {
            assert_eq!(new().write(SCX, scx).penalty(1), u64::from(scx % 8));
        }
        for (wx, penalty) in [(7, 6), (100, 6), (167, 0)] {
            assert_eq!(
                new().write(LCDC, ON | WINDOW).write(WX, wx).penalty(1),
                penalty
            );
        }
    });
}

#[test]
fn an_object_costs_six_dots_and_the_wait_for_its_tile() {
    both_ways(|new| {
        let cases = [
            (0, 11),
            (8, 11),
            (9, 10),
            (12, 7),
            (13, 6),
            (15, 6),
            (168, 0),
        ];
        for (x, penalty) in cases {
            assert_eq!(
                new().object(0, [16, x, 0, 0]).penalty(1),
                penalty,
                "X = {x}"
            );
        }
        let mut crowded = new();
        for slot in 0..12 {
            crowded.object(slot, [16, 32, 0, 0]);
        }
        assert_eq!(crowded.penalty(1), 11 + 9 * 6);
        assert_eq!(crowded.write(LCDC, ON & !OBJECTS).penalty(2), 0);
    });
}

#[test]
fn after_switching_on_there_is_no_scan_and_the_first_picture_is_blank() {
    both_ways(|new| {
        let mut rig = new();
        rig.maps(3, 3).write(LCDC, 0);
        assert_eq!((rig.read(LY), rig.mode()), (0, 0));
        rig.at(0, 4).write(LCDC, ON);
        assert_eq!([8, 80, 84].map(|dot| rig.at(0, dot).mode()), [0, 0, 3]);
        assert_eq!(rig.at(1, 4).mode(), 2);
        assert_eq!(rig.picture().source(0, 0), Source::LcdOff);
        assert_eq!(rig.at(154 + 145, 0).ppu.picture().shade(0, 0), 3);
    });
}

#[test]
fn stop_blanks_the_picture_while_lines_go_by() {
    both_ways(|new| {
        let mut rig = new();
        let now = rig.maps(3, 3).now;
        rig.ppu.set_stopped(now, true);
        assert_eq!(rig.at(30, 0).read(LY), 30);
        assert!(!rig.picture().lcd_on());
    });
}

#[test]
fn no_signal_comes_before_its_forecast() {
    both_ways(|new| {
        for (sources, lyc) in (0..16).flat_map(|sources| [0, 77, 153].map(|lyc| (sources, lyc))) {
            let mut rig = new();
            rig.object(0, [60, 167, 0, 0])
                .write(LYC, lyc)
                .write(STAT, sources << 3);
            rig.requested();
            let mut seen = 0;
            while seen & signal::PICTURE_FINISHED == 0 {
                let due = rig.ppu.next_event();
                rig.ppu.sync(due - 1);
                assert_eq!(rig.ppu.take_signals(), 0, "sources {sources}, LYC {lyc}");
                rig.ppu.sync(due);
                seen |= rig.ppu.take_signals();
            }
        }
    });
}

#[test]
fn a_window_at_wx_0_survives_a_fine_scroll_that_is_missed() {
    both_ways(|new| {
        for control in [ON, ON | WINDOW] {
            for dot in (84..104).step_by(4) {
                let mut rig = new();
                rig.write(LCDC, ON | WINDOW).write(WX, 0).write(SCX, 6);
                rig.at(1, 0).write(LCDC, control);
                rig.at(1, dot).write(SCX, 0);
                assert_eq!(rig.at(1, 300).mode(), 0, "SCX written on dot {dot}");
            }
        }
    });
}

#[test]
fn a_line_ends_on_time_even_if_its_pixels_never_move() {
    both_ways(|new| {
        let mut rig = new();
        rig.write(STAT, 0x08).at(1, 80);
        // Each value is gone before the FIFO's phase meets it.
        for scx in [0, 3].into_iter().cycle().take(93) {
            rig.write(SCX, scx);
        }
        assert_eq!(rig.mode(), 3);
        assert!(rig.ppu.next_event() < rig.now + 4);
        assert_eq!((rig.at(2, 4).read(LY), rig.mode()), (2, 2));
        assert!(rig.ppu.is_valid(rig.now));
    });
}
