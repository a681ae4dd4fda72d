use crate::program::*;

const EVERY_16_DOTS: u8 = 0x05;

/// Ends on the M-cycle that zeroes the divider, with the timer about to be started.
fn with_counter(counter: u8) -> Program {
    Program::new()
        .set(TMA, 0x42)
        .set(TIMA, counter)
        .set(IF, 0)
        .set(DIV, 0)
}

/// TIMA overflows three M-cycles after this ends.
fn about_to_overflow() -> Program {
    with_counter(0xFF).set(TAC, EVERY_16_DOTS)
}

#[test]
fn div_steps_every_64_cycles() {
    let after = |nops| Program::new().set(DIV, 0).nops(nops).get(DIV).result();
    assert_eq!([after(60), after(61), after(124), after(125)], [0, 1, 1, 2]);
}

#[test]
fn each_rate_divides_the_one_divider() {
    for (control, count) in [(4, 1), (5, 63), (6, 16), (7, 4)] {
        assert_eq!(
            with_counter(0)
                .set(TAC, control)
                .nops(248)
                .get(TIMA)
                .result(),
            count,
            "TAC {control}"
        );
    }
}

#[test]
fn tima_reads_zero_for_a_cycle_and_then_reloads_and_interrupts() {
    assert_eq!(about_to_overflow().get(TIMA).result(), 0);
    assert_eq!(about_to_overflow().nops(1).get(TIMA).result(), 0x42);
    assert_eq!(about_to_overflow().get(IF).result() & 4, 0);
    assert_eq!(about_to_overflow().nops(1).get(IF).result() & 4, 4);
}

#[test]
fn writes_around_the_reload() {
    // A still holds TAC's value.
    let write = |nops, register| about_to_overflow().nops(nops).code(&[0xE0, register]).run();
    let cancelled = write(0, TIMA);
    assert_eq!(
        (cancelled.peek(0xFF05), cancelled.peek(0xFF0F) & 4),
        (EVERY_16_DOTS, 0)
    );
    assert_eq!(write(1, TIMA).peek(0xFF05), 0x42);
    assert_eq!(write(1, TMA).peek(0xFF05), EVERY_16_DOTS);
}

#[test]
fn dropping_the_input_counts() {
    let slow = |nops| with_counter(0).set(TAC, 4).nops(nops);
    for register in [DIV, TAC] {
        assert_eq!(slow(50).set(register, 0).get(TIMA).result(), 0);
        assert_eq!(slow(150).set(register, 0).get(TIMA).result(), 1);
    }
}

#[test]
fn the_first_instant_is_no_reload() {
    for (address, counter) in [(0xFF05, 7), (0xFF06, 0)] {
        let mut machine = Program::new().machine();
        machine.poke(address, 7);
        assert_eq!(machine.peek(0xFF05), counter);
    }
}
