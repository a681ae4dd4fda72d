//! The OAM scan, which picks the first ten objects of a line at two dots an entry.

use crate::object::FIRST_Y;
use crate::pipeline::LAST_X;
use crate::{HEIGHT, Oam, Object, Ppu};

const MAX_PER_LINE: usize = 10;
const DOTS_PER_SLOT: u64 = 2;
const SLOTS: u8 = Object::SLOTS as u8;

/// An object that the scan picked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Found {
    pub slot: u8,
    /// The position as scanned; the tile and flags once fetched.
    pub object: Object,
    /// The opaque pixels of its row, once fetched.
    pub fetched: Option<u8>,
    /// Those of them that have reached the screen.
    pub visible: u8,
}

impl Found {
    /// Notes that its pixel at `x` has reached the screen.
    #[inline(always)]
    pub fn show_at(&mut self, x: u8) {
        self.visible |= 0x80 >> (x.wrapping_sub(self.object.x) % 8);
    }

    #[inline]
    pub fn is_beyond_screen(&self) -> bool {
        self.object.x > LAST_X
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scan {
    pub found: [Found; MAX_PER_LINE],
    pub count: u8,
    pub next_slot: u8,
    /// The slots that were on the line but came after the tenth.
    pub dropped: u64,
    /// The last word that the PPU read from OAM. While DMA holds OAM, the scan sees this in
    /// place of every entry (`strikethrough`).
    pub latch: [u8; 2],
}

impl Scan {
    #[inline]
    pub fn restart(&mut self) {
        (self.count, self.next_slot, self.dropped) = (0, 0, 0);
    }

    pub fn skip(&mut self) {
        self.restart();
        self.next_slot = SLOTS;
    }

    /// From left to right, which is also the order of priority.
    #[inline]
    pub fn objects(&self) -> &[Found] {
        &self.found[..self.count.into()]
    }

    #[inline]
    pub fn objects_mut(&mut self) -> &mut [Found] {
        &mut self.found[..self.count.into()]
    }

    #[inline]
    fn pick(&mut self, slot: u8, [y, x]: [u8; 2]) {
        let mut place = usize::from(self.count);
        if place >= MAX_PER_LINE {
            self.dropped |= 1 << slot;
            return;
        }
        while place > 0 && self.found[place - 1].object.x > x {
            self.found[place] = self.found[place - 1];
            place -= 1;
        }
        let object = Object {
            y,
            x,
            ..Object::default()
        };
        self.found[place] = Found {
            slot,
            object,
            ..Found::default()
        };
        self.count += 1;
    }

    pub fn is_valid(&self) -> bool {
        usize::from(self.count) <= MAX_PER_LINE
            && self.objects().is_sorted_by_key(|found| found.object.x)
            && self.next_slot <= SLOTS
            && self.dropped >> SLOTS == 0
            && self.found.iter().all(|found| found.slot < SLOTS)
    }
}

/// A cache of which slots lie on each line.
#[derive(Clone, Debug)]
pub(crate) struct LineIndex {
    slots: [u64; HEIGHT],
    /// The object height that it was built for, if it is built.
    height: Option<u8>,
}

impl Default for LineIndex {
    fn default() -> Self {
        Self {
            slots: [0; HEIGHT],
            height: None,
        }
    }
}

impl LineIndex {
    #[inline(never)]
    fn rebuild(&mut self, oam: &Oam, height: u8) {
        self.slots.fill(0);
        self.height = Some(height);
        for slot in 0..Object::SLOTS {
            self.toggle(slot, Object::in_slot(oam, slot).y);
        }
    }

    /// Adds a slot to the lines that it meets at `y`, or takes it off them.
    #[inline]
    pub fn toggle(&mut self, slot: usize, y: u8) {
        let Some(height) = self.height else { return };
        let line_of = |row: u8| {
            (usize::from(y) + usize::from(row))
                .saturating_sub(FIRST_Y.into())
                .min(HEIGHT)
        };
        for slots in &mut self.slots[line_of(0)..line_of(height)] {
            *slots ^= 1 << slot;
        }
    }

    #[inline(always)]
    pub fn is_known_empty(&self, line: u8, height: u8) -> bool {
        self.height == Some(height) && self.slots[usize::from(line)] == 0
    }

    /// Has it built anew when it is next needed.
    pub fn forget(&mut self) {
        self.height = None;
    }
}

fn position(oam: &Oam, slot: u8) -> [u8; 2] {
    let Object { y, x, .. } = Object::in_slot(oam, slot.into());
    [y, x]
}

impl Ppu {
    /// The scan is put off until something that it reads is about to change; then this is called.
    pub(crate) fn catch_up_scan(&mut self) {
        if self.is_scanning() {
            self.scan_up_to(self.slot_at_dot());
        }
    }

    /// While the CPU has OAM's address lines, two entries go unread (DocBoy
    /// `oam_scan_blocked_by_cpu_write`).
    pub(crate) fn blind_scan(&mut self) {
        let slot = self.slot_at_dot();
        self.scan_up_to(slot - 1);
        self.scan_entries(slot + 1, false);
    }

    fn slot_at_dot(&self) -> u8 {
        (self.dot() / DOTS_PER_SLOT) as u8
    }

    fn scan_up_to(&mut self, end: u8) {
        self.scan_entries(end, self.dma_index.is_none());
    }

    #[inline(never)]
    fn scan_entries(&mut self, end: u8, can_read: bool) {
        let height = self.registers.control.object_height();
        let is_on_line = |[y, _]: [u8; 2]| (self.line + FIRST_Y).wrapping_sub(y) < height;
        if !can_read && !is_on_line(self.scan.latch) && !self.reference {
            self.scan.next_slot = self.scan.next_slot.max(end);
        }
        while self.scan.next_slot < end {
            let slot = self.scan.next_slot;
            if can_read {
                self.scan.latch = position(&self.oam, slot);
            }
            if is_on_line(self.scan.latch) {
                self.scan.pick(slot, self.scan.latch);
            }
            self.scan.next_slot += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn finish_scan(&mut self) {
        if self.reference || self.scan.next_slot != 0 || self.dma_index.is_some() {
            return self.scan_up_to(SLOTS);
        }
        let height = self.registers.control.object_height();
        if self.line_index.height != Some(height) {
            self.line_index.rebuild(&self.oam, height);
        }
        let mut slots = self.line_index.slots[usize::from(self.line)];
        while slots != 0 {
            let slot = slots.trailing_zeros() as u8;
            slots &= slots - 1;
            self.scan.pick(slot, position(&self.oam, slot));
        }
        self.scan.latch = position(&self.oam, SLOTS - 1);
        self.scan.next_slot = SLOTS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_out_of_order_are_no_state_of_a_scan() {
        let mut scan = Scan::default();
        scan.pick(0, [16, 50]);
        scan.pick(1, [16, 20]);
        assert!(scan.is_valid());
        scan.objects_mut().reverse();
        assert!(!scan.is_valid());
    }
}
