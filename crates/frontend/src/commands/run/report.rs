//! The JSON that `--report` writes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use bus::{Machine, Registers};
use serde::Serialize;

/// Over a quarter of an hour of sending without a pause.
const MAX_SERIAL_BYTES: usize = 1 << 20;

/// Memory to report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peek(RangeInclusive<u16>);

impl FromStr for Peek {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (address, length) = text
            .split_once(':')
            .ok_or("expected ADDR:LEN, such as FF82:1")?;
        let digits = address.trim_start_matches('$').trim_start_matches("0x");
        let first =
            u16::from_str_radix(digits, 16).or(Err("the address must be hex, 0000 to FFFF"))?;
        let beyond_first = length
            .parse::<u64>()
            .ok()
            .and_then(|length| length.checked_sub(1));
        let beyond_first = beyond_first.ok_or("the length must be a decimal number from 1")?;
        let last = u16::try_from(beyond_first)
            .ok()
            .and_then(|more| first.checked_add(more));
        Ok(Self(first..=last.ok_or("that runs past FFFF")?))
    }
}

/// Why a run stopped.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stopped {
    Frames,
    Breakpoint,
    Hit,
}

/// What the game has sent through the link port.
#[derive(Default)]
pub struct Serial {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Serial {
    pub fn add(&mut self, bytes: &[u8]) {
        let kept = bytes.len().min(MAX_SERIAL_BYTES - self.bytes.len());
        self.bytes.extend(&bytes[..kept]);
        self.is_cut |= kept < bytes.len();
    }
}

#[derive(Serialize)]
pub struct Report {
    frames: u64,
    stopped: Stopped,
    registers: Registers,
    serial: String,
    peek: BTreeMap<String, Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<Vec<hitbox::Reach>>,
}

impl Report {
    pub fn new(
        frames: u64,
        stopped: Stopped,
        machine: &Machine,
        serial: &Serial,
        peeks: &[Peek],
    ) -> Self {
        if serial.is_cut {
            log::warn!("the report has only the first {MAX_SERIAL_BYTES} bytes of serial output");
        }
        let mut peek = BTreeMap::<_, Vec<u8>>::new();
        for Peek(range) in peeks {
            // Of two peeks at one address, the longer holds both.
            let bytes = peek.entry(format!("{:04X}", range.start())).or_default();
            let missing = range.clone().skip(bytes.len());
            bytes.extend(missing.map(|address| machine.peek(address)));
        }
        Self {
            frames,
            stopped,
            registers: machine.registers(),
            // One character for each byte, so that binary data survives.
            serial: serial.bytes.iter().copied().map(char::from).collect(),
            peek,
            reach: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peek_may_reach_the_end_of_memory_but_not_pass_it() {
        assert_eq!("ff82:10".parse(), Ok(Peek(0xFF82..=0xFF8B)));
        assert_eq!("0:65536".parse(), Ok(Peek(0..=0xFFFF)));
        for text in [
            "FFFF:2", "0:65537", "10000:1", "C000:0", "C000:A", "C000", ":",
        ] {
            assert!(text.parse::<Peek>().is_err(), "{text}");
        }
    }

    #[test]
    fn endless_serial_output_is_cut() {
        let mut serial = Serial::default();
        serial.add(&vec![0; MAX_SERIAL_BYTES]);
        assert!(!serial.is_cut);
        serial.add(&[0]);
        assert!(serial.is_cut && serial.bytes.len() == MAX_SERIAL_BYTES);
    }
}
