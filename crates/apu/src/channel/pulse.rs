//! Channels 1 and 2: pulse waves of eight steps.

use super::envelope::Envelope;
use super::gate::Gate;
use super::timer::{Frequency, Timer};
use super::{Channel, ChannelStatus, Control, Level, ULTRASONIC_DOTS, hertz};
use crate::M_CYCLE;
use crate::output::Track;
use crate::sequencer::Sequencer;

const STEPS: u32 = 8;
/// The waveform of each duty, first step in the lowest bit.
const PATTERNS: [u8; 4] = [0b1000_0000, 0b1000_0001, 0b1110_0001, 0b0111_1110];

/// The first step after a trigger comes this much late (gambatte's ch1_duty0_pos6_to_pos7_timing).
const START_DELAY: u32 = 2 * M_CYCLE;
/// The same if the channel was already playing (SameSuite's channel_1_restart).
const RESTART_DELAY: u32 = M_CYCLE;

#[derive(Clone, Default)]
pub struct Pulse {
    pub gate: Gate,
    pub envelope: Envelope,
    pub frequency: Frequency,
    pub duty: u8,
    pub timer: Timer,
    /// Only a loss of power resets this; a trigger does not.
    pub position: u32,
    /// Latched at each step, so a new duty waits for the next (gambatte's ch1_duty0_to_duty3).
    pub high: bool,
}

impl Pulse {
    /// Channel 1 still runs, unheard, at the phase that gambatte's ch1_init_pos finds.
    pub fn after_boot_chime() -> Self {
        Self {
            gate: Gate::OPEN,
            envelope: Envelope::faded(0xF3),
            frequency: Frequency(0x7C1),
            duty: 2,
            timer: Timer { until_step: 24 },
            position: 2,
            high: false,
        }
    }

    pub fn power_off(&mut self) {
        *self = Self {
            gate: self.gate.powered_off(),
            ..Self::default()
        };
    }

    pub fn write_control(&mut self, control: Control, sequencer: Sequencer) {
        self.frequency.write_high(control);
        if control.triggers() {
            let delay = if self.is_playing() {
                RESTART_DELAY
            } else {
                START_DELAY
            };
            self.timer.until_step = self.period() + delay;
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
            output: self.envelope.volume() * u8::from(self.is_playing() && self.high),
            hertz: hertz(STEPS * self.period()),
        }
    }

    pub fn is_valid(&self) -> bool {
        self.envelope.is_valid()
            && self.frequency.is_valid()
            && self.timer.is_valid()
            && usize::from(self.duty) < PATTERNS.len()
            && self.position < STEPS
    }

    fn period(&self) -> u32 {
        self.frequency.counts() * M_CYCLE
    }

    fn is_ultrasonic(&self) -> bool {
        STEPS * self.period() <= ULTRASONIC_DOTS
    }

    /// The waveform from `position` on.
    fn pattern_from(&self, position: u32) -> u8 {
        PATTERNS[usize::from(self.duty)].rotate_right(position)
    }

    fn step(&mut self, steps: u32) {
        self.position = (self.position + steps) % STEPS;
        self.high = self.pattern_from(self.position) & 1 != 0;
    }
}

impl Channel for Pulse {
    fn is_playing(&self) -> bool {
        self.gate.is_open()
    }

    fn dac_is_on(&self) -> bool {
        self.envelope.dac_is_on()
    }

    fn level(&self) -> Level {
        if self.is_ultrasonic() {
            self.envelope.level() * self.pattern_from(0).count_ones() as Level / STEPS as Level
        } else {
            self.envelope.level() * Level::from(self.high)
        }
    }

    fn tick(&mut self) -> bool {
        let steps = self.timer.tick(self.period());
        if steps {
            self.step(1);
        }
        steps
    }

    fn has_edges(&self) -> bool {
        self.envelope.volume() > 0 && !self.is_ultrasonic()
    }

    fn trace(&self, dots: u32, mut track: Track) {
        let mut pattern = self.pattern_from(self.position + 1);
        let mut dot = self.timer.until_step;
        while dot <= dots {
            track.set_level(dot, self.envelope.level() * Level::from(pattern & 1));
            let steps_to_edge = (pattern ^ pattern >> 1).trailing_zeros() + 1;
            pattern = pattern.rotate_right(steps_to_edge);
            dot += steps_to_edge * self.period();
        }
    }

    fn skip(&mut self, dots: u32) {
        let steps = self.timer.skip(dots, self.period());
        if steps > 0 {
            self.step(steps);
        }
    }
}
