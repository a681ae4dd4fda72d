//! Carries the game's variables along with its sprites, so that they reach the screen together.
//!
//! A game works out a tick, copies its sprites to OAM, and is busy with the next tick while the
//! LCD draws them. By the time that a picture is finished, RAM is already ahead of it.

use std::ops::Range;

use bus::Machine;
use ppu::Object;
use serde::{Deserialize, Serialize};

use super::binding::Binding;
use super::calls::Call;
use crate::profile::schema::Moment;

const HARDWARE_REGISTERS: Range<u16> = 0xFF00..0xFF80;
/// A game that lags may skip its DMA. After this many pictures it has stopped using it.
const DMA_PATIENCE: u8 = 8;
const MAX_CALLS: usize = 1024;

/// Where the last OAM DMA copied from.
pub(crate) fn dma_source(machine: &Machine) -> u16 {
    const DMA: u16 = 0xFF46;
    u16::from(machine.peek(DMA)) << 8
}

/// The bytes that a profile reads, at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Sample {
    bytes: Vec<u8>,
    /// How many of the waiting calls came before it.
    calls: usize,
}

impl Sample {
    fn take(&mut self, binding: &Binding, machine: &Machine, calls: &[Call]) {
        self.bytes.clear();
        self.bytes.extend(
            binding
                .addresses
                .iter()
                .map(|&address| machine.peek(address)),
        );
        self.calls = calls.len();
    }

    fn copy(&mut self, other: &Self) {
        self.bytes.clone_from(&other.bytes);
        self.calls = other.calls;
    }
}

/// Samples on their way from the game to the picture on show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Samples {
    /// For the next DMA, if the profile samples ahead of it.
    early: Sample,
    /// For what the last DMA put into OAM.
    in_oam: Sample,
    /// For the picture that the LCD is drawing.
    drawing: Sample,
    shown: Sample,
    /// The last DMA's source, and the pictures begun since.
    dma: Option<(u16, u8)>,
    /// Calls of collision routines that no picture has shown yet, oldest first.
    calls: Vec<Call>,
}

impl Samples {
    pub fn new(binding: &Binding, machine: &Machine) -> Self {
        let mut samples = Self::default();
        for stage in samples.stages() {
            stage.take(binding, machine, &[]);
        }
        samples
    }

    fn stages(&mut self) -> [&mut Sample; 4] {
        [
            &mut self.early,
            &mut self.in_oam,
            &mut self.drawing,
            &mut self.shown,
        ]
    }

    pub fn is_valid(&self, binding: &Binding) -> bool {
        let fits = |stage: &&Sample| {
            stage.bytes.len() == binding.addresses.len() && stage.calls <= self.calls.len()
        };
        [&self.early, &self.in_oam, &self.drawing, &self.shown]
            .iter()
            .all(fits)
            && self.calls.len() <= MAX_CALLS
            && self.calls.iter().all(|call| call.is_valid(binding))
    }

    /// The bytes that belong to the picture on show.
    pub fn shown(&self) -> &[u8] {
        &self.shown.bytes
    }

    /// Where the game keeps its copy of OAM.
    pub fn oam_copy(&self) -> Option<u16> {
        self.dma.map(|(source, _)| source)
    }

    pub fn routine_started(&mut self, binding: &Binding, machine: &Machine) {
        self.early.take(binding, machine, &self.calls);
    }

    pub fn dma_started(&mut self, binding: &Binding, machine: &Machine) {
        self.dma = Some((dma_source(machine), 0));
        match binding.moment {
            Moment::Picture => {}
            Moment::Dma => self.in_oam.take(binding, machine, &self.calls),
            Moment::Routine => self.in_oam.copy(&self.early),
            Moment::PreviousDma => {
                self.in_oam.copy(&self.early);
                self.early.take(binding, machine, &self.calls);
            }
        }
    }

    pub fn picture_started(&mut self, binding: &Binding, machine: &Machine) {
        let is_unchanged =
            |slot| Object::in_slot(machine.oam(), slot) == machine.picture().oam_entry(slot);
        let oam_is_from_dma = self.dma.is_some_and(|(_, age)| {
            age == 0 || (age < DMA_PATIENCE && (0..Object::SLOTS).all(is_unchanged))
        });
        self.dma = self
            .dma
            .filter(|_| oam_is_from_dma)
            .map(|(source, age)| (source, age + 1));
        match (binding.moment, oam_is_from_dma) {
            (Moment::Routine, false) => self.drawing.copy(&self.early),
            (Moment::Picture, _) | (_, false) => self.drawing.take(binding, machine, &self.calls),
            (_, true) => self.drawing.copy(&self.in_oam),
        }
        // Games set the scroll registers later in VBlank than they start the DMA.
        for (byte, address) in self.drawing.bytes.iter_mut().zip(&binding.addresses) {
            if HARDWARE_REGISTERS.contains(address) {
                *byte = machine.peek(*address);
            }
        }
    }

    pub fn picture_finished(&mut self, binding: &Binding, machine: &Machine) {
        if !machine.picture().lcd_on() {
            self.drawing.take(binding, machine, &self.calls);
        }
        self.shown.copy(&self.drawing);
    }

    pub fn add_call(&mut self, call: Call) {
        if self.calls.len() < MAX_CALLS {
            self.calls.push(call);
        }
    }

    /// The waiting calls that came before the sample on show, and those that came after.
    pub fn calls(&self) -> (&[Call], &[Call]) {
        self.calls.split_at(self.shown.calls)
    }

    /// Forgets the first of the two.
    pub fn drop_shown_calls(&mut self) {
        let count = self.shown.calls;
        self.calls.drain(..count);
        for stage in self.stages() {
            stage.calls = stage.calls.saturating_sub(count);
        }
    }
}
