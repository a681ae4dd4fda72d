//! MBC3's real-time clock.

use crate::*;

const SECONDS: u8 = 0x08;
const MINUTES: u8 = 0x09;
const CONTROL: u8 = 0x0C;
const HALT: u8 = 0x40;

fn write(cartridge: &mut Cartridge, now: u64, register: u8, value: u8) {
    cartridge.write_control(now, RAM_SELECT, register);
    cartridge.write_ram(now, RAM, value);
}

/// A cartridge whose seconds, minutes, hours, days and control register are set at time 0.
pub fn set_to(time: [u8; 5]) -> Cartridge {
    let mut cartridge = cartridge(MBC3_WITH_CLOCK, 2, 2);
    for (register, value) in (SECONDS..).zip(time) {
        write(&mut cartridge, 0, register, value);
    }
    cartridge
}

pub fn latched(cartridge: &mut Cartridge) -> [u8; 5] {
    [0, 1, 2, 3, 4].map(|index| {
        cartridge.write_control(0, RAM_SELECT, SECONDS + index);
        cartridge.read_ram(RAM)
    })
}

pub fn time_at(cartridge: &mut Cartridge, now: u64) -> [u8; 5] {
    cartridge.write_control(now, MODE, 1);
    latched(cartridge)
}

#[test]
fn the_game_sees_the_time_of_the_last_latch() {
    let mut cartridge = set_to([5, 0, 0, 0, 0]);
    assert_eq!(latched(&mut cartridge)[0], 0);
    assert_eq!(time_at(&mut cartridge, SECOND - 4)[0], 5);
    assert_eq!(time_at(&mut cartridge, SECOND)[0], 6);
}

#[test]
fn counters_carry_at_their_limits_and_wrap_without_carry_beyond_them() {
    for (before, after) in [
        ([59, 59, 23, 0xFF, 0], [0, 0, 0, 0, 1]),
        ([59, 59, 23, 0xFF, 1], [0, 0, 0, 0, 0x80]),
        ([0, 0, 0, 0, 0x80], [1, 0, 0, 0, 0x80]),
        ([60, 63, 31, 0, 0], [61, 63, 31, 0, 0]),
        ([63, 1, 0, 0, 0], [0, 1, 0, 0, 0]),
        ([59, 63, 1, 0, 0], [0, 0, 1, 0, 0]),
        ([59, 59, 31, 1, 0], [0, 0, 0, 1, 0]),
        ([0xFF; 5], [0x3F, 0x3F, 0x1F, 0xFF, 0xC1]),
    ] {
        assert_eq!(time_at(&mut set_to(before), SECOND), after);
    }
}

#[test]
fn a_long_wait_equals_its_seconds_one_by_one() {
    let start = [61, 62, 29, 0xFF, 1];
    let mut stepped = set_to(start);
    for seconds in 0..200_000 {
        stepped.write_control(seconds * SECOND, MODE, 0);
        if seconds % 997 == 0 {
            let jumped = time_at(&mut set_to(start), seconds * SECOND);
            assert_eq!(jumped, latched(&mut stepped));
        }
    }
}

#[test]
fn only_writing_the_seconds_restarts_the_second() {
    for (register, seconds) in [(SECONDS, 0), (MINUTES, 1)] {
        let mut cartridge = set_to([0; 5]);
        write(&mut cartridge, SECOND / 2, register, 0);
        assert_eq!(time_at(&mut cartridge, SECOND)[0], seconds);
    }
}

#[test]
fn halting_keeps_the_fraction_of_the_second() {
    let mut cartridge = set_to([0; 5]);
    write(&mut cartridge, SECOND - 8, CONTROL, HALT);
    write(&mut cartridge, 9 * SECOND, CONTROL, 0);
    assert_eq!(time_at(&mut cartridge, 9 * SECOND + 4)[0], 0);
    assert_eq!(time_at(&mut cartridge, 9 * SECOND + 8)[0], 1);
}

#[test]
fn a_cartridge_without_a_clock_has_nothing_in_its_place() {
    assert_eq!(time_at(&mut cartridge(MBC3, 2, 3), SECOND), [0xFF; 5]);
}

#[test]
fn switching_off_resets_the_mapper_and_keeps_what_the_battery_holds() {
    let mut cartridge = set_to([5, 0, 0, 0, 0]);
    cartridge.write_control(0, RAM_SELECT, 0);
    cartridge.write_ram(0, RAM, 7);
    let mut restarted = cartridge.after_power_off(3 * SECOND);
    assert_eq!(restarted.read_ram(RAM), 0xFF);
    restarted.write_control(0, RAM_ENABLE, 0x0A);
    assert_eq!(restarted.read_ram(RAM), 7);
    assert_eq!(time_at(&mut restarted, SECOND)[0], 9);
}
