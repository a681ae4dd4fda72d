//! Breakpoints and watchpoints.

use debugger::{Cause, Place, PlaceError, Span, Trap, Trigger};
use hitbox::{Entity, Symbols};

use crate::bounce::{Bounce, CDB, NOI, SOURCES};
use crate::program::Bench;

fn next_stop(bench: &mut Bench) -> String {
    bench
        .resume()
        .unwrap()
        .describe(&bench.machine, &bench.symbols)
}

#[test]
fn a_breakpoint_stops_each_time_until_it_is_disabled() {
    let mut bench = Bench::new();
    bench.trap(Trigger::Execute, "recurse");
    for a in [3, 2] {
        assert_eq!(bench.resume(), Some(Cause::Breakpoint));
        assert_eq!(bench.machine.registers().a, a);
    }
    bench.debugger.traps[0].is_enabled = false;
    assert_eq!(bench.resume(), None);
}

#[test]
fn a_breakpoint_keeps_to_its_bank() {
    for (text, stops) in [
        ("in_bank_2", &["in_bank_2"][..]),
        ("01:4000", &["in_bank_1"]),
        ("$4000", &["in_bank_1", "in_bank_2"]),
    ] {
        let mut bench = Bench::new();
        bench.trap(Trigger::Execute, text);
        let seen = std::iter::from_fn(|| bench.resume().map(|_| bench.pc()));
        assert_eq!(seen.collect::<Vec<_>>(), stops);
    }
}

#[test]
fn toggling_adds_and_removes() {
    let mut bench = Bench::new();
    let place = bench.place("in_bank_2");
    bench.debugger.toggle_breakpoint(place);
    bench.debugger.traps[0].rebind(&bench.symbols);
    assert_eq!(bench.debugger.traps[0].span(), Some(place.into()));
    bench.debugger.toggle_breakpoint(place);
    assert!(bench.debugger.traps.is_empty());
}

#[test]
fn a_trap_follows_its_symbol_to_a_new_build() {
    let mut bench = Bench::new();
    bench.trap(Trigger::Execute, "leaf");
    let trap = &mut bench.debugger.traps[0];
    trap.rebind(&Symbols::default());
    assert_eq!(trap.span(), None);
    trap.rebind(&Symbols::parse(b"00:1234 _leaf").unwrap());
    assert!(trap.stops_at(0x1234.into()));
}

#[test]
fn a_breakpoint_follows_its_line_when_lines_are_added_above() {
    let (name, text) = SOURCES[0];
    let renumber = |record: &str| {
        let (number, rest) = record.strip_prefix("L:C$bounce.c$")?.split_once('$')?;
        Some(format!(
            "L:C$bounce.c${}${rest}",
            number.parse::<u32>().ok()? + 3
        ))
    };
    let records = CDB.lines().map(|it| renumber(it).unwrap_or(it.into()));
    let cdb = Vec::from_iter(records).join("\n");
    let (symbols, _) = Symbols::from_files(&[("bounce.noi", NOI), ("bounce.cdb", &cdb)]);
    let edited = symbols.with_sources(|_| Some(format!("}}\n\n// new\n{text}")));
    for number in 1..text.lines().count() {
        let mut bounce = Bounce::new();
        let place = format!("{name}:{number}");
        let trap = Trap::parse(Trigger::Execute, &place, &bounce.context());
        bounce.debugger.traps.push(trap.unwrap());
        bounce.debugger.catch_up(&bounce.machine, &edited);
        let moved = format!("{name}:{}", number + 3);
        assert_eq!(bounce.debugger.traps[0].text(), moved);
    }
}

#[test]
fn watchpoints_name_the_instruction_and_the_value() {
    let read = "leaf read $07 from speed";
    let write = "leaf+$5 wrote $2A to E001";
    for (trigger, stops) in [
        (Trigger::Read, [read, read]),
        (Trigger::Write, [write, write]),
        (Trigger::ReadOrWrite, [read, write]),
    ] {
        let mut bench = Bench::new();
        bench.machine.poke(0xC000, 7);
        bench.trap(trigger, "speed..ball_x");
        assert_eq!([(); 2].map(|()| next_stop(&mut bench)), stops);
    }
}

#[test]
fn an_entity_is_watched_until_its_position_is_written_once() {
    let mut bench = Bench::new();
    bench.debugger.watched_entity = Some(Entity {
        label: "ball".try_into().unwrap(),
        addresses: [0xC000, 0xC001],
        ..Entity::default()
    });
    assert!(next_stop(&mut bench).ends_with("to E001 (ball)"));
    assert_eq!(bench.pc(), "leaf+$8");
    assert_eq!(bench.resume(), None);
}

#[test]
fn ld_b_b_stops_only_on_request() {
    assert_eq!(Bench::new().resume(), None);
    let mut bench = Bench::new();
    bench.debugger.stops_at_marker = true;
    assert_eq!(bench.resume(), Some(Cause::Marker));
    assert_eq!(bench.pc(), "main+$19");
    assert_eq!(bench.resume(), None);
}

#[test]
fn places_are_read_in_each_spelling_and_mistakes_are_named() {
    let bench = Bench::new();
    for text in [
        "ball_x",
        " c001 ",
        "$C001",
        "0xC001",
        "03:C001",
        "speed + $1",
    ] {
        assert_eq!(bench.place(text), Place::from(0xC001), "{text}");
    }
    for text in ["", "ball_y", "10000", "FFFF+1", "1:2:3", "é"] {
        let error = PlaceError::Unknown(text.to_owned());
        assert_eq!(Span::parse(text, &bench.symbols), Err(error));
    }
    let backwards = Span::parse("2..1", &bench.symbols);
    assert!(matches!(backwards, Err(PlaceError::Backwards(_))));
}
