//! Objects: their priority, their limit, and the record that a picture keeps of them.

use ppu::Source;

use crate::rig::*;

const BEHIND: u8 = 0x80;
const FLIP_Y: u8 = 0x40;
const FLIP_X: u8 = 0x20;
const SECOND_PALETTE: u8 = 0x10;

#[test]
fn the_leftmost_object_wins_and_then_the_lowest_slot() {
    both_ways(|new| {
        let mut rig = new();
        rig.object(0, [16, 12, 1, 0])
            .object(1, [16, 8, 2, 0])
            .object(2, [16, 12, 3, 0]);
        assert_eq!(&rig.line(0)[..14], "22222222111100");
        let sources = [7, 8, 12].map(|x| rig.picture().source(x, 0));
        assert_eq!(
            sources,
            [Source::Object(1), Source::Object(0), Source::Background]
        );
    });
}

#[test]
fn an_object_behind_the_background_still_hides_later_objects() {
    both_ways(|new| {
        let mut rig = new();
        rig.maps(STRIPES, 0).write(OBP1, 0x80);
        rig.object(0, [16, 10, 3, BEHIND | SECOND_PALETTE])
            .object(1, [16, 11, 1, 0]);
        assert_eq!(&rig.line(0)[..12], "012321232113");
    });
}

#[test]
fn flips_cover_both_tiles_of_a_tall_object() {
    both_ways(|new| {
        for (flags, x, y) in [
            (0, 0, 0),
            (FLIP_X, 7, 0),
            (FLIP_Y, 0, 15),
            (FLIP_X | FLIP_Y, 7, 15),
        ] {
            let mut rig = new();
            let picture = rig
                .write(LCDC, ON | TALL)
                .object(3, [16, 8, CORNER | 1, flags])
                .picture();
            assert_eq!(picture.source(x, y), Source::Object(3));
            let drawn = picture.objects()[0];
            assert_eq!((drawn.height, drawn.drawn_rows), (16, 0xFFFF));
            assert_eq!(drawn.opaque[y], 0x80 >> x);
        }
    });
}

#[test]
fn objects_off_screen_count_towards_the_ten_of_a_line() {
    both_ways(|new| {
        let mut rig = new();
        for slot in 0..10 {
            rig.object(slot, [16, if slot < 5 { 0 } else { 200 }, 1, 0]);
        }
        let picture = rig.object(10, [20, 8, 3, 0]).picture();
        assert_eq!([7, 8].map(|y| picture.shade(0, y)), [0, 3]);
        let late = picture
            .objects()
            .iter()
            .find(|drawn| drawn.slot == 10)
            .unwrap();
        assert_eq!((late.dropped_rows, late.drawn_rows), (0x0F, 0xF0));
    });
}

#[test]
fn the_screens_sides_cut_what_is_visible_but_not_what_is_opaque() {
    both_ways(|new| {
        let mut rig = new();
        let objects = rig
            .object(0, [16, 3, 3, 0])
            .object(1, [16, 166, 3, 0])
            .picture()
            .objects();
        let rows: Vec<_> = objects
            .iter()
            .map(|drawn| (drawn.opaque[0], drawn.visible[0]))
            .collect();
        assert_eq!(rows, [(0xFF, 0x07), (0xFF, 0xC0)]);
    });
}

#[test]
fn a_slot_that_is_rewritten_mid_frame_is_recorded_for_each_use() {
    both_ways(|new| {
        let mut rig = new();
        rig.object(7, [16, 8, 1, 0])
            .at(30, 300)
            .object(7, [66, 28, 2, 0]);
        let picture = rig.picture();
        let places: Vec<_> = picture
            .objects()
            .iter()
            .map(|drawn| (drawn.slot, drawn.object.top()))
            .collect();
        assert_eq!(places, [(7, 0), (7, 50)]);
        assert_eq!((picture.oam_entry(7).y, picture.shade(20, 50)), (16, 2));
    });
}

#[test]
fn an_object_keeps_the_position_that_the_scan_saw() {
    both_ways(|new| {
        let mut rig = new();
        rig.object(0, [16, 8, CORNER, 0])
            .at(0, 40)
            .object(0, [15, 40, CORNER, 0]);
        assert_eq!(rig.picture().source(0, 0), Source::Object(0));
    });
}

#[test]
fn switching_objects_off_mid_line_drops_those_to_come() {
    both_ways(|new| {
        let mut rig = new();
        rig.object(0, [16, 8, 1, 0])
            .object(1, [16, 108, 2, 0])
            .at(0, 160)
            .write(LCDC, ON & !OBJECTS);
        let line = rig.line(0);
        assert!(
            line.starts_with("111111110") && !line.contains('2'),
            "{line}"
        );
    });
}

#[test]
fn while_dma_holds_oam_the_scan_is_blind_and_a_fetch_takes_dmas_word() {
    both_ways(|new| {
        let mut rig = new();
        rig.object(0, [16, 8, 1, 0]).object(9, [0, 0, 0, 0]);
        let now = rig.at(2, 84).now;
        rig.ppu.dma_write(now, 38, 3);
        let now = rig.at(3, 300).now;
        rig.ppu.dma_release(now);
        assert_eq!(
            [1, 2, 3, 4].map(|y| rig.picture().shade(0, y)),
            [1, 3, 0, 1]
        );
    });
}
