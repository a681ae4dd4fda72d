//! The JSON that `--report` writes.

use std::collections::BTreeMap;

use bus::{Machine, Registers};
use serde::Serialize;

use super::values::Call;

/// Over a quarter of an hour of sending without a pause.
const MAX_SERIAL_BYTES: usize = 1 << 20;

/// Why a run stopped.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stopped {
    Frames,
    Breakpoint,
    Hit,
    Until,
    Always,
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<Vec<Call>>,
}

impl Report {
    /// With the registers of `machine`, and no peeks or values yet.
    pub fn new(frames: u64, stopped: Stopped, machine: &Machine, serial: &Serial) -> Self {
        if serial.is_cut {
            log::warn!("the report has only the first {MAX_SERIAL_BYTES} bytes of serial output");
        }
        Self {
            frames,
            stopped,
            registers: machine.registers(),
            // One character for each byte, so that binary data survives.
            serial: serial.bytes.iter().copied().map(char::from).collect(),
            peek: BTreeMap::new(),
            values: BTreeMap::new(),
            stack: None,
            reach: None,
        }
    }

    /// Of two peeks at one address, the longer holds both.
    pub fn add_peek(&mut self, (key, bytes): (String, Vec<u8>)) {
        let kept = self.peek.entry(key).or_default();
        if bytes.len() > kept.len() {
            *kept = bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_serial_output_is_cut() {
        let mut serial = Serial::default();
        serial.add(&vec![0; MAX_SERIAL_BYTES]);
        assert!(!serial.is_cut);
        serial.add(&[0]);
        assert!(serial.is_cut && serial.bytes.len() == MAX_SERIAL_BYTES);
    }
}
