//! The Game Boy's picture processor.
//!
//! Time is a count of dots that never goes back. The PPU runs only when asked to catch up, and
//! [`Ppu::next_event`] says how long it may be left alone. The dot-by-dot `pipeline` is the
//! specification of drawing; `whole_line` is the shortcut for lines that nothing disturbs, and
//! `pipeline::plain_run` the one for the quiet stretches of the others.

#![forbid(unsafe_code)]

mod bare_lines;
mod cell;
mod fetcher;
mod forecast;
mod frame;
mod memory;
mod oam_bug;
mod object;
mod pipeline;
mod ports;
mod registers;
mod row;
mod scan;
mod screen;
mod stat;
mod status;
mod timing;
pub mod version1;
mod whole_line;

use std::borrow::Cow;

pub use frame::{Frame, HEIGHT, LineScroll, RgbPalette, Source, WIDTH};
pub use object::{DrawnObject, Object};
pub use timing::DOTS_PER_FRAME;

use cell::TileCells;
use pipeline::{Pipeline, Window};
use registers::Registers;
use scan::{LineIndex, Scan};
use screen::Screen;
use stat::Stat;
use timing::Event;

/// The bits of [`Ppu::take_signals`].
pub mod signal {
    /// The VBlank interrupt is requested. This is its bit in IF.
    pub const VBLANK: u8 = 0x01;
    /// The STAT interrupt is requested. This is its bit in IF.
    pub const STAT: u8 = 0x02;
    /// Line 0 has begun.
    pub const PICTURE_STARTED: u8 = 0x04;
    /// There is a new finished picture.
    pub const PICTURE_FINISHED: u8 = 0x08;
}

pub(crate) type Vram = [u8; 0x2000];
pub(crate) type Oam = [u8; 160];

/// The PPU, with VRAM and OAM.
#[derive(Clone, Debug)]
pub struct Ppu {
    vram: Vram,
    oam: Oam,
    registers: Registers,
    stat: Stat,
    scan: Scan,
    window: Window,
    pipeline: Pipeline,
    screen: Screen,
    /// The OAM byte that DMA is writing, while it holds OAM.
    dma_index: Option<u8>,
    signals: u8,

    /// How far the PPU has got.
    now: u64,
    line: u8,
    /// When LY last stepped. This wraps below zero for the line that the boot ROM leaves.
    line_start: u64,
    /// The line that the LCD was switched on in has no OAM scan.
    first_line: bool,
    event: Event,
    due: u64,

    line_index: LineIndex,
    tile_cells: TileCells,
    /// How often a byte of VRAM has changed.
    vram_changes: u64,
    reference: bool,
    whole_lines: u64,
    plain_run_dots: u64,
}

impl Ppu {
    /// The state at power-on, with the LCD off.
    pub fn power_on() -> Self {
        Self {
            vram: [0; 0x2000],
            oam: [0; 160],
            registers: Registers::default(),
            stat: Stat::default(),
            scan: Scan::default(),
            window: Window::default(),
            pipeline: Pipeline::default(),
            screen: Screen::default(),
            dma_index: None,
            signals: 0,
            now: 0,
            line: 0,
            line_start: 0,
            first_line: false,
            event: Event::BlankPicture,
            due: DOTS_PER_FRAME,
            line_index: LineIndex::default(),
            tile_cells: TileCells::default(),
            vram_changes: 0,
            reference: false,
            whole_lines: 0,
            plain_run_dots: 0,
        }
    }

    /// The state that the boot ROM leaves at time 0, having filled `vram`.
    pub fn post_boot(vram: [u8; 0x2000]) -> Self {
        let mut ppu = Self {
            vram,
            registers: Registers::POST_BOOT,
            ..Self::power_on()
        };
        ppu.tile_cells.rebuild(&ppu.vram);
        ppu.enter_post_boot_phase();
        ppu
    }

    /// Turns the shortcuts off, or on again.
    pub fn set_reference(&mut self, reference: bool) {
        self.reference = reference;
        self.leave_shortcut();
    }

    /// The PPU as it would be if no line had been put off.
    fn without_shortcuts(&self) -> Cow<'_, Self> {
        let mut exact = Cow::Borrowed(self);
        if self.event == Event::DrawWholeLine {
            exact.to_mut().leave_shortcut();
        }
        exact
    }

    /// How many lines were drawn in one pass.
    pub fn whole_lines(&self) -> u64 {
        self.whole_lines
    }

    /// How many dots of disturbed lines were run a stretch at a time.
    pub fn plain_run_dots(&self) -> u64 {
        self.plain_run_dots
    }

    /// The last finished picture.
    pub fn picture(&self) -> &Frame {
        &self.screen.finished
    }

    /// The [`signal`]s raised since the last call.
    #[inline]
    pub fn take_signals(&mut self) -> u8 {
        std::mem::take(&mut self.signals)
    }

    /// Whether a deserialised PPU is one that a console could be in at `now`.
    pub fn is_valid(&self, now: u64) -> bool {
        self.timing_is_valid(now)
            && self.scan.is_valid()
            && self.pipeline.is_valid(&self.scan)
            && self.screen.is_valid()
            && self
                .dma_index
                .is_none_or(|index| usize::from(index) < self.oam.len())
    }
}
