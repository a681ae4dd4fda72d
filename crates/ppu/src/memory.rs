//! VRAM and OAM as the CPU and DMA see them. The four locks open and close on different dots
//! (mooneye `lcdon_timing`, `lcdon_write_timing`).

use crate::Ppu;
use crate::oam_bug::OamAccess;
use crate::timing::{DRAW_DOT, M_CYCLE};

/// What a locked memory reads as.
const LOCKED: u8 = 0xFF;

impl Ppu {
    /// VRAM, whatever the locks.
    #[inline]
    pub fn vram(&self) -> &[u8; 0x2000] {
        &self.vram
    }

    /// OAM, whatever the locks.
    pub fn oam(&self) -> &[u8; 160] {
        &self.oam
    }

    /// The CPU reads $8000 to $9FFF.
    #[inline]
    pub fn read_vram(&mut self, now: u64, address: u16) -> u8 {
        self.sync(now);
        if self.is_drawing() || self.is_scanning() && self.dot() == DRAW_DOT {
            LOCKED
        } else {
            self.vram[usize::from(address & 0x1FFF)]
        }
    }

    /// The CPU writes $8000 to $9FFF.
    #[inline]
    pub fn write_vram(&mut self, now: u64, address: u16, value: u8) {
        self.sync(now);
        if !self.is_drawing() {
            self.poke_vram(address, value);
        }
    }

    /// Writes VRAM whatever the locks.
    #[inline]
    pub fn poke_vram(&mut self, address: u16, value: u8) {
        let address = usize::from(address & 0x1FFF);
        if self.vram[address] != value {
            self.leave_shortcut();
            self.vram[address] = value;
            self.vram_changes += 1;
            self.tile_cells.update(&self.vram, address);
        }
    }

    /// The CPU reads $FE00 to $FEFF. Beyond OAM there are zeros.
    pub fn read_oam(&mut self, now: u64, index: u8) -> u8 {
        self.sync(now);
        if self.corrupt_oam(index, OamAccess::Read) || self.is_drawing() || self.dma_index.is_some()
        {
            LOCKED
        } else {
            self.oam.get(usize::from(index)).copied().unwrap_or(0)
        }
    }

    /// The CPU writes $FE00 to $FEFF. In the scan's first and last M-cycles a write gets through,
    /// with the OAM bug.
    pub fn write_oam(&mut self, now: u64, index: u8, value: u8) {
        self.sync(now);
        let is_scanning = self.corrupt_oam(index, OamAccess::Write(value));
        if !is_scanning && !self.is_drawing() && self.dma_index.is_none() {
            self.poke_oam(index, value);
        }
    }

    /// Writes OAM whatever the locks.
    pub fn poke_oam(&mut self, index: u8, value: u8) {
        self.before_oam_changes();
        let index = usize::from(index);
        if let Some(byte) = self.oam.get_mut(index) {
            let old = std::mem::replace(byte, value);
            if index % 4 == 0 && old != value {
                self.line_index.toggle(index / 4, old);
                self.line_index.toggle(index / 4, value);
            }
        }
    }

    /// DMA writes a byte of OAM in the M-cycle of `now`, and holds OAM from then on.
    pub fn dma_write(&mut self, now: u64, index: u8, value: u8) {
        self.sync(now - 1);
        self.poke_oam(index, value);
        self.dma_index = Some(index);
    }

    /// As [`dma_write`](Self::dma_write) for each of `bytes`, an M-cycle apart from `now`.
    pub fn dma_write_all(&mut self, now: u64, first_index: u8, bytes: &[u8]) {
        let Some((&last, earlier)) = bytes.split_last() else {
            return;
        };
        let time_of = |offset: usize| now + offset as u64 * M_CYCLE;
        self.sync(now - 1);
        if self.reference || self.reads_oam_by(time_of(earlier.len())) {
            for (offset, &byte) in earlier.iter().enumerate() {
                self.dma_write(time_of(offset), first_index + offset as u8, byte);
            }
        } else {
            let target = &mut self.oam[first_index.into()..][..earlier.len()];
            if target != earlier {
                target.copy_from_slice(earlier);
                self.line_index.forget();
            }
        }
        self.dma_write(
            time_of(earlier.len()),
            first_index + earlier.len() as u8,
            last,
        );
    }

    /// DMA lets go of OAM in the M-cycle of `now`.
    pub fn dma_release(&mut self, now: u64) {
        self.sync(now - 1);
        self.catch_up_scan();
        self.dma_index = None;
    }

    pub(crate) fn before_oam_changes(&mut self) {
        self.catch_up_scan();
        if !self.scan.objects().is_empty() {
            self.leave_shortcut();
        }
    }
}
