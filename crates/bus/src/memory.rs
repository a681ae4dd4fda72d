//! Work RAM and high RAM, each at its own address in one flat array.
//!
//! The rest of the array is a cache of ROM. A page is opened when the CPU first meets it, and stays
//! open while nothing else answers there. An access to an open page is one check and one load.

use std::ops::Range;

pub(crate) const WORK_RAM: u16 = 0xC000;
pub(crate) const WORK_RAM_SIZE: usize = 0x2000;
/// Work RAM again, as far as OAM.
pub(crate) const ECHO_RAM: u16 = 0xE000;
/// With IE as its last byte.
pub(crate) const HIGH_RAM: u16 = 0xFF80;
pub(crate) const HIGH_RAM_SIZE: usize = 0x80;

const ADDRESSES: usize = 0x10000;
/// Small enough that high RAM does not share a page with the registers.
pub(crate) const PAGE_SIZE: usize = HIGH_RAM_SIZE;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Closed,
    Readable,
    Writable,
}

/// What the instructions in a page need before they run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    /// Nothing: none is watched, and all their bytes are open.
    Clear,
    /// A check of each.
    Checked,
    Unknown,
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Memory {
    bytes: [u8; ADDRESSES],
    pages: [Page; ADDRESSES / PAGE_SIZE],
    code: [Code; ADDRESSES / PAGE_SIZE],
    /// The edition of the watched addresses that `code` holds for.
    watched_edition: Option<u64>,
}

#[inline(always)]
fn page_of(address: u16) -> usize {
    usize::from(address) / PAGE_SIZE
}

impl Memory {
    pub fn new(work_ram: &[u8; WORK_RAM_SIZE], high_ram: &[u8; HIGH_RAM_SIZE]) -> Self {
        let mut memory = Self {
            bytes: [0; ADDRESSES],
            pages: [Page::Closed; _],
            code: [Code::Unknown; _],
            watched_edition: None,
        };
        memory.bytes[WORK_RAM.into()..][..WORK_RAM_SIZE].copy_from_slice(work_ram);
        memory.bytes[HIGH_RAM.into()..].copy_from_slice(high_ram);
        memory.pages[page_of(HIGH_RAM)] = Page::Readable;
        memory
    }

    /// Work RAM and high RAM, as [`new`](Self::new) takes them.
    pub fn rams(&self) -> (&[u8; WORK_RAM_SIZE], &[u8; HIGH_RAM_SIZE]) {
        let work_ram = &self.bytes.as_chunks().0[usize::from(WORK_RAM) / WORK_RAM_SIZE];
        (work_ram, &self.bytes.as_chunks().0[page_of(HIGH_RAM)])
    }

    /// Work RAM, or its echo.
    #[inline]
    pub fn work_ram(&self, address: u16) -> u8 {
        self.work_ram_from(address)[0]
    }

    #[inline]
    pub fn work_ram_from(&self, address: u16) -> &[u8] {
        &self.bytes[WORK_RAM.into()..][usize::from(address) % WORK_RAM_SIZE..WORK_RAM_SIZE]
    }

    #[inline]
    pub fn set_work_ram(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(WORK_RAM) + usize::from(address) % WORK_RAM_SIZE] = value;
    }

    #[inline(always)]
    pub fn high_ram(&self, address: u16) -> u8 {
        self.bytes[usize::from(address | HIGH_RAM)]
    }

    #[inline(always)]
    pub fn set_high_ram(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address | HIGH_RAM)] = value;
    }

    /// Reads, if the page is open.
    #[inline(always)]
    pub fn try_read(&self, address: u16) -> Option<u8> {
        (self.pages[page_of(address)] != Page::Closed).then(|| self.bytes[usize::from(address)])
    }

    /// Reads a byte of an instruction that is known to lie in open pages.
    #[inline(always)]
    pub fn fetch(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    #[inline(always)]
    pub fn code_at(&self, address: u16) -> Code {
        self.code[page_of(address)]
    }

    pub fn set_code_at(&mut self, address: u16, code: Code) {
        self.code[page_of(address)] = code;
    }

    /// Forgets what is known of the code, if that was for other watched addresses.
    #[inline]
    pub fn follow(&mut self, watched_edition: Option<u64>) {
        if std::mem::replace(&mut self.watched_edition, watched_edition) != watched_edition {
            self.code.fill(Code::Unknown);
        }
    }

    /// Whether a write to `address` has no effect but to be stored there.
    #[inline(always)]
    pub fn is_writable(&self, address: u16) -> bool {
        self.pages[page_of(address)] == Page::Writable || (HIGH_RAM..u16::MAX).contains(&address)
    }

    /// Writes where [`is_writable`](Self::is_writable) allows.
    #[inline(always)]
    pub fn store(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address)] = value;
    }

    /// Opens the page of ROM that `address` is in, which holds `contents`.
    pub fn open_rom(&mut self, address: u16, contents: &[u8; PAGE_SIZE]) {
        self.bytes.as_chunks_mut().0[page_of(address)] = *contents;
        self.pages[page_of(address)] = Page::Readable;
    }

    pub fn open_work_ram(&mut self) {
        self.pages[page_of(WORK_RAM)..][..WORK_RAM_SIZE / PAGE_SIZE].fill(Page::Writable);
    }

    #[inline]
    pub fn close(&mut self, addresses: Range<u16>) {
        let pages = page_of(addresses.start)..page_of(addresses.end);
        self.pages[pages.clone()].fill(Page::Closed);
        self.code[pages].fill(Code::Unknown);
    }
}
