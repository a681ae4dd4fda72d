//! Random ROMs and states never panic or hang. `POCKETBOX_FUZZ=100` runs a hundred times as many.

use std::ops::Range;

use bus::{Buttons, DOTS_PER_FRAME, HEIGHT, WIDTH};

use crate::*;

fn seeds(quick: u64) -> Range<u64> {
    let times = std::env::var("POCKETBOX_FUZZ").map_or(1, |times| times.parse().unwrap());
    0..quick * times
}

/// Runs with audio, and checks that time passes and that the machine can still be saved.
fn exercise(machine: &mut Machine, rng: &mut Rng, frames: u32) {
    let start = machine.frame_number();
    machine.apu_mut().set_sample_rate(Some(48_000.0));
    for _ in 0..frames {
        machine.set_buttons(Buttons::from_bits(rng.u8(..)));
        machine.run_frame(&mut ());
        assert!(machine.picture().shade(WIDTH - 1, HEIGHT - 1) < 4);
    }
    assert_eq!(machine.frame_number(), start + u64::from(frames));
    machine.load_state(&machine.save_state(&[])).unwrap();
}

#[test]
fn random_bytes_as_a_rom_run_or_are_refused() {
    const ILLEGAL: [u8; 11] = [
        0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD,
    ];
    const WRITE_TO_IO: u8 = 0xE0;
    let mut ran = 0;
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let mut rom = vec![0; rng.usize(..1 << 17) >> rng.u32(..4).pow(2)];
        rng.fill(&mut rom);
        // Left as they are, few would get past the header or their first twenty instructions.
        if seed % 4 != 0 && rom.len() > TYPE {
            for byte in rom.iter_mut().filter(|byte| ILLEGAL.contains(byte)) {
                *byte = WRITE_TO_IO;
            }
            rom[TYPE] = TYPES[rng.usize(..TYPES.len())];
        }
        if let Ok(cartridge) = Cartridge::new(rom) {
            exercise(&mut Machine::new(cartridge), &mut rng, 5);
            ran += 1;
        }
    }
    assert!(ran > 100);
}

/// The places in a state that hold fields rather than memory or pixels. A byte of those could be
/// anything, and they are nearly all of the file.
fn field_offsets(machine: &mut Machine, state: &[u8]) -> Vec<usize> {
    const CHUNK: usize = 64;
    let is_bulk = |start: usize| {
        let mut altered = state.to_vec();
        let end = state.len().min(start + CHUNK);
        altered[start..end].fill(0xFF);
        fix_checksum(&mut altered);
        machine.load_state(&altered).is_ok()
    };
    let starts = (VERSION_AT..state.len()).step_by(CHUNK);
    let chunks = starts.clone().zip(starts.map(is_bulk));
    let fields = chunks.filter(|&(_, bulk)| !bulk);
    fields
        .flat_map(|(start, _)| start..state.len().min(start + CHUNK))
        .collect()
}

#[test]
fn states_altered_behind_a_right_checksum_run_or_are_refused() {
    let (mut ran, mut refused) = (0, 0);
    for seed in seeds(5) {
        let mut rng = Rng::with_seed(seed);
        let mut machine = busy_machine(seed);
        run_dots(&mut machine, rng.u64(..3 * DOTS_PER_FRAME));
        let state = machine.save_state(&[]);
        let offsets = field_offsets(&mut machine, &state);
        for _ in 0..1000 {
            let mut altered = state.clone();
            for _ in 0..rng.u32(1..4) {
                let at = offsets[rng.usize(..offsets.len())];
                match rng.u32(..8) {
                    // Makes a variable-length number huge.
                    0 => drop(altered.splice(at..at, vec![0xFF; rng.usize(1..10)])),
                    1..4 => altered[at] ^= 1 << rng.u32(..8),
                    _ => altered[at] = rng.u8(..) >> rng.u32(..8),
                }
            }
            fix_checksum(&mut altered);
            if machine.load_state(&altered).is_ok() {
                machine.set_reference(rng.u8(..4) == 0);
                exercise(&mut machine, &mut rng, 1);
                ran += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(ran > 500 && refused > 500, "{ran} ran, {refused} refused");
}
