//! Runs a test ROM to its verdict, in step with a second machine in reference mode.

use anyhow::{Context, Result, bail, ensure};
use bus::{Cartridge, Machine};

use crate::Verdict;
use crate::judge::{Judge, Signals};
use crate::picture::Picture;

const SAMPLE_RATE: f64 = 48_000.0;
/// States are compared this often, and at the end.
const FRAMES_PER_STATE: u64 = 16;

/// A machine and what it has put out.
struct Console {
    machine: Machine,
    signals: Signals,
    serial: Vec<u8>,
    /// The audio of the last frame.
    samples: Vec<i16>,
}

impl Console {
    fn new(cartridge: Cartridge, reference: bool) -> Self {
        let mut machine = Machine::new(cartridge);
        machine.set_reference(reference);
        machine.apu_mut().set_sample_rate(Some(SAMPLE_RATE));
        Self {
            machine,
            signals: Signals::default(),
            serial: Vec::new(),
            samples: Vec::new(),
        }
    }

    fn run_frame(&mut self) {
        self.machine.run_frame(&mut self.signals);
        self.serial.extend(self.machine.take_serial());
        self.samples.clear();
        self.machine.apu_mut().take_samples(&mut self.samples);
    }

    fn ensure_same_output(&self, reference: &Self) -> Result<()> {
        let pictures = [self, reference].map(|console| console.machine.picture());
        if pictures[0] != pictures[1] {
            let [fast, exact] = pictures.map(Picture::of_frame);
            match fast.differences(&exact).next() {
                Some((x, y)) => bail!("the picture, first at ({x}, {y})"),
                None => bail!("where the picture's pixels came from"),
            }
        }
        ensure!(self.samples == reference.samples, "the audio");
        ensure!(self.serial == reference.serial, "the serial output");
        Ok(())
    }

    fn ensure_same_state(&self, reference: &Self) -> Result<()> {
        let [fast, exact] = [self, reference].map(|console| console.machine.registers());
        ensure!(
            fast == exact,
            "the registers: {fast:02X?}, not {exact:02X?}"
        );
        let [fast, exact] = [self, reference].map(|console| console.machine.save_state(&[]));
        ensure!(fast == exact, "the saved state");
        Ok(())
    }
}

/// Runs `rom` until `judge` has a verdict, for at most `frames`.
///
/// It is an error, whatever the verdict, if the run differs from one in reference mode.
pub fn run(rom: Vec<u8>, frames: u64, judge: &mut dyn Judge, compare: bool) -> Result<Verdict> {
    let cartridge = Cartridge::new(rom)?;
    let mut reference = compare.then(|| Console::new(cartridge.clone(), true));
    let mut console = Console::new(cartridge, false);
    for frame in 1..=frames {
        console.run_frame();
        let verdict = judge.look(&console.machine, &console.signals, &console.serial);
        if let Some(reference) = &mut reference {
            reference.run_frame();
            let mut same = console.ensure_same_output(reference);
            if frame % FRAMES_PER_STATE == 0 || frame == frames || verdict.is_some() {
                same = same.and_then(|()| console.ensure_same_state(reference));
            }
            same.with_context(|| format!("after {frame} frames it differs from reference mode"))?;
        }
        if let Some(verdict) = verdict {
            return Ok(verdict);
        }
    }
    Ok(Err(judge.timed_out(&console.machine)))
}
