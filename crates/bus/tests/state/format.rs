//! The file's header, and the sample that pins its layout.

use bus::StateError;

use crate::*;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/state/version-1.state");
const REWRITE: &str = "POCKETBOX_REWRITE_SAMPLE";

/// Why `state` is refused, having checked that the machine is untouched.
fn refusal(machine: &mut Machine, state: &[u8]) -> StateError {
    let before = machine.save_state(&[]);
    let error = machine.load_state(state).unwrap_err();
    assert!(machine.save_state(&[]) == before);
    error
}

#[test]
fn other_files_are_not_states() {
    for bytes in [&b""[..], b"PBST", &rom_with(0, &[])] {
        assert_eq!(refusal(&mut busy_machine(0), bytes), StateError::NotAState);
    }
}

#[test]
fn a_flipped_bit_or_a_changed_length_is_damage() {
    let mut machine = busy_machine(0);
    let state = machine.save_state(b"attachment");
    run(&mut machine, 1);
    for at in (CHECKSUM_AT..32).chain((32..state.len()).rev().step_by(4999)) {
        let mut flipped = state.clone();
        flipped[at] ^= 0x10;
        assert_eq!(refusal(&mut machine, &flipped), StateError::Damaged);
        assert_eq!(refusal(&mut machine, &state[..at]), StateError::Damaged);
    }
    let mut longer = [&state[..], &[0]].concat();
    fix_checksum(&mut longer);
    assert_eq!(refusal(&mut machine, &longer), StateError::Damaged);
}

#[test]
fn a_later_format_is_too_new() {
    let mut machine = busy_machine(0);
    let mut state = machine.save_state(&[]);
    state[VERSION_AT] = 99;
    fix_checksum(&mut state);
    assert_eq!(refusal(&mut machine, &state), StateError::TooNew(99));
}

#[test]
fn a_rom_that_differs_by_a_byte_is_another_rom() {
    let state = machine(rom_with(0, &[0x04])).save_state(&[]);
    let error = refusal(&mut machine(rom_with(0, &[0x05])), &state);
    assert!(matches!(error, StateError::OtherRom { .. }), "{error}");
}

/// When this fails, the format has changed. Raise its version, and write a new sample with
/// `POCKETBOX_REWRITE_SAMPLE=1 cargo test -p pocketbox-bus --test state sample`.
#[test]
fn the_sample_state_still_loads() {
    let writes = [
        (0x0000, 0x0A),
        (0xA123, 0x11),
        (0xC123, 0x22),
        (0xFF06, 0x33),
        (0xFF17, 0xF4),
        (0xFF43, 0x55),
        (0xFF80, 0x66),
    ];
    let program = writes.map(|(address, value)| store(address, value));
    let mut machine = machine(rom_with(0x10, program.as_flattened()));
    if std::env::var_os(REWRITE).is_some() {
        let mut machine = machine.clone();
        run(&mut machine, 3);
        std::fs::write(SAMPLE, machine.save_state(b"sample")).unwrap();
    }

    let sample = std::fs::read(SAMPLE).unwrap();
    assert_eq!(machine.load_state(&sample), Ok(b"sample".to_vec()));
    assert_eq!(machine.frame_number(), 3);
    for &(address, value) in &writes[1..] {
        assert_eq!(machine.peek(address), value, "{address:04X}");
    }
    assert!(machine.save_state(b"sample") == sample);
}
