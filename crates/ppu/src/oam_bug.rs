//! The OAM bug: an address in $FE00 to $FEFF during the scan corrupts OAM (blargg `oam_bug`).
//!
//! OAM is twenty rows of four words, and the scan opens a row each M-cycle. The CPU's access keeps
//! the last row's bits on the lines, so rows that open take them on. In one word, several rows
//! pull against each other. The patterns are those of DocBoy's `oam_bug` tests.

use crate::timing::M_CYCLE;
use crate::{Oam, Ppu};

type Row = [u16; 4];
const ROWS: usize = 20;
/// The word of a row that the scan reads last.
const SCANNED_LAST: usize = 2;

/// What the CPU does with an address in OAM's page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OamAccess {
    Read,
    Write(u8),
    /// It only drives the address, to step the register that holds it.
    Step,
}

impl Ppu {
    /// The CPU steps a register that holds an address in OAM's page.
    pub fn drive_oam(&mut self, now: u64) {
        self.sync(now);
        self.corrupt_oam(0, OamAccess::Step);
    }

    /// Applies the bug if the scan is on, and says whether it is.
    pub(crate) fn corrupt_oam(&mut self, index: u8, access: OamAccess) -> bool {
        if !self.is_scanning() || self.dma_index.is_some() {
            return false;
        }
        let opening = (self.dot() / M_CYCLE) as usize;
        let index = usize::from(index);
        let mut rows = to_rows(&self.oam);
        match (opening, access) {
            (1..ROWS, OamAccess::Read) => read_mid_scan(&mut rows, opening),
            (1..ROWS, _) => write_mid_scan(&mut rows, opening),
            _ if access == OamAccess::Step || index >= self.oam.len() => return true,
            (0, _) => access_before_scan(&mut rows, index, access),
            _ => access_after_scan(&mut rows, index, access),
        }
        if (1..ROWS).contains(&opening) {
            self.blind_scan();
        }
        self.before_oam_changes();
        for (bytes, word) in self
            .oam
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(rows.as_flattened())
        {
            *bytes = word.to_le_bytes();
        }
        self.line_index.forget();
        true
    }
}

fn to_rows(oam: &Oam) -> [Row; ROWS] {
    let words = oam.as_chunks().0;
    std::array::from_fn(|row| std::array::from_fn(|word| u16::from_le_bytes(words[row * 4 + word])))
}

/// A bit of `held` flips only where all the `others` are against it.
fn outvoted(held: u16, others: impl IntoIterator<Item = u16>) -> u16 {
    let (any, all) = others
        .into_iter()
        .fold((0, u16::MAX), |(any, all), word| (any | word, all & word));
    held & any | all
}

/// As [`outvoted`] by two others, except that bits only rise.
fn raised(held: u16, [first, second]: [u16; 2]) -> u16 {
    held | first & second
}

fn store(rows: &mut [Row; ROWS], index: usize, value: u8) {
    let word = &mut rows[index / 8][index / 2 % 4];
    let mut bytes = word.to_le_bytes();
    bytes[index % 2] = value;
    *word = u16::from_le_bytes(bytes);
}

fn write_mid_scan(rows: &mut [Row; ROWS], opening: usize) {
    let mut held = rows[opening - 1];
    held[0] = outvoted(held[0], [rows[opening][0], held[SCANNED_LAST]]);
    rows[opening] = held;
}

/// A read also changes the last row, and those that the row counter passes as its carry ripples.
fn read_mid_scan(rows: &mut [Row; ROWS], opening: usize) {
    let passed: &[usize] = match opening.trailing_zeros() {
        0 => &[],
        1 => &[opening - 2],
        2 => &[opening - 2, opening - 4],
        _ => &[opening - 2, opening - 4, 0],
    };
    let mut held = rows[opening - 1];
    let rivals = [rows[opening][0], held[SCANNED_LAST]];
    held[0] = if passed.is_empty() {
        raised(held[0], rivals)
    } else {
        let passed_words = passed.iter().map(|&row| rows[row][0]);
        outvoted(held[0], passed_words.chain(rivals))
    };
    for &row in passed.iter().chain(&[opening - 1, opening]) {
        rows[row] = held;
    }
}

/// The CPU's row is the last one open as the scan opens its first.
fn access_before_scan(rows: &mut [Row; ROWS], index: usize, access: OamAccess) {
    if let OamAccess::Write(value) = access {
        store(rows, index, value);
    }
    let mut held = rows[index / 8];
    held[0] = outvoted(held[0], [rows[0][0], held[index / 2 % 4]]);
    rows[0] = held;
}

/// The CPU's row opens while the scan's last is still held.
fn access_after_scan(rows: &mut [Row; ROWS], index: usize, access: OamAccess) {
    let (row, word) = (index / 8, index / 2 % 4);
    let mut held = rows[ROWS - 1];
    let rivals = [rows[row][word], held[SCANNED_LAST]];
    held[word] = match access {
        OamAccess::Read if word > SCANNED_LAST => raised(held[word], rivals),
        _ => outvoted(held[word], rivals),
    };
    rows[row] = held;
    match access {
        OamAccess::Write(value) => store(rows, index, value),
        _ => rows[ROWS - 1] = held,
    }
}
