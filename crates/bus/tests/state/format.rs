//! The file's header and its sections.

use bus::{Section, StateError};

use crate::*;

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

/// A state's sections, each with its twelve bytes of tag, version and length.
fn split(state: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = &state[PAYLOAD_AT..];
    let next = || {
        let length = u32::from_le_bytes(*rest.get(8..)?.first_chunk()?);
        rest.split_off(..12 + length as usize).map(<[u8]>::to_vec)
    };
    std::iter::from_fn(next).collect()
}

fn with_sections(state: &[u8], sections: &[Vec<u8>]) -> Vec<u8> {
    let mut state = [&state[..PAYLOAD_AT], &sections.concat()].concat();
    fix_checksum(&mut state);
    state
}

#[test]
fn sections_may_come_in_any_order_and_unknown_ones_are_skipped() {
    let mut machine = busy_machine(3);
    let state = machine.save_state(b"mine");
    let mut sections = split(&state);
    sections.reverse();
    sections.insert(5, b"NEW \x07\0\0\0\x03\0\0\0abc".to_vec());
    run(&mut machine, 1);
    let loaded = machine.load_state(&with_sections(&state, &sections));
    assert_eq!(loaded, Ok(b"mine".to_vec()));
    assert!(machine.save_state(b"mine") == state);
}

#[test]
fn each_section_of_the_console_is_needed_and_has_its_own_version() {
    let mut machine = busy_machine(3);
    let state = machine.save_state_with(&[]);
    assert_eq!(split(&state).len(), 14);
    for index in 0..14 {
        let mut sections = split(&state);
        sections[index][4] += 1;
        let error = refusal(&mut machine, &with_sections(&state, &sections));
        assert_eq!(error, StateError::TooNew(2));
        assert!(error.to_string().contains("a section"), "{error}");

        sections.remove(index);
        let error = refusal(&mut machine, &with_sections(&state, &sections));
        assert_eq!(error, StateError::Damaged);
    }
}

#[test]
fn a_callers_sections_come_back_and_other_callers_pass_them_by() {
    let mut machine = busy_machine(0);
    let mine = [
        Section::new(*b"one ", 7, b"1"),
        Section::new(*b"none", 1, b""),
    ];
    let state = machine.save_state_with(&mine);
    let sections = machine.load_state_with(&state).unwrap();
    let found = [b"one ", b"none", b"else"].map(|tag| sections.get(*tag));
    assert_eq!(found, [Some(mine[0]), Some(mine[1]), None]);
    assert_eq!(machine.load_state(&state), Ok(Vec::new()));
}

#[test]
#[should_panic = "lower-case"]
fn a_caller_cannot_use_the_consoles_tags() {
    Section::new(*b"CPU ", 1, &[]);
}
