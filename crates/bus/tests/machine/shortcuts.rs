//! Fast equals exact, on seeded random scripts of timed register writes.

use bus::{AddressSet, Buttons, Machine, Probe, ShortcutCounts};
use fastrand::Rng;

use crate::program::*;

const FRAMES: usize = 6;

/// `POCKETBOX_FUZZ=N` runs N times as many scripts.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let factor = std::env::var("POCKETBOX_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    0..count * factor
}

/// Any byte, but often one of those at which things happen.
fn around(rng: &mut Rng, edges: &[u8]) -> u8 {
    if rng.bool() {
        rng.u8(..)
    } else {
        edges[rng.usize(..edges.len())]
    }
}

fn random_step(program: Program, rng: &mut Rng) -> Program {
    // ADD A,E; RLCA; LD E,A: whatever was read leaves its mark on E.
    const LOG_A: [u8; 3] = [0x83, 0x07, 0x5F];
    match rng.u8(..29) {
        0 | 1 => program.set(LCDC, rng.u8(..) | if rng.u8(..16) == 0 { 0 } else { 0x80 }),
        2 => program.set(STAT, rng.u8(..) & rng.u8(..)),
        3 => program.set(0x42 + rng.u8(..2), rng.u8(..)),
        4 => program.set(0x45, around(rng, &[0, 1, 143, 144, 152, 153])),
        5 => program.set(0x47 + rng.u8(..3), rng.u8(..)),
        6 => program.set(0x4A, around(rng, &[0, 1, 8, 143])),
        7 => program.set(0x4B, around(rng, &[0, 1, 6, 7, 8, 165, 166, 167])),
        8 => program.set(DIV + rng.u8(..4), around(rng, &[5, 0xFE, 0xFF])),
        9 => program.set(SB + rng.u8(..2), around(rng, &[0x81])),
        10 => program.set(IF, rng.u8(..) & rng.u8(..)),
        11 => program.set(IE, rng.u8(..) | 1),
        12 => program.set(0x10 + rng.u8(..0x30), rng.u8(..)),
        13 => program.set(P1, rng.u8(..)),
        14 => program.store(rng.u16(0x8000..0xA000), rng.u8(..)),
        15 => program.store(rng.u16(0xFE00..0xFF00), around(rng, &[0, 8, 16, 167, 168])),
        16 => program.load(rng.u16(0x8000..)).code(&LOG_A),
        27 => program.load(rng.u16(0xFE00..0xFF00)).code(&LOG_A),
        17 | 18 => program
            .get(around(rng, &[STAT, LY, IF, TIMA, SC]))
            .code(&LOG_A),
        19 => program.code(&[if rng.bool() { EI } else { DI }]),
        20 => program.set(LCDC, 0xA3 | rng.u8(..)).code(&[HALT, NOP]),
        21 => program
            .set(LCDC, 0x80 | rng.u8(..))
            .wait_for(LY, 0x0F, rng.u8(..16)),
        22 => program
            .set(LCDC, 0x80 | rng.u8(..))
            .wait_for(STAT, 3, [0, 2, 3][rng.usize(..3)]),
        23 => program.wait_for(DIV, 7, rng.u8(..8)),
        24 => program.set(SC, 0x81).wait_for(SC, 0x80, 0),
        25 if rng.u8(..4) == 0 => program.set(LCDC, 0x83).set(IF, 0).wait_for(IF, 1, 1),
        // CALL $FF80, which starts DMA from page A and waits it out.
        26 => program.code(&[DI, LD_A, around(rng, &[0x70, 0x71]), 0xCD, 0x80, 0xFF]),
        _ => program.nops(rng.usize(..120)),
    }
}

/// A console with noise in VRAM, crowded OAM, and a script that loops.
fn random_machine(seed: u64) -> Machine {
    const DMA_ROUTINE: [u8; 8] = [0xE0, DMA, LD_A, 40, 0x3D, JR_NZ, 0xFD, 0xC9];
    const COUNT_AND_RETURN: [u8; 2] = [0x14, RETI];
    let rng = &mut Rng::with_seed(seed);
    let mut program = Program::new().set(IE, 1);
    for vector in (0x40..=0x60).step_by(8) {
        program = program.data(vector, &COUNT_AND_RETURN);
    }
    let objects: Vec<u8> = (0..0x200)
        .map(|i| rng.u8(..if i % 4 < 2 { 180 } else { 255 }))
        .collect();
    program = program.data(0x7000, &objects);
    for _ in 0..rng.usize(3..150) {
        program = random_step(program, rng);
    }
    let [low, high] = START.to_le_bytes();
    let mut machine = program.code(&[JP, low, high]).machine();
    for address in 0x8000..0xA000 {
        machine.poke(address, rng.u8(..));
    }
    let crowded_lines = rng.u8(20..160);
    for index in 0..160 {
        let limit = [crowded_lines, 175, 255, 255][usize::from(index % 4)];
        machine.poke(0xFE00 + index, rng.u8(..=limit));
    }
    for (address, byte) in (0xFF80..).zip(DMA_ROUTINE) {
        machine.poke(address, byte);
    }
    machine.apu_mut().set_sample_rate(Some(48_000.0));
    machine
}

/// Runs both for some frames, with `run_left` standing in for a plain frame on the left.
fn assert_equal_runs(
    seed: u64,
    left: &mut Machine,
    right: &mut Machine,
    mut run_left: impl FnMut(&mut Machine),
) {
    let mut rng = Rng::with_seed(seed);
    for frame in 0..FRAMES {
        let buttons = Buttons::from_bits(rng.u8(..) & rng.u8(..) & rng.u8(..));
        left.set_buttons(buttons);
        right.set_buttons(buttons);
        run_left(left);
        right.run_frame(&mut ());
        let at = format!("seed {seed}, frame {frame}");
        assert_eq!(left.registers(), right.registers(), "{at}");
        assert!(left.picture() == right.picture(), "pictures differ at {at}");
        assert!(
            left.save_state(&[]) == right.save_state(&[]),
            "states differ at {at}"
        );
        let (mut left_audio, mut right_audio) = (Vec::new(), Vec::new());
        left.apu_mut().take_samples(&mut left_audio);
        right.apu_mut().take_samples(&mut right_audio);
        assert!(left_audio == right_audio, "audio differs at {at}");
    }
}

#[test]
fn fast_equals_reference_and_every_shortcut_runs() {
    let mut used = [0; 3];
    for seed in seeds(200) {
        let (mut fast, mut exact) = (random_machine(seed), random_machine(seed));
        exact.set_reference(true);
        assert_equal_runs(seed, &mut fast, &mut exact, |machine| {
            _ = machine.run_frame(&mut ())
        });
        assert_eq!(exact.shortcut_counts(), ShortcutCounts::default());
        let counts = fast.shortcut_counts();
        for (total, count) in used.iter_mut().zip([
            counts.sleeping_dots,
            counts.busy_wait_dots,
            counts.whole_lines,
        ]) {
            *total += u32::from(count > 0);
        }
    }
    assert!(used.iter().all(|&scripts| scripts > 50), "{used:?}");
}

/// Each watched instruction brings every device up to date.
struct Syncing(AddressSet);

impl Probe for Syncing {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.0)
    }
}

#[test]
fn extra_syncs_change_nothing() {
    for seed in seeds(60) {
        let mut probe = Syncing(AddressSet::all());
        (0..=u16::MAX)
            .step_by(2 + seed as usize % 5)
            .for_each(|address| probe.0.remove(address));
        let (mut watched, mut alone) = (random_machine(seed), random_machine(seed));
        assert_equal_runs(seed, &mut watched, &mut alone, |machine| {
            _ = machine.run_frame(&mut probe)
        });
    }
}

#[test]
fn saving_and_loading_changes_nothing() {
    for seed in seeds(60) {
        let (mut reloaded, mut alone) = (random_machine(seed), random_machine(seed));
        reloaded.apu_mut().set_sample_rate(None);
        alone.apu_mut().set_sample_rate(None);
        assert_equal_runs(seed, &mut reloaded, &mut alone, |machine| {
            let state = machine.save_state(&[]);
            machine
                .load_state(&state)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            machine.run_frame(&mut ());
        });
    }
}
