//! Loops that count down or wait for a line are skipped, and end as if they had not been.

use bus::DOTS_PER_FRAME;
use fastrand::Rng;

use crate::program::*;
use crate::random::*;
use crate::twins::*;

const JR: u8 = 0x18;
const JR_Z: u8 = 0x28;
const JR_NC: u8 = 0x30;
const JR_C: u8 = 0x38;
const JP_NZ: u8 = 0xC2;
const LD_BC: u8 = 0x01;
const LD_DE: u8 = 0x11;
const LD_HL: u8 = 0x21;
const DEC_B: u8 = 0x05;
const CP: u8 = 0xFE;
const TIMER_VECTOR: u16 = 0x50;
const STAT_VECTOR: u16 = 0x48;

/// The body of a loop, and the jump back to its head.
fn looping(program: Program, body: &[u8], jump: u8) -> Program {
    let back = -(body.len() as i8 + 2);
    program.code(body).code(&[jump, back as u8])
}

/// Some are waits, and some only look like one.
fn random_loop(program: Program, rng: &mut Rng) -> Program {
    let edges = [0, 1, 2, 0x100, 0xFDFF, 0xFE00, 0xFE40, 0xFF44];
    let mut program = program;
    for load in [LD_BC, LD_DE, LD_HL] {
        let values = [rng.u16(..2000), rng.u16(..2000), one_of(rng, &edges)];
        program = program.with_address(load, one_of(rng, &values));
    }
    let line = rng.u8(..154);
    let (decrement, pair) = (DEC_B + 8 * rng.u8(..8), rng.u8(..3));
    let halves = [pair * 2, pair * 2 + 1, pair * 2 + 1, rng.u8(..8)];
    let (one, other) = (one_of(rng, &halves[..2]), one_of(rng, &halves));
    let any_jump = one_of(rng, &[JR_NZ, JR_Z, JR_NC, JR_C]);
    match rng.u8(..8) {
        0 => looping(program, &[decrement], JR_NZ),
        1 => looping(program, &[NOP, decrement, JR, 0], any_jump),
        2 => {
            let head = program.here();
            let body = program.code(&[JR, 0, JR, 1, HALT, decrement]);
            body.with_address(JP_NZ, head)
        }
        // DEC rr; LD A,r; OR r.
        3 | 4 => looping(
            program,
            &[0x0B + pair * 16, 0x78 + one, 0xB0 + other],
            JR_NZ,
        ),
        5 => looping(program, &[0xF0, LY, CP, line], any_jump),
        // LD A,(nn); SUB n.
        6 => looping(program, &[0xFA, LY, 0xFF, 0xD6, line], any_jump),
        // LD A,(HL); CP r.
        _ => {
            let program = program.with_address(LD_HL, 0xFF44);
            looping(program, &[0x7E, 0xB8 + rng.u8(..8)], any_jump)
        }
    }
}

#[test]
fn fast_equals_reference_on_waits_that_are_interrupted_and_watched() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let mut program = Program::new()
            .data(STAT_VECTOR, &[RETI])
            .data(TIMER_VECTOR, &[RETI])
            .set(LCDC, one_of(rng, &[0x91, 0x91, 0x93, 0x00]))
            .set(TAC, rng.u8(..8))
            .set(LYC, rng.u8(..154))
            .set(STAT, one_of(rng, &[0x00, 0x40, 0x08]))
            .set(IE, rng.u8(..8) & 6)
            .code(&[EI]);
        let first = program.here();
        for _ in 0..6 {
            program = random_loop(program, rng);
        }
        let watched = rng.bool().then(|| rng.u16(first..program.here()));
        let mut twins = Twins::fast_and_exact(seed, |_| program.machine());
        twins.journals = [(); 2].map(|()| Journal::watching(watched.into_iter()));
        twins.run_frames();
    }
}

#[test]
fn nearly_all_of_each_kind_of_wait_is_skipped() {
    let waits: [&[u8]; 3] = [
        &[JR, 0, JR, 0, DEC_B],
        // DEC DE; LD A,D; OR E.
        &[0x1B, 0x7A, 0xB3],
        &[0xF0, LY, CP, 200],
    ];
    for body in waits {
        let program = Program::new().with_address(LD_DE, 0x8000);
        let program = looping(program, body, JR_NZ).with_address(JP, START);
        let mut twins = Twins::fast_and_exact(0, |_| program.machine());
        (0..20).for_each(|_| twins.run());
        let skipped = twins.machines[0].shortcut_counts().busy_wait_dots;
        assert!(skipped > 18 * DOTS_PER_FRAME, "{body:x?}: {skipped}");
    }
}
