//! Fast equals exact, on seeded random programs and on the cases that they seldom meet.

use bus::ShortcutCounts;

use crate::program::*;
use crate::random::*;
use crate::twins::*;

#[test]
fn fast_equals_reference_on_scripts_and_every_shortcut_runs() {
    let mut scripts_using = [0; 4];
    for seed in seeds(200) {
        let mut twins = Twins::fast_and_exact(seed, scripted_machine);
        twins.run_frames();
        let [fast, exact] = twins.machines.map(|machine| machine.shortcut_counts());
        assert_eq!(exact, ShortcutCounts::default());
        let ShortcutCounts {
            sleeping_dots,
            busy_wait_dots,
            whole_lines,
            plain_run_dots,
        } = fast;
        let counts = [sleeping_dots, busy_wait_dots, whole_lines, plain_run_dots];
        for (scripts, count) in scripts_using.iter_mut().zip(counts) {
            *scripts += u64::from(count > 0);
        }
    }
    let are_common = scripts_using.map(|scripts| scripts > seeds(50).end);
    assert_eq!(are_common, [true; 4], "{scripts_using:?}");
}

#[test]
fn fast_equals_reference_on_random_bytes() {
    for seed in seeds(60) {
        Twins::fast_and_exact(seed, noise_machine).run_frames();
    }
}

#[test]
fn fast_equals_reference_with_pokes_loads_and_changes_of_mode_at_any_moment() {
    let mut breaks = 0;
    for seed in seeds(40) {
        let make = [scripted_machine, scripted_machine, noise_machine][seed as usize % 3];
        let mut twins = Twins::fast_and_exact(seed, make);
        twins.journals = [(); 2].map(|()| Journal::watching((0..=u16::MAX).step_by(11)));
        for _ in 0..20 {
            let frame = twins.machines[0].frame_number();
            let time = twins.machines[0].dots() + twins.rng.u64(..20_000);
            for journal in &mut twins.journals {
                journal.break_from = Some(time);
            }
            twins.run();
            breaks += u64::from(twins.machines[0].frame_number() == frame);
            twins.poke();
            match twins.rng.u8(..8) {
                0 => (0..2).for_each(|which| twins.reload(which)),
                1 => [true, false]
                    .into_iter()
                    .for_each(|reference| twins.machines[0].set_reference(reference)),
                _ => {}
            }
        }
    }
    assert!(breaks > seeds(100).end, "{breaks}");
}

/// Each watched instruction brings every device up to date.
#[test]
fn extra_syncs_change_nothing() {
    for seed in seeds(60) {
        let mut twins = Twins::new(seed, scripted_machine);
        twins.journals[0] = Journal::watching((0..=u16::MAX).step_by(1 + seed as usize % 5));
        twins.run_frames();
    }
}

#[test]
fn saving_and_loading_changes_nothing() {
    for seed in seeds(60) {
        let mut twins = Twins::new(seed, scripted_machine);
        for machine in &mut twins.machines {
            machine.apu_mut().set_sample_rate(None);
        }
        for _ in 0..FRAMES {
            twins.reload(0);
            twins.run();
        }
    }
}

/// Counts in D how often `address` changes, in a loop that writes nothing.
fn counting_changes(program: Program, address: u16) -> Program {
    // CP B; JR Z to the load; LD B,A; INC D; JR to the load.
    program
        .load(address)
        .code(&[0xB8, 0x28, -6i8 as u8, 0x47, 0x14, 0x18, -10i8 as u8])
}

#[test]
fn a_busy_wait_sees_every_change_of_whatever_it_reads() {
    // A channel with a length, a wave that is not flat, the timer and the link port all run.
    let sound = [(0x17, 0xF0), (0x16, 0x3A), (0x19, 0xC0)];
    let wave = [(0x30, 0x12), (0x1A, 0x80), (0x1D, 0xC1), (0x1E, 0x87)];
    let others = [(TAC, 4), (SB, 0), (SC, 0x81), (LYC, 9)];
    let set_up = [&sound[..], &wave, &others].concat().into_iter();
    let program = set_up.fold(Program::new(), |program, (register, value)| {
        program.set(register, value)
    });
    for address in [0x8000, 0xA000, 0xFE00].into_iter().chain(0xFF00..0xFF4C) {
        let make = |_| counting_changes(program.clone(), address).machine();
        let mut twins = Twins::fast_and_exact(address.into(), make);
        (0..2).for_each(|_| twins.run());
    }
}

#[test]
fn a_busy_wait_sees_the_bytes_that_dma_puts_on_its_bus() {
    let program = Program::new()
        .data(0x7040, &[1; 32])
        .data(0x7080, &[2; 16])
        .set(DMA, 0x70);
    let make = |_| counting_changes(program, 0x6000).machine_at(0xFF80);
    let mut twins = Twins::fast_and_exact(0, make);
    twins.run();
    assert_eq!(twins.machines[0].registers().d, 4);
}

#[test]
fn a_write_that_shortens_a_line_brings_its_interrupt_forward() {
    const STAT_VECTOR: u16 = 0x48;
    let program = Program::new()
        .data(STAT_VECTOR, &[RETI])
        .set(LCDC, 0xB1)
        .set(WX, 160)
        .set(STAT, 0x08)
        .set(IE, 0x02)
        .wait_for(STAT, 3, 3)
        .set(IF, 0)
        .code(&[EI])
        .set(WX, 200)
        .nops(100);
    Twins::fast_and_exact(0, |_| program.machine()).run();
}

/// The push lands in OAM, where the PPU may be fetching an object on that very dot.
#[test]
fn an_interrupts_push_meets_dma_alike_on_every_dot() {
    const VBLANK_VECTOR: u16 = 0x40;
    for delay in 0..32 {
        let mut program = Program::new().data(VBLANK_VECTOR, &[HALT]).set(LCDC, 0);
        for (slot, x) in (0xFE00..).step_by(4).zip((8..).step_by(9).take(10)) {
            program = program.store(slot, 17).store(slot + 1, x);
        }
        let program = program
            .set(SCX, delay % 4)
            .set(LCDC, 0x93)
            .with_address(LD_SP, 0x9000)
            .set(IE, 0x01)
            .wait_for(LY, 0xFF, 150)
            .wait_for(LY, 0xFF, 1)
            .wait_for(STAT, 3, 3)
            .set(DMA, 0x80)
            .nops((delay / 4).into())
            .code(&[EI, NOP]);
        let mut twins = Twins::fast_and_exact(delay.into(), |_| program.machine());
        (0..3).for_each(|_| twins.run());
    }
}

/// Whole pictures pass unobserved, and their rows are used again until a write changes something.
#[test]
fn fast_equals_reference_on_still_pictures_that_change_now_and_then() {
    for seed in seeds(60) {
        let mut twins = Twins::fast_and_exact(seed, sleeping_machine);
        for _ in 0..4 {
            (0..3).for_each(|_| twins.run());
            let rng = &mut twins.rng;
            let (register, value) = picture_write(rng);
            let others = [rng.u16(0x8000..0xA000), rng.u16(0xFE00..0xFEA0)];
            let address = match rng.u8(..4) {
                0 => one_of(rng, &others),
                _ => u16::from_be_bytes([0xFF, register]),
            };
            for machine in &mut twins.machines {
                machine.poke(address, value);
            }
        }
    }
}

/// The transfer waits for the CPU, and the PPU draws with OAM held meanwhile.
#[test]
fn fast_equals_reference_when_the_cpu_halts_during_dma() {
    for seed in seeds(20) {
        let make = |seed| {
            let mut machine = sleeping_machine(seed);
            // Starts DMA, waits for an interrupt with IME off, and goes round again.
            let routine = Program::new()
                .set(STAT, [0x08, 0x40][seed as usize % 2])
                .set(IE, 0x03)
                .set(DMA, 0x80)
                .nops(seed as usize % 3)
                .set(IF, 0)
                .code(&[HALT, NOP]);
            let code = [&routine.bytes()[..], &[JP, 0x80, 0xFF]].concat();
            poke_all(&mut machine, 0xFF80, &code);
            machine.set_registers(bus::Registers {
                pc: 0xFF80,
                ..machine.registers()
            });
            machine
        };
        let mut twins = Twins::fast_and_exact(seed, make);
        twins.run_frames();
        assert!(twins.machines[0].shortcut_counts().sleeping_dots > bus::DOTS_PER_FRAME);
    }
}
