//! MBC3's real-time clock.

use std::time::Duration;

use bus::cartridge::ClockFileError;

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

#[test]
fn a_host_adds_the_time_of_a_pause_unless_the_game_has_halted_the_clock() {
    let mut running = set_to([0; 5]);
    let writes = running.ram_writes();
    running.advance_clock(SECOND / 2, Duration::from_millis(86_411_500));
    assert_eq!(time_at(&mut running, SECOND / 2), [12, 0, 0, 1, 0]);
    assert_eq!(running.ram_writes(), writes);

    let mut halted = set_to([0, 0, 0, 0, HALT]);
    halted.advance_clock(0, Duration::from_secs(12));
    assert_eq!(time_at(&mut halted, 0)[0], 0);
}

#[test]
fn a_held_clock_stands_still_and_holds_add_up() {
    let mut cartridge = set_to([0; 5]);
    cartridge.hold_clock(2 * SECOND, Duration::from_secs(2));
    cartridge.hold_clock(3 * SECOND, Duration::from_secs(1));
    let seconds = [3, 4, 5, 6, 7].map(|at| time_at(&mut cartridge, at * SECOND)[0]);
    assert_eq!(seconds, [2, 2, 2, 3, 4]);
}

#[test]
fn a_saves_stamp_can_be_read_to_be_written_again() {
    let cartridge = set_to([0; 5]);
    let save = cartridge.battery(0, 1_700_000_000);
    let stamps = [0, 4, 48].map(|cut| cartridge.battery_stamp(&save[..save.len() - cut]));
    assert_eq!(stamps, [Some(1_700_000_000), Some(1_700_000_000), None]);
    assert_eq!(crate::cartridge(MBC3, 2, 2).battery_stamp(&save), None);
}

#[test]
fn a_clock_file_is_read_in_each_layout() {
    const ZERO_AT: u32 = 1_700_000_000;
    let later = u64::from(ZERO_AT) + 86_400 + 2 * 3600 + 3 * 60 + 4;
    let footer = set_to([0; 5]).battery(0, ZERO_AT.into()).split_off(8 * KIB);
    let gambatte = ZERO_AT.to_be_bytes();
    let libretro = u64::from(ZERO_AT).to_le_bytes();
    for file in [&gambatte[..], &libretro, &footer, &footer[..44]] {
        let mut cartridge = set_to([9; 5]);
        assert_eq!(cartridge.load_clock_file(file, 0, later), Ok(()));
        assert_eq!(time_at(&mut cartridge, SECOND), [5, 3, 2, 1, 0]);
    }
    let refusal = |mut cartridge: Cartridge, file| cartridge.load_clock_file(file, 0, later);
    assert_eq!(
        refusal(set_to([0; 5]), &[0; 5][..]),
        Err(ClockFileError::UnknownSize(5))
    );
    assert_eq!(
        refusal(cartridge(MBC3, 2, 2), &gambatte),
        Err(ClockFileError::NoClock)
    );
}
