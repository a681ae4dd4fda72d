//! Loops that write are skipped if they get nowhere, and only then.

use bus::{DOTS_PER_FRAME, Machine};
use fastrand::Rng;

use crate::program::*;
use crate::random::*;
use crate::twins::*;

const READ_PAD: u16 = 0x1000;
/// LD B,A; PUSH BC; POP DE.
const THROUGH_THE_STACK: [u8; 3] = [0x47, 0xC5, 0xD1];
const XOR_A: u8 = 0xAF;

/// Reads both rows of P1 into RAM in a routine, runs `more`, and starts again.
fn polling(set_up: Program, more: impl FnOnce(Program) -> Program) -> Program {
    let routine = Program::new()
        .set(P1, 0x20)
        .get(P1)
        .with_address(0xEA, 0xC000)
        .set(P1, 0x10)
        .get(P1)
        .code(&THROUGH_THE_STACK)
        .set(P1, 0x30)
        .code(&[RET]);
    let start = set_up.here();
    let program = set_up
        .data(READ_PAD, &routine.bytes())
        .with_address(CALL, READ_PAD);
    more(program).with_address(JP, start)
}

/// Each leaves A at 0, so that only what it did elsewhere tells one turn from the next.
fn any_step(program: Program, rng: &mut Rng) -> Program {
    let places = [0x8000, 0xA000, 0xC001, 0xE002, 0xFE00, 0xFF90, 0xFFFF];
    let registers = [P1, SB, SC, DIV, TIMA, IF, STAT, SCX, LY, BGP];
    let register = 0xFF00 + u16::from(one_of(rng, &registers));
    let place = one_of(rng, &places);
    let address = one_of(rng, &[place, register]);
    let program = match rng.u8(..8) {
        0 => program
            .load(address)
            .code(&[INC_A])
            .with_address(0xEA, address),
        1 => program.store(address, rng.u8(..)).store(address, 0),
        2 | 3 => program.load(address).with_address(0xEA, 0xC003),
        4 => program.code(&[DI, NOP, EI]),
        5 => program.code(&[one_of(rng, &[DI, EI, LD_B_B])]),
        _ => program.nops(rng.usize(..60)),
    };
    program.code(&[XOR_A])
}

fn polling_machine(seed: u64) -> Machine {
    // PUSH AF; LDH A,(LY); LDH ($91),A; POP AF; RETI.
    const HANDLER: [u8; 7] = [0xF5, 0xF0, LY, 0xE0, 0x91, 0xF1, RETI];
    let rng = &mut Rng::with_seed(seed);
    let vectors = (0x40..=0x60).step_by(8);
    let set_up = vectors
        .fold(Program::new(), |program, vector| {
            program.data(vector, &HANDLER)
        })
        .set(TAC, one_of(rng, &[0, 4, 7]))
        .set(IE, rng.u8(..));
    let steps = |program| (0..rng.u8(..4)).fold(program, |program, _| any_step(program, rng));
    polling(set_up, steps).machine()
}

#[test]
fn a_loop_that_polls_the_joypad_is_mostly_skipped_unless_it_counts() {
    let share_skipped = |more: fn(Program) -> Program| {
        let mut machine = polling(Program::new(), more).machine();
        (0..10).for_each(|_| _ = machine.run_frame(&mut ()));
        machine.shortcut_counts().busy_wait_dots as f64 / (10 * DOTS_PER_FRAME) as f64
    };
    assert!(share_skipped(|program| program) > 0.8);
    // LD HL,$C001; INC (HL); XOR A.
    assert_eq!(
        share_skipped(|program| program.code(&[0x21, 0x01, 0xC0, 0x34, XOR_A])),
        0.0
    );
}

#[test]
fn fast_equals_reference_on_loops_that_may_or_may_not_get_anywhere() {
    let mut skipping = 0;
    for seed in seeds(150) {
        let mut twins = Twins::fast_and_exact(seed, polling_machine);
        (0..4).for_each(|_| twins.run());
        skipping += u64::from(twins.machines[0].shortcut_counts().busy_wait_dots > DOTS_PER_FRAME);
    }
    assert!(skipping > seeds(15).end, "{skipping}");
}
