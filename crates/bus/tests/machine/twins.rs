//! Two copies of a console, run in two ways and compared.

use bus::{AddressSet, BREAK, Buttons, CONTINUE, Flow, Machine, Marker, Probe};
use fastrand::Rng;

use crate::random::picture_write;

pub const FRAMES: usize = 6;

/// Notes when each hook is called.
#[derive(Default)]
pub struct Journal {
    calls: Vec<(&'static str, u64)>,
    watched: Option<AddressSet>,
    /// The first watched instruction from this time on breaks off the run.
    pub break_from: Option<u64>,
}

impl Journal {
    pub fn watching(addresses: impl Iterator<Item = u16>) -> Self {
        let mut set = AddressSet::default();
        addresses.for_each(|address| set.insert(address));
        Self {
            watched: Some(set),
            ..Self::default()
        }
    }

    fn note(&mut self, hook: &'static str, machine: &Machine) {
        self.calls.push((hook, machine.dots()));
    }
}

impl Probe for Journal {
    fn watched(&self) -> Option<&AddressSet> {
        self.watched.as_ref()
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        match self.break_from {
            Some(time) if machine.dots() >= time => BREAK,
            _ => CONTINUE,
        }
    }

    fn marker(&mut self, _: Marker, machine: &Machine) -> Flow {
        self.note("marker", machine);
        CONTINUE
    }

    fn interrupt(&mut self, machine: &Machine) {
        self.note("interrupt", machine);
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.note("DMA", machine);
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.note("picture started", machine);
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        self.note("picture finished", machine);
        CONTINUE
    }
}

/// Two copies of a console, which must stay alike.
pub struct Twins {
    pub machines: [Machine; 2],
    pub journals: [Journal; 2],
    seed: u64,
    pub rng: Rng,
}

impl Twins {
    pub fn new(seed: u64, make: impl FnOnce(u64) -> Machine) -> Self {
        let machine = make(seed);
        Self {
            machines: [machine.clone(), machine],
            journals: Default::default(),
            seed,
            rng: Rng::with_seed(!seed),
        }
    }

    /// The second has its shortcuts off.
    pub fn fast_and_exact(seed: u64, make: impl FnOnce(u64) -> Machine) -> Self {
        let mut twins = Self::new(seed, make);
        twins.machines[1].set_reference(true);
        twins
    }

    /// Runs both to the end of the frame or to a break, with other buttons, and compares them.
    pub fn run(&mut self) {
        let rng = &mut self.rng;
        let buttons = Buttons::from_bits(rng.u8(..) & rng.u8(..) & rng.u8(..));
        for (machine, journal) in self.machines.iter_mut().zip(&mut self.journals) {
            machine.set_buttons(buttons);
            journal.calls.clear();
            machine.run_frame(journal);
        }
        let [left, right] = &mut self.machines;
        let at = format!("seed {}, dot {}", self.seed, right.dots());
        assert_eq!(self.journals[0].calls, self.journals[1].calls, "{at}");
        assert_eq!(left.registers(), right.registers(), "{at}");
        assert!(left.picture() == right.picture(), "pictures differ at {at}");
        let states = [&left, &right].map(|machine| machine.save_state(&[]));
        assert!(states[0] == states[1], "states differ at {at}");
        assert_eq!(left.take_serial(), right.take_serial(), "{at}");
        let audio = [left, right].map(|machine| {
            let mut samples = Vec::new();
            machine.apu_mut().take_samples(&mut samples);
            samples
        });
        assert!(audio[0] == audio[1], "audio differs at {at}");
    }

    pub fn run_frames(&mut self) {
        (0..FRAMES).for_each(|_| self.run());
    }

    pub fn reload(&mut self, which: usize) {
        let machine = &mut self.machines[which];
        let loaded = machine.load_state(&machine.save_state(&[]));
        assert_eq!(loaded, Ok(Vec::new()), "seed {}", self.seed);
    }

    /// Pokes both, up to a line's worth of M-cycles in a row.
    pub fn poke(&mut self) {
        let rng = &mut self.rng;
        for _ in 0..rng.u8(..120) >> rng.u8(..6) {
            let (address, value) = match rng.u8(..16) {
                0 => (rng.u16(..), rng.u8(..)),
                1 => (rng.u16(0xFE00..), rng.u8(..)),
                _ => {
                    let (register, value) = picture_write(rng);
                    (u16::from_be_bytes([0xFF, register]), value)
                }
            };
            for machine in &mut self.machines {
                machine.poke(address, value);
            }
        }
    }
}
