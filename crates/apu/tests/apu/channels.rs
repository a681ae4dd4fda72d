//! The digital output of each kind of channel.

use crate::rig::*;

/// A pulse frequency, and the dots in each of its steps.
const PULSE: (u16, u64) = (0x7C0, 256);

fn pulse(duty: u8) -> Rig {
    let mut rig = Rig::new();
    rig.write(&[(NR11, duty << 6), (NR12, 0x10)]);
    rig.trigger(0, PULSE.0);
    rig
}

/// Plays samples 0, 1, 2 ... 15, 0, 1 ..., with `period` dots for each.
fn ramp(period: u16) -> Rig {
    let mut rig = Rig::new();
    for index in 0..16 {
        rig.write(&[(WAVE_RAM + u16::from(index), index % 8 * 0x22 + 1)]);
    }
    rig.write(&[(NR30, 0x80), (NR32, 0x20)]);
    rig.trigger(2, 2048 - period / 2);
    rig
}

fn noise(setting: u8) -> Rig {
    let mut rig = Rig::new();
    rig.write(&[(NR42, 0x10), (NR43, setting), (NR44, TRIGGER)]);
    rig
}

#[test]
fn each_duty_has_its_waveform() {
    let from_step_1 = [
        [0, 0, 0, 0, 0, 0, 1, 0],
        [0, 0, 0, 0, 0, 0, 1, 1],
        [0, 0, 0, 0, 1, 1, 1, 1],
        [1, 1, 1, 1, 1, 1, 0, 0],
    ];
    for (duty, waveform) in (0..).zip(from_step_1) {
        let mut rig = pulse(duty);
        rig.wait(8);
        assert_eq!(rig.outputs(0, 8, PULSE.1), waveform);
    }
}

#[test]
fn a_pulse_starts_two_cycles_late_and_restarts_one_late_where_it_was() {
    assert_eq!(pulse(3).dots_until(|rig| rig.output(0) == 1), PULSE.1 + 8);

    let mut rig = pulse(0);
    rig.wait(6 * PULSE.1 + 100);
    rig.trigger(0, PULSE.0);
    assert_eq!(rig.dots_until(|rig| rig.output(0) == 1), PULSE.1 + 4);
}

#[test]
fn a_new_duty_or_frequency_waits_for_the_next_step() {
    let mut rig = pulse(0);
    rig.wait(2 * PULSE.1 + 8);
    rig.write(&[(NR11, 0xC0), (NR13, 0xFF)]);
    assert_eq!(rig.dots_until(|rig| rig.output(0) == 1), PULSE.1);
    assert_eq!(rig.dots_until(|rig| rig.output(0) == 0), 4 * 4);
}

#[test]
fn a_wave_starts_at_its_second_sample_and_is_shifted_by_the_volume() {
    for (volume, shift) in [(0x00, 4), (0x20, 0), (0x40, 1), (0x60, 2)] {
        let mut rig = ramp(64);
        rig.write(&[(NR32, volume)]);
        rig.wait(8);
        let expected: Vec<u8> = (1..=40).map(|sample| (sample % 16) >> shift).collect();
        assert_eq!(rig.outputs(2, 40, 64), expected);
    }
}

#[test]
fn playing_wave_ram_is_reached_only_as_it_is_fetched() {
    let mut rig = ramp(6);
    let reads = [12, 4, 4, 4].map(|dots| {
        rig.wait(dots);
        rig.read(WAVE_RAM + 9)
    });
    assert_eq!(reads, [0x01, 0xFF, 0xFF, 0x23]);

    rig.write(&[(WAVE_RAM + 9, 0xAA)]);
    rig.wait(4);
    rig.write(&[(WAVE_RAM + 9, 0xBB)]);
    let ram = [1, 2, 9].map(|index| rig.apu.peek(WAVE_RAM + index));
    assert_eq!(ram, [0xAA, 0x45, 0x23]);
}

#[test]
fn retriggering_a_wave_during_a_fetch_corrupts_its_first_bytes() {
    let fetch_of_byte = |byte: u64| 6 + 2 * byte * 64;
    for (dots, first_bytes) in [
        (fetch_of_byte(2) - 2, [0x45, 0x23, 0x45, 0x67]),
        (fetch_of_byte(5) - 2, [0x89, 0xAB, 0xCD, 0xEF]),
        (fetch_of_byte(5) + 2, [0x01, 0x23, 0x45, 0x67]),
    ] {
        let mut rig = ramp(64);
        rig.wait(dots);
        rig.trigger(2, 0);
        let ram = [0, 1, 2, 3].map(|index| rig.apu.peek(WAVE_RAM + index));
        assert_eq!(ram, first_bytes);
    }
}

#[test]
fn noise_is_a_maximal_sequence_of_15_or_7_bits() {
    for (setting, bits) in [(0x00, 15), (0x08, 7)] {
        let mut rig = noise(setting);
        rig.wait(4);
        let length = (1 << bits) - 1;
        let outputs = rig.outputs(3, 2 * length, 8);
        let (first, second) = outputs.split_at(length);
        assert_eq!(first, second);
        assert_eq!(first.iter().position(|&high| high == 1), Some(bits - 1));
        assert_eq!(first.iter().filter(|&&high| high == 1).count(), length / 2);
    }
}

#[test]
fn noise_is_clocked_by_its_divisor_and_shift() {
    for (setting, period) in [(0x08, 8), (0x09, 16), (0x0F, 112), (0x38, 64), (0x5B, 1536)] {
        let mut rig = noise(setting);
        rig.dots_until(|rig| rig.output(3) == 1);
        assert_eq!(rig.dots_until(|rig| rig.output(3) == 0), 6 * period);
    }
    assert!(!noise(0xE8).outputs(3, 100, SECOND / 50).contains(&1));
}

#[test]
fn narrowing_the_noise_while_its_low_bits_are_ones_locks_it() {
    let mut rig = noise(0x00);
    rig.dots_until(|rig| rig.output(3) == 1);
    rig.write(&[(NR43, 0x08)]);
    assert!(!rig.outputs(3, 300, 8).contains(&0));
    rig.write(&[(NR43, 0x00)]);
    assert!(!rig.outputs(3, 300, 800).contains(&0));
}
