//! The I/O registers, with their fields in words.

use Meaning::{Choice, Flag, Number, Shades};

pub(crate) const LCDC: u16 = 0xFF40;
pub(crate) const SCY: u16 = 0xFF42;
pub(crate) const SCX: u16 = 0xFF43;
pub(crate) const LY: u16 = 0xFF44;
pub(crate) const BGP: u16 = 0xFF47;
pub(crate) const OBP0: u16 = 0xFF48;
pub(crate) const WY: u16 = 0xFF4A;
pub(crate) const WX: u16 = 0xFF4B;

#[derive(Clone, Copy, Debug)]
enum Meaning {
    /// Its name is shown if it is set.
    Flag,
    Number,
    /// One phrase for each value.
    Choice(&'static [&'static str]),
    /// The shades of four colours.
    Shades,
}

/// A mask, a name, and what the bits under the mask mean.
type Field = (u8, &'static str, Meaning);

/// One I/O register.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// Where it is.
    pub address: u16,
    /// Its name in Pan Docs.
    pub name: &'static str,
    /// Bits that cannot be read back have none.
    fields: &'static [Field],
}

impl Register {
    /// What it means for the register to hold `value`.
    pub fn describe(&self, value: u8) -> String {
        let describe = |&(mask, name, meaning): &Field| {
            let bits = (value & mask) >> mask.trailing_zeros();
            let text = match meaning {
                Flag if bits == 0 => return None,
                Flag => String::new(),
                Number => bits.to_string(),
                Choice(choices) => choices[usize::from(bits)].to_owned(),
                Shades => [0, 2, 4, 6]
                    .map(|at| (bits >> at & 3).to_string())
                    .join(" "),
            };
            Some(format!("{name} {text}").trim().to_owned())
        };
        self.fields
            .iter()
            .filter_map(describe)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The register at `address`.
pub fn register_at(address: u16) -> Option<&'static Register> {
    let mut all = [PICTURE, TIMER, SOUND, SYSTEM].into_iter().flatten();
    all.find(|register| register.address == address)
}

/// The register of this name, in capitals.
pub(crate) fn register_named(name: &str) -> Option<&'static Register> {
    let mut all = [PICTURE, TIMER, SOUND, SYSTEM].into_iter().flatten();
    all.find(|register| register.name == name)
}

const fn register(address: u16, name: &'static str, fields: &'static [Field]) -> Register {
    Register {
        address,
        name,
        fields,
    }
}

const SWITCH: Meaning = Choice(&["off", "on"]);
const MAP: Meaning = Choice(&["9800", "9C00"]);
const DECIMAL: &[Field] = &[(0xFF, "", Number)];
const PALETTE: &[Field] = &[(0xFF, "shades", Shades)];
const WRITE_ONLY: &[Field] = &[(0x01, "", Choice(&["write-only"; 2]))];
const DUTY: &[Field] = &[(0xC0, "duty", Choice(&["12.5%", "25%", "50%", "75%"]))];
const LENGTH: &[Field] = &[(0x40, "length timer", SWITCH)];
const ENVELOPE: &[Field] = &[
    (0xF0, "volume", Number),
    (0x08, "", Choice(&["falling", "rising"])),
    (0x07, "pace", Number),
];
const INTERRUPTS: &[Field] = &[
    (0x01, "VBlank", Flag),
    (0x02, "STAT", Flag),
    (0x04, "timer", Flag),
    (0x08, "serial", Flag),
    (0x10, "joypad", Flag),
];

/// The PPU's registers.
#[rustfmt::skip]
pub const PICTURE: &[Register] = &[
    register(LCDC, "LCDC", &[
        (0x80, "LCD", SWITCH),
        (0x01, "background", SWITCH),
        (0x08, "at", MAP),
        (0x20, "window", SWITCH),
        (0x40, "at", MAP),
        (0x10, "tiles from", Choice(&["8800", "8000"])),
        (0x02, "objects", SWITCH),
        (0x04, "", Choice(&["8x8", "8x16"])),
    ]),
    register(0xFF41, "STAT", &[
        (0x03, "mode", Choice(&["0 (HBlank)", "1 (VBlank)", "2 (OAM scan)", "3 (drawing)"])),
        (0x04, "LY = LYC", Flag),
        (0x08, "interrupt in HBlank", Flag),
        (0x10, "interrupt in VBlank", Flag),
        (0x20, "interrupt in OAM scan", Flag),
        (0x40, "interrupt at LYC", Flag),
    ]),
    register(SCY, "SCY", DECIMAL),
    register(SCX, "SCX", DECIMAL),
    register(LY, "LY", DECIMAL),
    register(0xFF45, "LYC", DECIMAL),
    register(0xFF46, "DMA", &[]),
    register(BGP, "BGP", PALETTE),
    register(OBP0, "OBP0", PALETTE),
    register(0xFF49, "OBP1", PALETTE),
    register(WY, "WY", DECIMAL),
    register(WX, "WX", DECIMAL),
];

/// The divider and the timer.
#[rustfmt::skip]
pub const TIMER: &[Register] = &[
    register(0xFF04, "DIV", DECIMAL),
    register(0xFF05, "TIMA", DECIMAL),
    register(0xFF06, "TMA", DECIMAL),
    register(0xFF07, "TAC", &[
        (0x04, "", SWITCH),
        (0x03, "", Choice(&["4096 Hz", "262144 Hz", "65536 Hz", "16384 Hz"])),
    ]),
];

/// The APU's registers.
#[rustfmt::skip]
pub const SOUND: &[Register] = &[
    register(0xFF10, "NR10", &[
        (0x70, "sweep pace", Number),
        (0x08, "", Choice(&["up", "down"])),
        (0x07, "step", Number),
    ]),
    register(0xFF11, "NR11", DUTY),
    register(0xFF12, "NR12", ENVELOPE),
    register(0xFF13, "NR13", WRITE_ONLY),
    register(0xFF14, "NR14", LENGTH),
    register(0xFF16, "NR21", DUTY),
    register(0xFF17, "NR22", ENVELOPE),
    register(0xFF18, "NR23", WRITE_ONLY),
    register(0xFF19, "NR24", LENGTH),
    register(0xFF1A, "NR30", &[(0x80, "DAC", SWITCH)]),
    register(0xFF1B, "NR31", WRITE_ONLY),
    register(0xFF1C, "NR32", &[(0x60, "volume", Choice(&["0%", "100%", "50%", "25%"]))]),
    register(0xFF1D, "NR33", WRITE_ONLY),
    register(0xFF1E, "NR34", LENGTH),
    register(0xFF20, "NR41", WRITE_ONLY),
    register(0xFF21, "NR42", ENVELOPE),
    register(0xFF22, "NR43", &[
        (0xF0, "shift", Number),
        (0x08, "", Choice(&["15 bits", "7 bits"])),
        (0x07, "divider", Number),
    ]),
    register(0xFF23, "NR44", LENGTH),
    register(0xFF24, "NR50", &[(0x70, "left volume", Number), (0x07, "right volume", Number)]),
    register(0xFF25, "NR51", &[
        (0x10, "1 left", Flag), (0x01, "1 right", Flag),
        (0x20, "2 left", Flag), (0x02, "2 right", Flag),
        (0x40, "3 left", Flag), (0x04, "3 right", Flag),
        (0x80, "4 left", Flag), (0x08, "4 right", Flag),
    ]),
    register(0xFF26, "NR52", &[
        (0x80, "sound", SWITCH),
        (0x01, "1 on", Flag), (0x02, "2 on", Flag), (0x04, "3 on", Flag), (0x08, "4 on", Flag),
    ]),
];

/// Interrupts, the joypad and the serial port.
#[rustfmt::skip]
pub const SYSTEM: &[Register] = &[
    register(0xFFFF, "IE", INTERRUPTS),
    register(0xFF0F, "IF", INTERRUPTS),
    register(0xFF00, "P1", &[
        (0x30, "reads", Choice(&["both rows", "the buttons", "the D-pad", "no row"])),
    ]),
    register(0xFF01, "SB", &[]),
    register(0xFF02, "SC", &[
        (0x80, "", Choice(&["idle", "sending"])),
        (0x01, "", Choice(&["external clock", "internal clock"])),
    ]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_of_every_register_has_a_description() {
        for register in (0xFF00..=0xFFFF).filter_map(register_at) {
            let is_described = |value| !register.describe(value).is_empty();
            let count = (0..=0xFF).filter(|&value| is_described(value)).count();
            assert_eq!(count == 0, register.fields.is_empty(), "{}", register.name);
        }
    }

    #[test]
    fn fields_are_put_in_words() {
        let describe = |address, value| register_at(address).unwrap().describe(value);
        assert_eq!(describe(0xFF07, 0xFD), "on, 262144 Hz");
        assert_eq!(describe(0xFF12, 0xF3), "volume 15, falling, pace 3");
        assert_eq!(describe(0xFF41, 0xC1), "mode 1 (VBlank), interrupt at LYC");
        assert_eq!(describe(BGP, 0xE4), "shades 0 1 2 3");
        assert_eq!(describe(0xFFFF, 0x05), "VBlank, timer");
    }
}
