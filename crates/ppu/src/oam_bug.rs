//! The OAM bug: an address in $FE00 to $FEFF during the scan corrupts the row being scanned
//! (blargg `oam_bug`).

use crate::{Oam, Ppu};

const ROW_BYTES: usize = 8;
const ROWS: usize = 20;

/// What the CPU does with an address in OAM's page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OamAccess {
    /// A plain read.
    Read,
    /// A write, or a step of the register that holds the address, or both.
    Write,
    /// A read together with a step.
    SteppingRead,
}

impl Ppu {
    /// The CPU puts an address in OAM's page on the bus at `now`.
    pub fn touch_oam(&mut self, now: u64, access: OamAccess) {
        self.sync(now);
        let row = (self.dot() / 4) as usize;
        if self.is_scanning() && self.dma_index.is_none() && (1..ROWS).contains(&row) {
            self.before_oam_changes();
            corrupt(&mut self.oam, row, access);
            self.line_index.forget();
        }
    }
}

fn corrupt(oam: &mut Oam, row: usize, access: OamAccess) {
    let rows = oam.as_chunks_mut::<ROW_BYTES>().0;
    if access == OamAccess::SteppingRead && (4..ROWS - 1).contains(&row) {
        for byte in 0..2 {
            let [a, b, c] = [row - 2, row - 1, row].map(|row| rows[row][byte]);
            let d = rows[row - 1][4 + byte];
            rows[row - 1][byte] = b & (a | c | d) | a & c & d;
        }
        (rows[row - 2], rows[row]) = (rows[row - 1], rows[row - 1]);
    }
    let mut corrupted = rows[row - 1];
    for byte in 0..2 {
        let (a, b, c) = (rows[row][byte], corrupted[byte], corrupted[4 + byte]);
        corrupted[byte] = match access {
            OamAccess::Write => (a ^ c) & (b ^ c) ^ c,
            OamAccess::Read | OamAccess::SteppingRead => b | a & c,
        };
    }
    rows[row] = corrupted;
}
