//! The `%...%` of a debug message, as BGB's manual and GBDK's `emu_debug.h` describe them.
//!
//! Their numbers are hex, and brackets of either kind read a byte of memory. Each is reworded as an
//! [`Expression`], which does the arithmetic.

use bus::Machine;
use symbols::hex;

use crate::{Code, Context, Expression};

/// Messages count time in cycles of a colour console at double speed.
const DOTS_PER_CLOCK: u64 = 2;
const CARTRIDGE_RAM: u16 = 0xA000;
const FLAGS: [&str; 7] = ["Z", "ZF", "ZERO", "CY", "CF", "CARRY", "IME"];

#[derive(Clone, Debug, Default)]
pub(super) struct Placeholders {
    /// The clock at the last `%ZEROCLKS%`.
    zeroed: i64,
}

impl Placeholders {
    /// Replaces each placeholder that it understands.
    pub fn fill(&mut self, mut rest: &str, machine: &Machine) -> String {
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('%') {
            let replaced = after.split_once('%').and_then(|(placeholder, after)| {
                self.replace(placeholder.to_ascii_uppercase().trim(), after, machine)
            });
            let (value, after) = replaced.unwrap_or(("%".to_owned(), after));
            text = text + before + &value;
            rest = after;
        }
        text + rest
    }

    /// Its text, and what is left of the text `after` it.
    fn replace<'a>(
        &mut self,
        placeholder: &str,
        after: &'a str,
        machine: &Machine,
    ) -> Option<(String, &'a str)> {
        let text = match placeholder {
            "ZEROCLKS" => {
                self.zeroed = clock(machine);
                String::new()
            }
            "ALLREGS" => {
                let r = machine.registers();
                let (af, bc, de, hl, sp, pc) = (r.af(), r.bc(), r.de(), r.hl(), r.sp, r.pc);
                format!("AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} SP={sp:04X} PC={pc:04X}")
            }
            _ => {
                let value = self.evaluate(placeholder, machine)?;
                // `%CARRY%set;clear;` chooses one of two texts.
                let mut choices = after.splitn(3, ';');
                if let (Some(yes), Some(no), Some(rest)) =
                    (choices.next(), choices.next(), choices.next())
                    && is_question(placeholder)
                    && !format!("{yes}{no}").contains('%')
                {
                    return Some((if value != 0 { yes } else { no }.to_owned(), rest));
                }
                match placeholder.contains("CLKS") {
                    true => value.to_string(),
                    false if value < 0 => format!("-${:02X}", value.unsigned_abs()),
                    false => format!("${value:02X}"),
                }
            }
        };
        Some((text, after))
    }

    fn evaluate(&self, placeholder: &str, machine: &Machine) -> Option<i64> {
        let is_word = |it: char| it.is_ascii_alphanumeric() || it == '$';
        let mut reworded = String::new();
        let mut rest = placeholder;
        while let Some(start) = rest.find(is_word) {
            let end = rest[start..]
                .find(|it| !is_word(it))
                .map_or(rest.len(), |it| start + it);
            reworded =
                reworded + &signs(&rest[..start]) + &self.word(&rest[start..end], machine)?;
            rest = &rest[end..];
        }
        let expression: Expression = (reworded + &signs(rest)).parse().ok()?;
        let value = expression
            .evaluate(&Context::new(machine, &Code::default()))
            .ok()?;
        Some(value.number(machine)?.as_integer())
    }

    fn word(&self, word: &str, machine: &Machine) -> Option<String> {
        let number = match word {
            "A" | "B" | "C" | "D" | "E" | "H" | "L" | "AF" | "BC" | "DE" | "HL" | "SP" | "PC"
            | "ZF" | "CF" | "IME" | "ROMBANK" => return Some(word.to_owned()),
            "Z" | "ZERO" => return Some("ZF".to_owned()),
            "CY" | "CARRY" => return Some("CF".to_owned()),
            "SCANLINE" => return Some("LY".to_owned()),
            "SRAMBANK" | "XRAMBANK" => machine.cartridge().bank_at(CARTRIDGE_RAM) as i64,
            // Only a colour console can switch these.
            "WRAMBANK" => 1,
            "VRAMBANK" => 0,
            "TOTALCLKS" => clock(machine),
            "LASTCLKS" => clock(machine) - self.zeroed,
            "CLKS2VBLANK" => (machine.dots_to_vblank() / DOTS_PER_CLOCK).cast_signed(),
            number => hex(&number.to_ascii_lowercase())?.into(),
        };
        Some(number.to_string())
    }
}

/// What lies between two words, as an expression writes it.
fn signs(text: &str) -> String {
    let is_lone_equals = text.matches(['=', '<', '>', '!']).eq(["="]);
    let text = text.replace('(', "[").replace(')', "]");
    if is_lone_equals {
        text.replace('=', "==")
    } else {
        text
    }
}

fn is_question(placeholder: &str) -> bool {
    let without_shifts = placeholder.replace("<<", "").replace(">>", "");
    FLAGS.contains(&placeholder) || without_shifts.contains(['=', '<', '>', '!'])
}

fn clock(machine: &Machine) -> i64 {
    (machine.dots() / DOTS_PER_CLOCK).cast_signed()
}
