//! Debug messages: `LD D,D`, then a jump over a signature, a kind and the message.

use bus::Machine;

use crate::traps::mapped_bank;
use crate::{Place, hex};

const JR: u8 = 0x18;
const SIGNATURE: u16 = 0x6464;
/// The text follows, up to where the jump lands.
const INLINE: u16 = 0x0000;
/// The address and bank of the text follow.
const POINTER: u16 = 0x0001;
/// GBDK's `EMU_printf`: HL points to a format, and DE to its arguments.
const PRINTF: u16 = 0x0200;
/// The signature and the kind.
const HEADER_SIZE: usize = 4;
const MAX_LENGTH: usize = 256;
/// Messages count time in cycles of a colour console at double speed.
const DOTS_PER_CLOCK: u64 = 2;

/// Reads the messages that programs send by the convention of no$gmb, BGB and Emulicious.
#[derive(Clone, Debug, Default)]
pub struct MessageReader {
    /// The clock at the last `%ZEROCLKS%`.
    zeroed: i64,
}

impl MessageReader {
    /// The message of the `LD D,D` that has just run, if it has one.
    pub fn read(&mut self, machine: &Machine) -> Option<String> {
        let registers = machine.registers();
        let jump = Place::from(registers.pc);
        let [opcode, distance] = jump.peek_bytes(machine);
        let [signature, kind, address, bank] =
            [2, 4, 6, 8].map(|step| jump.offset(step).peek_word(machine));
        if opcode != JR || signature != SIGNATURE {
            return None;
        }
        let message = match kind {
            INLINE => {
                let length = usize::from(distance).checked_sub(HEADER_SIZE)?;
                self.expand(&text_at(machine, jump.offset(6), length), machine)
            }
            POINTER => {
                let place = Place::new(Some(bank), address);
                self.expand(&text_at(machine, place, MAX_LENGTH), machine)
            }
            PRINTF => {
                let format = text_at(machine, registers.hl().into(), MAX_LENGTH);
                printf(&format, registers.de().into(), machine)
            }
            _ => return None,
        };
        // A ROM must not get to send control codes to a terminal.
        Some(message.replace(char::is_control, " ").trim_end().to_owned())
    }

    /// Replaces each `%EXPRESSION%` that it understands.
    fn expand(&mut self, mut rest: &str, machine: &Machine) -> String {
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('%') {
            text += before;
            let replaced = after.split_once('%').and_then(|(expression, after)| {
                Some((
                    self.replace(&expression.to_ascii_uppercase(), machine)?,
                    after,
                ))
            });
            let (value, after) = replaced.unwrap_or(("%".to_owned(), after));
            text += &value;
            rest = after;
        }
        text + rest
    }

    fn replace(&mut self, expression: &str, machine: &Machine) -> Option<String> {
        let r = machine.registers();
        Some(match expression {
            "ZEROCLKS" => {
                self.zeroed = clock(machine);
                String::new()
            }
            "ALLREGS" => {
                let (af, bc, de, hl, sp, pc) = (r.af(), r.bc(), r.de(), r.hl(), r.sp, r.pc);
                format!("AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} SP={sp:04X} PC={pc:04X}")
            }
            _ if expression.contains("CLKS") => self.sum(expression, machine)?.to_string(),
            _ => match expression
                .strip_prefix('(')
                .and_then(|it| it.strip_suffix(')'))
            {
                Some(address) => {
                    format!("${:02X}", machine.peek(self.sum(address, machine)? as u16))
                }
                None => format!("${:02X}", self.sum(expression, machine)?),
            },
        })
    }

    /// The value of terms joined by `+` and `-`.
    fn sum(&self, expression: &str, machine: &Machine) -> Option<i64> {
        let signed = expression.strip_prefix('-').map(|rest| format!("0-{rest}"));
        let expression = signed.as_deref().unwrap_or(expression).replace('-', "+-");
        let term = |text: &str| match text.strip_prefix('-') {
            Some(name) => self.value(name, machine).map(|value| -value),
            None => self.value(text, machine),
        };
        expression.split('+').map(term).sum()
    }

    fn value(&self, name: &str, machine: &Machine) -> Option<i64> {
        let r = machine.registers();
        Some(match name {
            "A" => r.a.into(),
            "B" => r.b.into(),
            "C" => r.c.into(),
            "D" => r.d.into(),
            "E" => r.e.into(),
            "H" => r.h.into(),
            "L" => r.l.into(),
            "AF" => r.af().into(),
            "BC" => r.bc().into(),
            "DE" => r.de().into(),
            "HL" => r.hl().into(),
            "SP" => r.sp.into(),
            "PC" => r.pc.into(),
            "Z" | "ZF" | "ZERO" => (r.f >> 7).into(),
            "CY" | "CF" | "CARRY" => (r.f >> 4 & 1).into(),
            "IME" => machine.interrupts_enabled().into(),
            "ROMBANK" => mapped_bank(machine).into(),
            "SCANLINE" => machine.peek(crate::io::LY).into(),
            "TOTALCLKS" => clock(machine),
            "LASTCLKS" => clock(machine) - self.zeroed,
            number => hex(number)?.into(),
        })
    }
}

fn clock(machine: &Machine) -> i64 {
    (machine.dots() / DOTS_PER_CLOCK).cast_signed()
}

/// Up to `limit` bytes, ended early by a zero.
fn text_at(machine: &Machine, start: Place, limit: usize) -> String {
    let bytes = (0..)
        .take(limit)
        .map(|step| start.offset(step).peek(machine));
    String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into_owned()
}

/// Formats as GBDK documents it: `h` marks an argument of one byte, and all others take two.
fn printf(mut rest: &str, mut argument: Place, machine: &Machine) -> String {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        let (size, after) = after
            .strip_prefix('h')
            .map_or((2, after), |after| (1, after));
        let (byte, word) = (argument.peek(machine), argument.peek_word(machine));
        let mut letters = after.chars();
        let conversion = letters.next();
        rest = letters.as_str();
        text += &match (conversion, size) {
            (Some('d' | 'i'), 1) => byte.cast_signed().to_string(),
            (Some('d' | 'i'), _) => word.cast_signed().to_string(),
            (Some('u'), 1) => byte.to_string(),
            (Some('u'), _) => word.to_string(),
            (Some('x' | 'X'), 1) => format!("{byte:02X}"),
            (Some('x' | 'X'), _) => format!("{word:04X}"),
            (Some('c'), _) => char::from(byte).to_string(),
            (Some('s'), _) => text_at(machine, word.into(), MAX_LENGTH),
            _ => {
                text.push('%');
                text.extend(conversion.filter(|&letter| letter != '%'));
                continue;
            }
        };
        argument = argument.offset(size);
    }
    text + rest
}
