//! Debug messages: `LD D,D`, then a jump over a signature, a kind and the message.

mod placeholders;

use bus::Machine;
use symbols::Place;

use self::placeholders::Placeholders;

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

/// Reads the messages that programs send by the convention of no$gmb, BGB and Emulicious.
#[derive(Clone, Debug, Default)]
pub struct MessageReader {
    placeholders: Placeholders,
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
                self.placeholders
                    .fill(&text_at(machine, jump.offset(6), length), machine)
            }
            POINTER => {
                let place = Place::new(Some(bank), address);
                self.placeholders
                    .fill(&text_at(machine, place, MAX_LENGTH), machine)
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
