//! The PPU as version 1 of save states holds it. Players' files depend on the order and the types
//! of these fields: never edit them.

use layout::{ByteArray, Layout, layouts, serde_through};
use serde::{Deserialize, Serialize};

use crate::{fetcher, pipeline, registers, row, scan, screen, stat, timing};

/// The stored PPU. It does not depend on the shortcuts: a line that they have put off is stored
/// as the pipeline would have it.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ppu(Fields);

impl Layout<crate::Ppu> for Ppu {
    fn store(live: &crate::Ppu) -> Self {
        Self(Fields::store(&live.without_shortcuts()))
    }

    fn restore(self) -> crate::Ppu {
        let mut live = self.0.restore();
        live.tile_cells.rebuild(&live.vram);
        for frame in [&mut live.screen.drawing, &mut live.screen.finished] {
            frame.scrolls.0.fill(live.registers.scroll());
        }
        live
    }
}

/// Each line's SCX, SCY and LCDC, in the picture being drawn and in the one on show. This is
/// stored beside the [`Ppu`]; without it, every line is taken to have the present scroll.
#[derive(Serialize, Deserialize)]
pub struct Scrolls([ByteArray<{ 144 * 3 }>; 2]);

impl Scrolls {
    /// Copies them from a PPU.
    pub fn of(live: &crate::Ppu) -> Self {
        Self([&live.screen.drawing, &live.screen.finished].map(|frame| {
            let mut bytes = [0; _];
            bytes.copy_from_slice(frame.scrolls.0.as_flattened());
            ByteArray::new(bytes)
        }))
    }

    /// Gives them back to the PPU that was restored.
    pub fn restore_in(self, live: &mut crate::Ppu) {
        let frames = [&mut live.screen.drawing, &mut live.screen.finished];
        for (frame, bytes) in frames.into_iter().zip(self.0) {
            frame.scrolls.0.as_flattened_mut().copy_from_slice(&*bytes);
        }
    }
}

serde_through!(Ppu for crate::Ppu);
serde_through!(Frame for crate::Frame);

layouts! {
    struct Fields for crate::Ppu {
        vram: ByteArray<0x2000>, oam: ByteArray<160>, registers: Registers, stat: Stat, scan: Scan,
        window: Window, pipeline: Pipeline, screen: Screen, dma_index: Option<u8>, signals: u8,
        now: u64, line: u8, line_start: u64, first_line: bool, event: Event, due: u64,
    } without { line_index, tile_cells, vram_changes, reference, whole_lines, plain_run_dots }

    struct Registers for registers::Registers {
        control: Control, late_control: Control, scy: u8, scx: u8, wy: u8, wx: u8, bgp: u8,
        obp: [u8; 2],
    }
    struct Control for registers::Control(u8);
    struct Stat for stat::Stat { enabled: u8, sources: u8, lyc: u8, compared_ly: u8 }
    enum Event for timing::Event {
        StepLy, ChangeMode, EndPulse, StartDrawing, DrawDot, DrawWholeLine, WrapComparedLy,
        CompareWrappedLy, BlankPicture,
    }

    struct Scan for scan::Scan {
        found: [Found; 10], count: u8, next_slot: u8, dropped: u64, latch: [u8; 2],
    }
    struct Found for scan::Found { slot: u8, object: Object, fetched: Option<u8>, visible: u8 }
    struct Object for crate::Object { y: u8, x: u8, tile: u8, flags: u8 }

    struct Window for pipeline::Window { y_matched: bool, x_matched: bool, active: bool, row: u8 }
    struct Pipeline for pipeline::Pipeline {
        x: u8, tile_fetcher: TileFetcher, object_fetcher: ObjectFetcher, window_column: u8,
        tile_fifo: [u8; 2], tile_fifo_is_window: bool, object_fifo: ObjectFifo, primed: bool,
        tile_phase: u8, scrolled: bool, next_object: u8, seemed_over: bool,
    }
    struct TileFetcher for fetcher::TileFetcher { dot: u8, tile: u8, planes: [u8; 2] }
    struct ObjectFetcher for fetcher::ObjectFetcher { dot: u8, planes: [u8; 2] }
    struct ObjectFifo for pipeline::ObjectFifo { planes: [u8; 2], owners: u32 }

    struct Screen for screen::Screen {
        drawing: Frame, finished: Frame, finished_at: u64, warmed_up: bool, stopped: bool,
        newest: ByteArray<80>,
    } without { recipes }
    struct Frame for crate::Frame {
        rows: Vec<Row>, objects: Vec<DrawnObject>, oam: ByteArray<160>, object_height: u8,
        lcd_on: bool,
    } without { scrolls }
    struct Row for row::Row { shades: ByteArray<40>, window: ByteArray<20> }
    struct DrawnObject for crate::DrawnObject {
        slot: u8, object: Object, height: u8, drawn_rows: u16, dropped_rows: u16,
        opaque: [u8; 16], visible: [u8; 16],
    }
}
