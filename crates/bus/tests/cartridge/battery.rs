//! Save files, ours and other emulators'.

use bus::cartridge::MAX_BATTERY_SIZE;
use bus::{BatteryError, BatteryFit};

use crate::clock::{latched, set_to, time_at};
use crate::*;

const SAVED_AT: u64 = 1_700_000_000;

fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

/// 8 KiB of RAM and a footer: live at 4 days 3:02:01, latched at 0:00:09.
fn save_with_clock() -> Vec<u8> {
    let registers = [1u32, 2, 3, 4, 0, 9, 0, 0, 0, 0].map(u32::to_le_bytes);
    let stamp = SAVED_AT.to_le_bytes();
    [&pattern(8 * KIB), registers.as_flattened(), &stamp].concat()
}

#[test]
fn a_save_of_any_size_loads_and_is_written_at_the_true_size() {
    for (size, fit) in [
        (32 * KIB, BatteryFit::Exact),
        (128 * KIB, BatteryFit::Padded),
        (32 * KIB + 48, BatteryFit::Padded),
        (2 * KIB, BatteryFit::Short),
        (0, BatteryFit::Short),
    ] {
        let mut cartridge = cartridge(MBC5, 2, 3);
        let mut file = pattern(size);
        assert_eq!(cartridge.load_battery(&file, 0, None), Ok(fit));
        assert_eq!(fit.needs_backup(), size != 32 * KIB);
        file.resize(32 * KIB, 0xFF);
        assert_eq!(cartridge.battery(0, 0), file);
    }
}

#[test]
fn mbc2_saves_load_plain_padded_or_packed() {
    for (file, fit) in [
        ([0x01, 0x02].repeat(256), BatteryFit::Exact),
        ([0xF1, 0xF2].repeat(4 * KIB), BatteryFit::Padded),
        ([0x21].repeat(256), BatteryFit::Packed),
    ] {
        let mut cartridge = cartridge(MBC2, 2, 0);
        assert_eq!(cartridge.load_battery(&file, 0, None), Ok(fit));
        assert_eq!(cartridge.battery(0, 0), [0xF1, 0xF2].repeat(256));
    }
}

#[test]
fn footers_of_44_and_48_bytes_are_read_and_48_are_written() {
    let file = save_with_clock();
    for file_end in [file.len() - 4, file.len()] {
        let mut cartridge = set_to([0; 5]);
        let fit = cartridge.load_battery(&file[..file_end], SECOND, Some(SAVED_AT));
        assert_eq!(fit, Ok(BatteryFit::Exact));
        assert_eq!(latched(&mut cartridge), [9, 0, 0, 0, 0]);
        assert_eq!(cartridge.battery(SECOND, SAVED_AT), file);
    }
}

#[test]
fn the_clock_catches_up_only_with_a_later_wall_clock() {
    for (unix_time, time) in [
        (Some(SAVED_AT + 86_400 + 61), [2, 3, 3, 5, 0]),
        (Some(SAVED_AT - 100), [1, 2, 3, 4, 0]),
        (None, [1, 2, 3, 4, 0]),
    ] {
        let mut cartridge = set_to([0; 5]);
        let file = save_with_clock();
        cartridge.load_battery(&file, 0, unix_time).unwrap();
        assert_eq!(time_at(&mut cartridge, 0), time);
    }
}

#[test]
fn a_save_has_the_time_it_was_made_and_an_unstamped_one_does_not_age() {
    let file = set_to([1, 0, 0, 0, 0]).battery(5 * SECOND, 0);
    let mut cartridge = set_to([0; 5]);
    cartridge.load_battery(&file, 0, Some(SAVED_AT)).unwrap();
    assert_eq!(time_at(&mut cartridge, 0), [6, 0, 0, 0, 0]);
}

#[test]
fn only_changes_count_as_writes() {
    let mut cartridge = cartridge(MBC5, 2, 2);
    cartridge.load_battery(&pattern(8 * KIB), 0, None).unwrap();
    cartridge.write_ram(0, RAM + 3, 3);
    assert_eq!(cartridge.ram_writes(), 0);
    cartridge.write_ram(0, RAM + 3, 4);
    assert_eq!(cartridge.ram_writes(), 1);
}

#[test]
fn what_cannot_be_this_cartridges_save_is_refused() {
    let huge = vec![0; MAX_BATTERY_SIZE + 1];
    let result = cartridge(MBC5, 2, 2).load_battery(&huge, 0, None);
    assert_eq!(result, Err(BatteryError::TooLarge));
    let result = cartridge(0, 2, 0).load_battery(&[1], 0, None);
    assert_eq!(result, Err(BatteryError::NothingToLoad));
}

#[test]
fn random_saves_load_and_come_back_stable() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let type_code = [MBC1, MBC2, MBC3_WITH_CLOCK, 0x0F][rng.usize(..4)];
        let mut cartridge = cartridge(type_code, 2, rng.u8(..3));
        let mut file = vec![0; 256 * rng.usize(..40) + [0, 44, 48, 7][rng.usize(..4)]];
        rng.fill(&mut file);
        let wall_clock = Some(rng.u64(..));
        cartridge.load_battery(&file, 0, wall_clock).unwrap();

        let saved = cartridge.battery(SECOND, 0);
        let fit = cartridge.load_battery(&saved, SECOND, None);
        assert_eq!(fit, Ok(BatteryFit::Exact));
        assert_eq!(cartridge.battery(SECOND, 0), saved);
    }
}
