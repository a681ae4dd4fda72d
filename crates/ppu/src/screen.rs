//! The LCD: the picture being drawn, the one on show, and the record of their objects.

use crate::object::planes;
use crate::registers::Control;
use crate::row::Row;
use crate::whole_line::Recipe;
use crate::{DOTS_PER_FRAME, DrawnObject, Frame, HEIGHT, Oam, Object, Ppu};

#[derive(Clone, Debug)]
pub(crate) struct Screen {
    pub drawing: Frame,
    pub finished: Frame,
    pub finished_at: u64,
    /// The LCD does not show the first frame after it is switched on.
    pub warmed_up: bool,
    /// Nor does it show anything in `STOP`.
    pub stopped: bool,
    /// For each slot, its newest entry in the objects of `drawing`, if that is in range.
    pub newest: [u8; Object::SLOTS * 2],
    pub recipes: Recipes,
}

/// A cache of what each row of the two pictures was drawn from, if it holds nothing else.
#[derive(Clone, Debug)]
pub(crate) struct Recipes {
    drawing: Box<[Recipe; HEIGHT]>,
    finished: Box<[Recipe; HEIGHT]>,
}

impl Default for Recipes {
    fn default() -> Self {
        Self {
            drawing: Box::new([Recipe::NONE; HEIGHT]),
            finished: Box::new([Recipe::NONE; HEIGHT]),
        }
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            drawing: Frame::default(),
            finished: Frame::default(),
            finished_at: 0,
            warmed_up: false,
            stopped: false,
            newest: [0xFF; Object::SLOTS * 2],
            recipes: Recipes::default(),
        }
    }
}

impl Screen {
    pub fn start(&mut self, oam: &Oam, object_height: u8) {
        self.drawing.objects.clear();
        self.drawing.oam = *oam;
        self.drawing.object_height = object_height;
        self.drawing.lcd_on = true;
        self.newest.fill(0xFF);
    }

    pub fn finish(&mut self, now: u64, lcd_on: bool) {
        if std::mem::replace(&mut self.warmed_up, lcd_on) && !self.stopped {
            std::mem::swap(&mut self.drawing, &mut self.finished);
            std::mem::swap(&mut self.recipes.drawing, &mut self.recipes.finished);
        } else if self.finished.lcd_on {
            self.finished = Frame::default();
            self.recipes.finished.fill(Recipe::NONE);
        }
        self.finished_at = now;
    }

    /// Gives the time at which the first blank picture is due.
    pub fn switch_off(&mut self) -> u64 {
        self.warmed_up = false;
        self.finished_at + DOTS_PER_FRAME
    }

    #[inline]
    pub fn row(&mut self, line: u8) -> &mut Row {
        &mut self.drawing.rows[usize::from(line)]
    }

    #[inline]
    pub fn recipe(&mut self, line: u8) -> &mut Recipe {
        &mut self.recipes.drawing[usize::from(line)]
    }

    /// The record of this use of a slot, which is new if the slot has changed since its last line.
    #[inline]
    fn record_of(&mut self, slot: u8, object: Object, height: u8) -> &mut DrawnObject {
        let objects = &mut self.drawing.objects;
        let newest = &mut self.newest.as_chunks_mut().0[usize::from(slot)];
        let mut index = usize::from(u16::from_le_bytes(*newest));
        if !objects
            .get(index)
            .is_some_and(|drawn| drawn.object == object && drawn.height == height)
        {
            index = objects.len();
            *newest = (index as u16).to_le_bytes();
            objects.push(DrawnObject {
                slot,
                object,
                height,
                ..DrawnObject::default()
            });
        }
        &mut objects[index]
    }

    pub fn is_valid(&self) -> bool {
        [&self.drawing, &self.finished].iter().all(|frame| {
            let possible = |drawn: &DrawnObject| {
                usize::from(drawn.slot) < Object::SLOTS && matches!(drawn.height, 8 | 16)
            };
            frame.rows.len() == HEIGHT
                && matches!(frame.object_height, 8 | 16)
                && frame.objects.len() <= HEIGHT * Object::SLOTS
                && frame.objects.iter().all(possible)
        })
    }
}

impl Ppu {
    /// Adds the objects of the line just drawn to the picture's record.
    #[inline(never)]
    pub(crate) fn record_objects(&mut self) {
        let enabled = self.registers.control.has(Control::OBJECTS);
        let height = self.registers.control.object_height();
        for found in self.scan.objects() {
            let (object, opaque) = match found.fetched {
                Some(opaque) => (found.object, opaque),
                // Beyond the right edge nothing is fetched, but a box may still be wanted.
                None if enabled && found.is_beyond_screen() => {
                    let object = Object::in_slot(&self.oam, found.slot.into());
                    let [low, high] = planes(&self.vram, object, self.line, height);
                    (object, low | high)
                }
                None => continue,
            };
            let row = usize::from(object.row_on(self.line) % 16);
            let drawn = self.screen.record_of(found.slot, object, height);
            drawn.drawn_rows |= 1 << row;
            drawn.opaque[row] = opaque;
            drawn.visible[row] = found.visible;
        }
        let mut dropped = if enabled { self.scan.dropped } else { 0 };
        while dropped != 0 {
            let slot = dropped.trailing_zeros() as u8;
            dropped &= dropped - 1;
            let object = Object::in_slot(&self.oam, slot.into());
            self.screen.record_of(slot, object, height).dropped_rows |=
                1 << (object.row_on(self.line) % 16);
        }
    }
}
