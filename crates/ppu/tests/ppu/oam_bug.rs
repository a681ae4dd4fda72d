//! The patterns of the OAM bug. In each case the CPU uses the second byte of row 12.

use crate::rig::*;

type Rows = [[u8; 8]; 20];

const INDEX: u8 = 12 * 8 + 1;

/// Rows whose first and third words meet in every mix of bits, and whose second names the row.
fn before() -> Rows {
    std::array::from_fn(|row| {
        let first = [0xCC, 0xF0, 0x33, 0x0F][row % 4];
        [first, first, row as u8, 0, 0xAA, 0xAA, 0, 0]
    })
}

/// `rows` with each of `targets` replaced by `source`, whose first word becomes `first`.
fn copied(source: usize, first: [u8; 2], targets: &[usize]) -> Rows {
    let mut rows = before();
    let mut row = rows[source];
    row[..2].copy_from_slice(&first);
    for &target in targets {
        rows[target] = row;
    }
    rows
}

fn after(new: &dyn Fn() -> Rig, (line, dot): (u64, u64), access: impl Fn(&mut Rig, u64)) -> Rows {
    let mut rig = new();
    for (index, &byte) in (0..).zip(before().as_flattened()) {
        rig.ppu.poke_oam(index, byte);
    }
    let now = rig.at(line, dot).now;
    access(&mut rig, now);
    rig.ppu.oam().as_chunks().0.try_into().unwrap()
}

fn read(rig: &mut Rig, now: u64) {
    rig.ppu.read_oam(now, INDEX);
}

fn write(rig: &mut Rig, now: u64) {
    rig.ppu.write_oam(now, INDEX, 0x66);
}

fn step(rig: &mut Rig, now: u64) {
    rig.ppu.drive_oam(now);
}

#[test]
fn a_write_or_a_step_copies_the_last_row_with_a_majority_for_its_first_word() {
    both_ways(|new| {
        let expected = copied(4, [0xE8; 2], &[5]);
        assert_eq!(after(new, (1, 20), write), expected);
        assert_eq!(after(new, (1, 20), step), expected);
    });
}

#[test]
fn a_read_reaches_further_back_the_rounder_the_rows_number() {
    both_ways(|new| {
        assert_eq!(after(new, (1, 20), read), copied(4, [0xEC; 2], &[4, 5]));
        assert_eq!(after(new, (1, 24), read), copied(5, [0xF0; 2], &[4, 5, 6]));
        assert_eq!(
            after(new, (1, 48), read),
            copied(11, [0x0F; 2], &[8, 10, 11, 12])
        );
        assert_eq!(
            after(new, (1, 32), read),
            copied(7, [0x0F; 2], &[0, 4, 6, 7, 8])
        );
    });
}

#[test]
fn at_the_scans_start_the_cpus_row_lands_in_the_first() {
    both_ways(|new| {
        assert_eq!(after(new, (1, 0), read), copied(12, [0xCC; 2], &[0]));
        assert_eq!(
            after(new, (1, 0), write),
            copied(12, [0xCC, 0x66], &[0, 12])
        );
    });
}

#[test]
fn at_the_scans_end_the_last_row_lands_in_the_cpus() {
    both_ways(|new| {
        assert_eq!(after(new, (1, 80), read), copied(19, [0x8E; 2], &[12, 19]));
        assert_eq!(after(new, (1, 80), write), copied(19, [0x8E, 0x66], &[12]));
    });
}

#[test]
fn nothing_is_corrupted_outside_the_scan_or_by_a_step_at_its_ends() {
    both_ways(|new| {
        for place in [(1, 84), (1, 400), (144, 20)] {
            assert_eq!(after(new, place, read), before());
        }
        for place in [(1, 0), (1, 80), (1, 400), (144, 20)] {
            assert_eq!(after(new, place, step), before());
        }
    });
}

#[test]
fn the_scan_misses_the_entry_that_it_was_reading() {
    both_ways(|new| {
        let mut rig = new();
        let now = rig.object(9, [16, 32, 0, 0]).at(1, 20).now;
        step(&mut rig, now);
        assert_eq!(rig.penalty(1), 11, "only the copy in slot 11 is found");
        assert_eq!(rig.penalty(2), 17);
    });
}
