//! An APU with a clock to drive it.

use apu::Apu;

pub const NR10: u16 = 0xFF10;
pub const NR11: u16 = 0xFF11;
pub const NR12: u16 = 0xFF12;
pub const NR13: u16 = 0xFF13;
pub const NR14: u16 = 0xFF14;
pub const NR30: u16 = 0xFF1A;
pub const NR32: u16 = 0xFF1C;
pub const NR42: u16 = 0xFF21;
pub const NR43: u16 = 0xFF22;
pub const NR44: u16 = 0xFF23;
pub const NR50: u16 = 0xFF24;
pub const NR51: u16 = 0xFF25;
pub const NR52: u16 = 0xFF26;
pub const WAVE_RAM: u16 = 0xFF30;

pub const TRIGGER: u8 = 0x80;
pub const USE_LENGTH: u8 = 0x40;

pub const SECOND: u64 = 1 << 22;
/// Dots between steps of the sequencer.
pub const STEP: u64 = 8192;

/// Register NRxy of a channel counted from 0.
pub fn register(channel: usize, y: u16) -> u16 {
    NR10 + 5 * channel as u16 + y
}

#[derive(Clone)]
pub struct Rig {
    pub apu: Apu,
    now: u64,
}

impl Rig {
    pub fn with(apu: Apu) -> Self {
        Self { apu, now: 0 }
    }

    /// Powered on with the divider at 0, and every channel at full volume on both sides.
    pub fn new() -> Self {
        let mut rig = Self::with(Apu::power_on());
        rig.write(&[(NR52, 0x80), (NR50, 0x77), (NR51, 0xFF)]);
        rig
    }

    pub fn write(&mut self, writes: &[(u16, u8)]) {
        for &(address, value) in writes {
            self.apu.write(self.now, address, value);
        }
    }

    pub fn read(&mut self, address: u16) -> u8 {
        self.apu.read(self.now, address)
    }

    pub fn reset_divider(&mut self) {
        self.apu.reset_divider(self.now);
    }

    pub fn set_stopped(&mut self, stopped: bool) {
        self.apu.set_stopped(self.now, stopped);
    }

    pub fn wait(&mut self, dots: u64) {
        self.wait_unsynced(dots);
        self.apu.sync(self.now);
    }

    /// Lets time pass with the APU left behind, as the bus does between accesses.
    pub fn wait_unsynced(&mut self, dots: u64) {
        self.now += dots;
    }

    /// Triggers a channel at an 11-bit frequency value.
    pub fn trigger(&mut self, channel: usize, frequency: u16) {
        let [low, high] = frequency.to_le_bytes();
        self.write(&[
            (register(channel, 3), low),
            (register(channel, 4), TRIGGER | high),
        ]);
    }

    pub fn is_playing(&mut self, channel: usize) -> bool {
        self.read(NR52) >> channel & 1 != 0
    }

    pub fn volume(&self, channel: usize) -> u8 {
        self.apu.channels()[channel].volume
    }

    pub fn output(&self, channel: usize) -> u8 {
        self.apu.channels()[channel].output
    }

    /// The channel's output after each of `count` waits.
    pub fn outputs(&mut self, channel: usize, count: usize, every: u64) -> Vec<u8> {
        let next = |_| {
            self.wait(every);
            self.output(channel)
        };
        (0..count).map(next).collect()
    }

    /// The dots, in whole cycles and at most a second, until `condition` holds.
    pub fn dots_until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) -> u64 {
        let start = self.now;
        while !condition(self) {
            assert!(self.now - start < SECOND, "it never happened");
            self.wait(4);
        }
        self.now - start
    }

    pub fn dots_until_stop(&mut self, channel: usize) -> u64 {
        self.dots_until(|rig| !rig.is_playing(channel))
    }
}
