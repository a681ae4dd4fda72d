//! `LD D,D` messages.

use bus::{CONTINUE, Flow, Machine, Marker, Probe};
use debugger::MessageReader;

use crate::program::Bench;

#[derive(Default)]
struct Log(MessageReader, Vec<String>);

impl Probe for Log {
    fn marker(&mut self, _: Marker, machine: &Machine) -> Flow {
        self.1.extend(self.0.read(machine));
        CONTINUE
    }
}

fn message(kind: u16, payload: &[u8]) -> Vec<u8> {
    let jump = [0x52, 0x18, payload.len() as u8 + 4, 0x64, 0x64];
    [&jump[..], &kind.to_le_bytes(), payload].concat()
}

/// Runs `code` with HL on `format` and DE on `arguments`, and "far" in bank 2.
fn log_of(code: &[u8], format: &[u8], arguments: &[u8]) -> Vec<String> {
    let set_registers = [0x21, 0x00, 0x10, 0x11, 0x00, 0x11];
    let mut bench = Bench::of(&[
        ("start", 0x100, &[0xC3, 0x00, 0x02]),
        (
            "main",
            0x200,
            &[&set_registers, code, &[0x18, 0xFE]].concat(),
        ),
        ("format", 0x1000, format),
        ("arguments", 0x1100, arguments),
        ("far", 0x8000, b"far"),
    ]);
    let mut log = Log::default();
    bench.machine.run_frame(&mut log);
    log.1
}

#[test]
fn expressions_are_filled_in_and_the_rest_is_left() {
    let code = message(0, b"5% of %hl% is %(DE+$1)%, %WHAT% in %ROMBANK%\x1B[0m");
    let expected = "5% of $1000 is $07, %WHAT% in $01 [0m";
    assert_eq!(log_of(&code, b"", &[0, 7]), [expected]);
}

#[test]
fn banks_flags_and_arithmetic_are_filled_in() {
    for (text, expected) in [
        (
            "%SRAMBANK% %XRAMBANK% %WRAMBANK% %VRAMBANK%",
            "$00 $00 $01 $00",
        ),
        ("%CARRY%set;clear; %ZERO%on;off;!", "clear on!"),
        ("%CARRY%; %HL%;", "$00; $1000;"),
        (
            "%D*2+1% %HL/$10% %D&1% %D|$E% %D^1% %1<<4% %-D%",
            "$23 $100 $01 $1F $10 $10 -$11",
        ),
        (
            "%($1101)>6%yes;no; %[DE]=1%yes;no; %D>=11%yes;no;",
            "yes no yes",
        ),
        ("%D/0% %D+%", "%D/0% %D+%"),
    ] {
        assert_eq!(
            log_of(&message(0, text.as_bytes()), b"", &[0, 7]),
            [expected]
        );
    }
}

#[test]
fn the_clocks_to_vblank_run_out_as_it_begins() {
    let code = message(0, b"%TOTALCLKS+CLKS2VBLANK%");
    let foretold: u64 = log_of(&code, b"", b"")[0].parse().unwrap();
    let mut bench = Bench::of(&[("start", 0x100, &[0x18, 0xFE])]);
    while bench.machine.peek(0xFF44) != 144 {
        bench.step(debugger::Step::Into);
    }
    // The loop takes six clocks.
    assert!((foretold..foretold + 6).contains(&(bench.machine.dots() / 2)));
}

#[test]
fn gbdks_profiler_counts_two_clocks_for_a_nop() {
    let (begin, end) = (message(0, b"go%ZEROCLKS%"), message(0, b"%-8+LASTCLKS%"));
    let code = [begin, vec![0; 10], end].concat();
    assert_eq!(log_of(&code, b"", b""), ["go", "20"]);
}

#[test]
fn a_pointer_reaches_into_another_bank() {
    assert_eq!(log_of(&message(1, &[0x00, 0x40, 2, 0]), b"", b""), ["far"]);
}

#[test]
fn printf_takes_bytes_and_words() {
    let format = b"%hd %d %hx %u%% %c %s %q\n";
    let arguments = [
        0xFF, 0xFE, 0xFF, 0xAB, 0, 1, b'x', 0, 0x0A, 0x11, b'o', b'k',
    ];
    let log = log_of(&message(0x200, b""), format, &arguments);
    assert_eq!(log, ["-1 -2 AB 256% x ok %q"]);
}

#[test]
fn a_bare_ld_d_d_says_nothing() {
    assert!(log_of(&[0x52, 0x18, 0x00], b"", b"").is_empty());
}
