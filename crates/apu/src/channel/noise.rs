//! Channel 4: noise from a shift register.
//!
//! A timer steps a counter, and the shift register is clocked when one chosen bit of it rises.

use super::envelope::Envelope;
use super::gate::Gate;
use super::lfsr::Lfsr;
use super::timer::Timer;
use super::{Channel, ChannelStatus, Control, Level, hertz};
use crate::M_CYCLE;
use crate::output::Track;
use crate::sequencer::Sequencer;

/// Shifts of 14 and 15 choose bits that the counter lacks, and so stop the noise.
const COUNTER_BITS: u32 = 14;
/// The first count after a trigger comes about this much late (SameSuite's channel_4_delay).
const START_DELAY: u32 = 2 * M_CYCLE;
/// White noise that is clocked faster than this (44 kHz) is heard in groups of clocks, each at its
/// mean. Narrow noise has a pitch, which grouping would spoil.
const GROUP_DOTS: u32 = 96;

#[derive(Clone, Default)]
pub struct Noise {
    pub gate: Gate,
    pub envelope: Envelope,
    /// NR43.
    pub register: u8,
    pub timer: Timer,
    pub counter: u32,
    pub lfsr: Lfsr,
}

impl Noise {
    pub fn power_off(&mut self) {
        *self = Self {
            gate: self.gate.powered_off(),
            ..Self::default()
        };
    }

    pub fn write_control(&mut self, control: Control, sequencer: Sequencer) {
        if control.triggers() {
            self.timer.until_step = self.count_period() + START_DELAY;
            self.lfsr = Lfsr::default();
            self.envelope.trigger(sequencer);
        }
        self.gate
            .write_control(control, self.dac_is_on(), sequencer);
    }

    pub fn status(&self) -> ChannelStatus {
        ChannelStatus {
            playing: self.is_playing(),
            dac_on: self.dac_is_on(),
            volume: self.envelope.volume(),
            output: self.envelope.volume() * u8::from(self.is_playing() && self.lfsr.output()),
            hertz: if self.is_clocked() {
                hertz(self.clock_period())
            } else {
                0.0
            },
        }
    }

    pub fn is_valid(&self) -> bool {
        self.envelope.is_valid()
            && self.timer.is_valid()
            && self.lfsr.is_valid()
            && self.counter < 1 << COUNTER_BITS
    }

    fn shift(&self) -> u32 {
        (self.register >> 4).into()
    }

    fn is_narrow(&self) -> bool {
        self.register & 0x08 != 0
    }

    fn is_clocked(&self) -> bool {
        self.shift() < COUNTER_BITS
    }

    /// Dots from one count to the next. A divisor of 0 acts as a half.
    fn count_period(&self) -> u32 {
        (2 * u32::from(self.register & 7)).max(1) * M_CYCLE
    }

    /// Dots from one clock of the shift register to the next.
    fn clock_period(&self) -> u32 {
        self.count_period() << (self.shift() + 1)
    }

    /// How many clocks are heard as one: a power of two.
    fn group(&self) -> u32 {
        let mut clocks = 1;
        while !self.is_narrow() && clocks * self.clock_period() < GROUP_DOTS {
            clocks *= 2;
        }
        clocks
    }

    /// The counts since the last clock that began a group of `group`.
    fn counts_into(&self, group: u32) -> u32 {
        let rise = 1 << self.shift();
        self.counter.wrapping_sub(rise) & (2 * rise * group - 1)
    }

    /// The clocks that the next `counts` make.
    fn clocks_in(&self, counts: u32) -> u32 {
        (self.counts_into(1) + counts) >> (self.shift() + 1)
    }

    /// The counts until the next clock that begins a group of `group`.
    fn counts_until(&self, group: u32) -> u32 {
        (group << (self.shift() + 1)) - self.counts_into(group)
    }

    fn dots_for(&self, counts: u32) -> u32 {
        self.timer.until_step + (counts - 1) * self.count_period()
    }

    /// The mean level of the `group` outputs that begin with `lfsr`.
    fn mean_level(&self, lfsr: Lfsr, group: u32) -> Level {
        let (high, of) = lfsr.high_share(group);
        // A multiplication in fixed point, since this runs for every group.
        let weight = (self.envelope.level() << 16) / of as Level;
        (high as Level * weight + (1 << 15)) >> 16
    }

    fn trace_edges(&self, dots: u32, mut track: Track) {
        let mut lfsr = self.lfsr.clocked(self.is_narrow());
        let mut dot = self.dots_for(self.counts_until(1));
        while dot <= dots {
            track.set_level(dot, self.envelope.level() * Level::from(lfsr.output()));
            let clocks = lfsr.clocks_to_edge();
            lfsr = lfsr.stride(clocks, self.is_narrow());
            dot += clocks * self.clock_period();
        }
    }

    fn trace_groups(&self, dots: u32, group: u32, mut track: Track) {
        let counts = self.counts_until(group);
        let mut dot = self.dots_for(counts);
        for lfsr in self.lfsr.wide_states(self.clocks_in(counts), group) {
            if dot > dots {
                break;
            }
            track.set_level(dot, self.mean_level(lfsr, group));
            dot += group * self.clock_period();
        }
    }
}

impl Channel for Noise {
    fn is_playing(&self) -> bool {
        self.gate.is_open()
    }

    fn dac_is_on(&self) -> bool {
        self.envelope.dac_is_on()
    }

    fn level(&self) -> Level {
        if self.envelope.volume() == 0 {
            return 0;
        }
        match self.group() {
            1 => self.envelope.level() * Level::from(self.lfsr.output()),
            group => {
                let clocks_into_group = self.counts_into(group) >> (self.shift() + 1);
                self.mean_level(self.lfsr.rewind_wide(clocks_into_group), group)
            }
        }
    }

    fn tick(&mut self) -> bool {
        if !self.timer.tick(self.count_period()) {
            return false;
        }
        let before = self.counter;
        self.counter = (before + 1) % (1 << COUNTER_BITS);
        let bit_rose = (self.counter & !before) >> self.shift() & 1 != 0;
        if bit_rose {
            self.lfsr = self.lfsr.clocked(self.is_narrow());
        }
        bit_rose && self.counts_into(self.group()) == 0
    }

    fn has_edges(&self) -> bool {
        self.envelope.volume() > 0 && self.is_clocked()
    }

    fn trace(&self, dots: u32, track: Track) {
        match self.group() {
            1 => self.trace_edges(dots, track),
            group => self.trace_groups(dots, group, track),
        }
    }

    fn skip(&mut self, dots: u32) {
        let counts = self.timer.skip(dots, self.count_period());
        let clocks = self.clocks_in(counts);
        if clocks > 0 && self.is_clocked() {
            self.lfsr = self.lfsr.jump(clocks, self.is_narrow());
        }
        self.counter = (self.counter + counts) % (1 << COUNTER_BITS);
    }
}
