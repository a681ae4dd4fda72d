//! Listings, maps and objects.

use debugger::Place;
use debugger::listing::{before, lines};
use debugger::video::{Layers, Map, object_at, object_shade, objects_by_line};
use hitbox::{Point, Rect, Symbols};

use crate::program::Bench;

const LCDC: u16 = 0xFF40;

#[test]
fn a_listing_names_symbols_registers_and_banks() {
    let bench = Bench::new();
    let line = |text| {
        let mut lines = lines(&bench.machine, &bench.symbols, bench.place(text));
        let line = lines.next().unwrap();
        format!("{} {:?} {}", line.place, line.label, line.text)
    };
    assert_eq!(line("leaf"), r#"0310 Some("leaf") ld a, [speed]"#);
    assert_eq!(line("main+8"), "0208 None call in_bank_1");
    assert_eq!(line("main+1A"), "021A None ldh [IF], a");
    assert_eq!(line("in_bank_2"), r#"02:4000 Some("in_bank_2") scf"#);
}

#[test]
fn the_programmers_name_wins_over_the_toolchains_aliases() {
    let symbols = Symbols::parse(b"00:C000 .OAM\n00:C000 __RAM\n00:C000 _shadow_OAM").unwrap();
    assert_eq!(Place::from(0xC028).brief(&symbols), "_shadow_OAM+$28");
}

#[test]
fn going_back_lands_on_instructions_and_stops_at_zero() {
    let bench = Bench::new();
    let back = |text, count| before(&bench.machine, bench.place(text), count);
    assert_eq!(back("leaf+8", 1), bench.place("leaf+5"));
    assert_eq!(back("leaf+8", 3), bench.place("leaf"));
    assert_eq!(back("2", 5), bench.place("0"));
    assert_eq!(back("0", 5), bench.place("0"));
}

#[test]
fn the_viewport_wraps_and_the_window_is_cut_to_the_screen() {
    let mut machine = Bench::new().machine;
    assert_eq!(Layers::of(&machine).window(), None);
    let registers = [(LCDC, 0xE1), (0xFF43, 200), (0xFF4A, 136), (0xFF4B, 87)];
    for (address, value) in registers {
        machine.poke(address, value);
    }
    let layers = Layers::of(&machine);
    let pieces = vec![Rect::new(200, 0, 255, 143), Rect::new(0, 0, 103, 143)];
    assert_eq!(layers.viewport(), (Map::Low, pieces));
    assert_eq!(layers.window(), Some((Map::High, Rect::new(0, 0, 79, 7))));
    machine.poke(0x9C21, 5);
    assert_eq!(layers.entry(&machine, Map::High, 1, 1), (0x9C21, 0x105));
}

#[test]
fn lines_count_the_objects_that_they_lose_too() {
    let mut machine = Bench::of(&[("start", 0x100, &[0x18, 0xFE])]).machine;
    for (address, slot) in (0xFE00..=0xFE9F).step_by(4).zip(0..) {
        let entry = if slot < 12 {
            [20, 8 + slot * 8, 0x80, 0x20]
        } else {
            [0; 4]
        };
        (address..)
            .zip(entry)
            .for_each(|(address, value)| machine.poke(address, value));
    }
    (0x8800..0x8810).for_each(|address| machine.poke(address, 0x80));
    machine.poke(0xFF48, 0xE4);
    machine.poke(LCDC, 0x93);
    machine.run_frame(&mut ());
    machine.run_frame(&mut ());

    let picture = machine.picture();
    assert_eq!(
        objects_by_line(picture)[3..13],
        [0, 12, 12, 12, 12, 12, 12, 12, 12, 0]
    );
    assert_eq!(object_at(picture, Point::new(17, 5)), Some(2));
    assert_eq!(object_at(picture, Point::new(17, 50)), None);
    let shade = |x| object_shade(&machine, picture.oam_entry(0), x, 0);
    assert_eq!([shade(0), shade(7)], [None, Some(3)], "it is mirrored");
}
