//! OAM DMA: a second master of the buses, which copies a byte each M-cycle.

use crate::M_CYCLE;
use crate::divider::NEVER;
use crate::interrupts::Notices;
use crate::map::Bus;
use crate::memory::{ECHO_RAM, HIGH_RAM, WORK_RAM};

pub(crate) const DMA: u16 = 0xFF46;

const LENGTH: u8 = 160;
/// One M-cycle passes between the write and the first byte (mooneye `oam_dma_start`).
const START_DELAY: u64 = 2 * M_CYCLE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    /// The next byte to copy, and when. At `LENGTH` the transfer lets go instead.
    pub index: u8,
    pub due: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Dma {
    /// A write redirects a running transfer at once.
    pub page: u8,
    pub running: Option<Transfer>,
    /// The running transfer goes on until this one starts (mooneye `oam_dma_restart`).
    pub starting: Option<Transfer>,
}

impl Default for Dma {
    fn default() -> Self {
        Self {
            page: 0xFF,
            running: None,
            starting: None,
        }
    }
}

impl Dma {
    #[inline]
    pub fn is_active(&self) -> bool {
        self.running.is_some() || self.starting.is_some()
    }

    /// DMA sees only the cartridge's bus from $E000 up, where work RAM echoes.
    fn source(&self, index: u8) -> u16 {
        match u16::from_be_bytes([self.page, index]) {
            address @ ECHO_RAM.. => address - (ECHO_RAM - WORK_RAM),
            address => address,
        }
    }

    /// When the buses are free again.
    #[inline]
    pub fn next_event(&self) -> u64 {
        let end = |transfer: Transfer| transfer.due + u64::from(LENGTH - transfer.index) * M_CYCLE;
        self.starting.or(self.running).map_or(NEVER, end)
    }

    /// The transfer shares the CPU's clock, so it waits out a `HALT` or `STOP`.
    pub fn postpone(&mut self, dots: u64) {
        for transfer in [&mut self.running, &mut self.starting]
            .into_iter()
            .flatten()
        {
            transfer.due += dots;
        }
    }

    pub fn is_valid(&self, now: u64) -> bool {
        let soon = |transfer: Transfer| (now + 1..=now + START_DELAY).contains(&transfer.due);
        self.running
            .is_none_or(|transfer| soon(transfer) && (1..=LENGTH).contains(&transfer.index))
            && self
                .starting
                .is_none_or(|transfer| soon(transfer) && transfer.index == 0)
    }
}

fn is_vram(address: u16) -> bool {
    (0x8000..0xA000).contains(&address)
}

impl Bus {
    pub fn start_dma(&mut self, page: u8) {
        self.dma.page = page;
        self.dma.starting = Some(Transfer {
            index: 0,
            due: self.now + START_DELAY,
        });
        self.schedule.notices |= Notices::DMA_STARTED;
        self.schedule.limit = 0;
        self.memory.close(0..HIGH_RAM);
        self.collect_requests();
    }

    #[inline]
    pub fn sync_dma(&mut self, to: u64) {
        if self.dma.is_active() {
            self.run_dma(to);
        }
    }

    fn run_dma(&mut self, to: u64) {
        if let Some(next) = self.dma.starting.take_if(|next| next.due <= to) {
            self.copy_until(next.due - 1);
            self.dma.running = Some(next);
        }
        self.copy_until(to);
    }

    fn copy_until(&mut self, to: u64) {
        let Some(Transfer { index, due }) = self.dma.running.filter(|next| next.due <= to) else {
            return;
        };
        let count = ((to - due) / M_CYCLE + 1).min((LENGTH - index).into()) as u8;
        let mut bytes = [0; LENGTH as usize];
        let bytes = &mut bytes[..count.into()];
        self.read_memory_from(self.dma.source(index), bytes);
        self.ppu.dma_write_all(due, index, bytes);

        let (index, due) = (index + count, due + u64::from(count) * M_CYCLE);
        self.dma.running = (due > to).then_some(Transfer { index, due });
        if self.dma.running.is_none() {
            self.ppu.dma_release(due);
        }
    }

    fn read_memory_from(&self, start: u16, bytes: &mut [u8]) {
        if start >= WORK_RAM {
            bytes.copy_from_slice(&self.memory.work_ram_from(start)[..bytes.len()]);
        } else {
            for (byte, address) in bytes.iter_mut().zip(start..) {
                *byte = self.read_memory(address);
            }
        }
    }

    /// If DMA is using the bus that `address` is on, the address that it has put there. VRAM has
    /// one bus; the cartridge and work RAM share the other.
    pub fn dma_conflict(&self, address: u16) -> Option<u16> {
        let transfer = self.dma.running?;
        let source = self.dma.source(transfer.index - 1);
        (address < 0xFE00 && is_vram(address) == is_vram(source)).then_some(source)
    }

    /// A CPU write that conflicts lands in OAM in place of DMA's byte. Work RAM drives the bus
    /// against it, so from there the two are ANDed.
    pub fn write_in_conflict(&mut self, source: u16, value: u8) {
        let driven = if source >= WORK_RAM {
            self.read_memory(source)
        } else {
            0xFF
        };
        self.ppu.poke_oam(source as u8, value & driven);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transfer_that_should_have_started_is_not_valid() {
        let starting_at = |due| Dma {
            starting: Some(Transfer { index: 0, due }),
            ..Dma::default()
        };
        let are_valid = [0, 4, 8, 12].map(|due| starting_at(due).is_valid(0));
        assert_eq!(are_valid, [false, true, true, false]);
    }
}
