//! The APU as the CPU sees it, at $FF10-$FF3F.

use crate::channel::{Channel, Control, Sweep};
use crate::{Apu, CHANNELS};

const NR10: u16 = 0xFF10;
const NR11: u16 = 0xFF11;
const NR12: u16 = 0xFF12;
const NR13: u16 = 0xFF13;
const NR14: u16 = 0xFF14;
const NR21: u16 = 0xFF16;
const NR22: u16 = 0xFF17;
const NR23: u16 = 0xFF18;
const NR24: u16 = 0xFF19;
const NR30: u16 = 0xFF1A;
const NR31: u16 = 0xFF1B;
const NR32: u16 = 0xFF1C;
const NR33: u16 = 0xFF1D;
const NR34: u16 = 0xFF1E;
const NR41: u16 = 0xFF20;
const NR42: u16 = 0xFF21;
const NR43: u16 = 0xFF22;
const NR44: u16 = 0xFF23;
const NR50: u16 = 0xFF24;
const NR51: u16 = 0xFF25;
const NR52: u16 = 0xFF26;
const WAVE_START: u16 = 0xFF30;
const WAVE_END: u16 = 0xFF3F;

const POWER: u8 = 0x80;

impl Apu {
    /// Reads a register or wave RAM.
    pub fn read(&mut self, now: u64, address: u16) -> u8 {
        if let WAVE_START..=WAVE_END = address {
            self.sync(now);
            self.wave.read_ram(wave_index(address))
        } else {
            self.sync_registers(now);
            self.peek(address)
        }
    }

    /// Reads as of the last sync, and sees wave RAM even while it plays.
    pub fn peek(&self, address: u16) -> u8 {
        // Bits that cannot be read are ones.
        match address {
            NR10 => self.sweep.register() | 0x80,
            NR11 => self.pulse1.duty << 6 | 0x3F,
            NR12 => self.pulse1.envelope.register(),
            NR14 => self.pulse1.gate.control_register(),
            NR21 => self.pulse2.duty << 6 | 0x3F,
            NR22 => self.pulse2.envelope.register(),
            NR24 => self.pulse2.gate.control_register(),
            NR30 => u8::from(self.wave.dac_is_on()) << 7 | 0x7F,
            NR32 => self.wave.volume_code << 5 | 0x9F,
            NR34 => self.wave.gate.control_register(),
            NR42 => self.noise.envelope.register(),
            NR43 => self.noise.register,
            NR44 => self.noise.gate.control_register(),
            NR50 => self.master_volume,
            NR51 => self.panning,
            NR52 => u8::from(self.powered) << 7 | 0x70 | self.playing_bits(),
            WAVE_START..=WAVE_END => self.wave.ram[wave_index(address)],
            _ => 0xFF,
        }
    }

    /// Writes a register or wave RAM.
    pub fn write(&mut self, now: u64, address: u16, value: u8) {
        self.sync(now);
        self.write_unpowered(address, value);
        if self.powered {
            self.write_powered(address, value);
        }
        self.remix();
    }

    /// What can be written with or without power. On a DMG that includes the lengths (blargg's
    /// dmg_sound 08).
    fn write_unpowered(&mut self, address: u16, value: u8) {
        match address {
            NR11 => self.pulse1.gate.write_length(value),
            NR21 => self.pulse2.gate.write_length(value),
            NR31 => self.wave.gate.write_length(value),
            NR41 => self.noise.gate.write_length(value),
            NR52 => self.set_power(value & POWER != 0),
            WAVE_START..=WAVE_END => self.wave.write_ram(wave_index(address), value),
            _ => {}
        }
    }

    fn write_powered(&mut self, address: u16, value: u8) {
        let (control, sequencer) = (Control(value), self.sequencer);
        match address {
            NR10 => self.sweep.write(value, &mut self.pulse1),
            NR11 => self.pulse1.duty = value >> 6,
            NR12 => self
                .pulse1
                .envelope
                .write(value, &mut self.pulse1.gate, sequencer),
            NR13 => self.pulse1.frequency.write_low(value),
            NR14 => {
                if control.triggers() {
                    self.sweep.trigger(self.pulse1.is_playing(), sequencer);
                }
                self.pulse1.write_control(control, sequencer);
            }
            NR21 => self.pulse2.duty = value >> 6,
            NR22 => self
                .pulse2
                .envelope
                .write(value, &mut self.pulse2.gate, sequencer),
            NR23 => self.pulse2.frequency.write_low(value),
            NR24 => self.pulse2.write_control(control, sequencer),
            NR30 => self.wave.set_dac(value & 0x80 != 0),
            NR32 => self.wave.volume_code = value >> 5 & 3,
            NR33 => self.wave.frequency.write_low(value),
            NR34 => self.wave.write_control(control, sequencer),
            NR42 => self
                .noise
                .envelope
                .write(value, &mut self.noise.gate, sequencer),
            NR43 => self.noise.register = value,
            NR44 => self.noise.write_control(control, sequencer),
            NR50 => self.master_volume = value,
            NR51 => self.panning = value,
            _ => {}
        }
    }

    fn set_power(&mut self, on: bool) {
        if on && !self.powered {
            self.sequencer.restart();
        } else if !on {
            self.sweep = Sweep::default();
            self.pulse1.power_off();
            self.pulse2.power_off();
            self.wave.power_off();
            self.noise.power_off();
            self.master_volume = 0;
            self.panning = 0;
        }
        self.powered = on;
    }

    fn playing_bits(&self) -> u8 {
        let playing: [bool; CHANNELS] = [
            self.pulse1.is_playing(),
            self.pulse2.is_playing(),
            self.wave.is_playing(),
            self.noise.is_playing(),
        ];
        playing
            .iter()
            .rfold(0, |bits, &on| bits << 1 | u8::from(on))
    }
}

fn wave_index(address: u16) -> usize {
    usize::from(address - WAVE_START)
}
