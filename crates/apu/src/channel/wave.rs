//! Channel 3: 32 four-bit samples from wave RAM.

use super::gate::Gate;
use super::timer::{Frequency, Timer};
use super::{Channel, ChannelStatus, Control, LEVEL_STEP, Level, ULTRASONIC_DOTS, hertz};
use crate::output::Track;
use crate::sequencer::Sequencer;

const SAMPLES: u32 = 32;
/// This channel counts twice in each cycle of the CPU.
const COUNT_DOTS: u32 = 2;
/// The first fetch after a trigger comes this much late (gambatte's ch3_reset_nr4init).
const START_DELAY: u32 = 3 * COUNT_DOTS;
/// How far each volume code shifts a sample down.
const VOLUME_SHIFTS: [u8; 4] = [4, 0, 1, 2];

/// Wave RAM starts with arbitrary but uneven contents, which a few games play unchanged.
const POWER_ON_RAM: [u8; 16] = [
    0x84, 0x40, 0x43, 0xAA, 0x2D, 0x78, 0x92, 0x3C, 0x60, 0x59, 0x59, 0xB0, 0x34, 0xB8, 0x2E, 0xDA,
];

#[derive(Clone)]
pub struct Wave {
    pub gate: Gate<256>,
    pub frequency: Frequency,
    pub volume_code: u8,
    pub ram: [u8; 16],
    pub dac_on: bool,
    pub timer: Timer,
    pub position: u32,
    /// The byte last fetched. A trigger leaves it, so a note starts with the last one's tail.
    pub buffer: u8,
    /// That fetch was on the latest dot.
    pub fetching: bool,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            gate: Gate::default(),
            frequency: Frequency::default(),
            volume_code: 0,
            ram: POWER_ON_RAM,
            dac_on: false,
            timer: Timer::default(),
            position: 0,
            buffer: 0,
            fetching: false,
        }
    }
}

impl Wave {
    pub fn power_off(&mut self) {
        *self = Self {
            gate: self.gate.powered_off(),
            ram: self.ram,
            ..Self::default()
        };
    }

    pub fn set_dac(&mut self, on: bool) {
        self.dac_on = on;
        if !on {
            self.gate.close();
        }
    }

    pub fn write_control(&mut self, control: Control, sequencer: Sequencer) {
        self.frequency.write_high(control);
        if control.triggers() {
            if self.is_playing() && self.timer.until_step == COUNT_DOTS {
                self.corrupt_ram();
            }
            self.timer.until_step = self.period() + START_DELAY;
            self.position = 0;
            self.fetching = false;
        }
        self.gate.write_control(control, self.dac_on, sequencer);
    }

    /// A trigger just as a fetch begins copies the byte, or its row of four, over the start of the
    /// RAM (blargg's dmg_sound 10).
    fn corrupt_ram(&mut self) {
        match byte_index(self.position + 1) {
            index @ ..4 => self.ram[0] = self.ram[index],
            index => self.ram.copy_within(index & !3..=index | 3, 0),
        }
    }

    pub fn read_ram(&self, index: usize) -> u8 {
        self.reached_by_cpu(index).map_or(0xFF, |at| self.ram[at])
    }

    pub fn write_ram(&mut self, index: usize, value: u8) {
        if let Some(index) = self.reached_by_cpu(index) {
            self.ram[index] = value;
        }
    }

    /// While the channel plays, the CPU reaches only the byte that is being fetched, and only at
    /// that instant (blargg's dmg_sound 09 and 12).
    fn reached_by_cpu(&self, index: usize) -> Option<usize> {
        if self.is_playing() {
            self.fetching.then(|| byte_index(self.position))
        } else {
            Some(index)
        }
    }

    pub fn status(&self) -> ChannelStatus {
        ChannelStatus {
            playing: self.is_playing(),
            dac_on: self.dac_on,
            volume: 15 >> self.volume_shift(),
            output: self.output(self.buffer, self.position) * u8::from(self.is_playing()),
            hertz: hertz(SAMPLES * self.period()),
        }
    }

    pub fn is_valid(&self) -> bool {
        self.frequency.is_valid()
            && self.timer.is_valid()
            && usize::from(self.volume_code) < VOLUME_SHIFTS.len()
            && self.position < SAMPLES
    }

    fn period(&self) -> u32 {
        self.frequency.counts() * COUNT_DOTS
    }

    fn is_ultrasonic(&self) -> bool {
        SAMPLES * self.period() <= ULTRASONIC_DOTS
    }

    fn volume_shift(&self) -> u8 {
        VOLUME_SHIFTS[usize::from(self.volume_code)]
    }

    /// The high half of a byte plays first.
    fn output(&self, byte: u8, position: u32) -> u8 {
        let sample = if position & 1 == 0 {
            byte >> 4
        } else {
            byte & 0x0F
        };
        sample >> self.volume_shift()
    }

    fn level_at(&self, position: u32) -> Level {
        Level::from(self.output(self.ram[byte_index(position)], position)) * LEVEL_STEP
    }

    fn step(&mut self, steps: u32) {
        self.position = (self.position + steps) % SAMPLES;
        self.buffer = self.ram[byte_index(self.position)];
    }
}

fn byte_index(position: u32) -> usize {
    (position % SAMPLES / 2) as usize
}

impl Channel for Wave {
    fn is_playing(&self) -> bool {
        self.gate.is_open()
    }

    fn dac_is_on(&self) -> bool {
        self.dac_on
    }

    fn level(&self) -> Level {
        if self.is_ultrasonic() {
            (0..SAMPLES).map(|at| self.level_at(at)).sum::<Level>() / SAMPLES as Level
        } else {
            Level::from(self.output(self.buffer, self.position)) * LEVEL_STEP
        }
    }

    fn tick(&mut self) -> bool {
        self.fetching = self.timer.tick(self.period());
        if self.fetching {
            self.step(1);
        }
        self.fetching && !self.is_ultrasonic()
    }

    fn has_edges(&self) -> bool {
        self.volume_code > 0 && !self.is_ultrasonic()
    }

    fn trace(&self, dots: u32, mut track: Track) {
        let mut position = self.position;
        let mut dot = self.timer.until_step;
        while dot <= dots {
            position += 1;
            track.set_level(dot, self.level_at(position));
            dot += self.period();
        }
    }

    fn skip(&mut self, dots: u32) {
        let steps = self.timer.skip(dots, self.period());
        if steps > 0 {
            self.step(steps);
        }
        self.fetching = steps > 0 && self.timer.until_step == self.period();
    }
}
