//! Fast equals exact, on seeded random programs.

use bus::{AddressSet, BREAK, Buttons, CONTINUE, Flow, Machine, Marker, Probe, ShortcutCounts};
use fastrand::Rng;

use crate::random::*;

const FRAMES: usize = 6;

/// Notes when each hook is called.
#[derive(Default)]
struct Journal {
    calls: Vec<(&'static str, u64)>,
    watched: Option<AddressSet>,
    /// The first watched instruction from this time on breaks off the run.
    break_from: Option<u64>,
}

impl Journal {
    fn watching(addresses: impl Iterator<Item = u16>) -> Self {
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
struct Twins {
    machines: [Machine; 2],
    journals: [Journal; 2],
    seed: u64,
    rng: Rng,
}

impl Twins {
    fn new(seed: u64, make: fn(u64) -> Machine) -> Self {
        let machine = make(seed);
        Self {
            machines: [machine.clone(), machine],
            journals: Default::default(),
            seed,
            rng: Rng::with_seed(!seed),
        }
    }

    /// The second has its shortcuts off.
    fn fast_and_exact(seed: u64, make: fn(u64) -> Machine) -> Self {
        let mut twins = Self::new(seed, make);
        twins.machines[1].set_reference(true);
        twins
    }

    /// Runs both to the end of the frame or to a break, with other buttons, and compares them.
    fn run(&mut self) {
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

    fn run_frames(&mut self) {
        (0..FRAMES).for_each(|_| self.run());
    }

    fn reload(&mut self, which: usize) {
        let machine = &mut self.machines[which];
        let loaded = machine.load_state(&machine.save_state(&[]));
        assert_eq!(loaded, Ok(Vec::new()), "seed {}", self.seed);
    }

    /// Pokes both, up to a line's worth of M-cycles in a row.
    fn poke(&mut self) {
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

#[test]
fn fast_equals_reference_on_scripts_and_every_shortcut_runs() {
    let mut scripts_using = [0; 4];
    for seed in seeds(200) {
        let mut twins = Twins::fast_and_exact(seed, scripted_machine);
        twins.run_frames();
        let [fast, exact] = twins.machines.map(|machine| machine.shortcut_counts());
        assert_eq!(exact, ShortcutCounts::default());
        let ShortcutCounts {
            sleeping_dots,
            busy_wait_dots,
            whole_lines,
            plain_run_dots,
        } = fast;
        let counts = [sleeping_dots, busy_wait_dots, whole_lines, plain_run_dots];
        for (scripts, count) in scripts_using.iter_mut().zip(counts) {
            *scripts += u64::from(count > 0);
        }
    }
    let are_common = scripts_using.map(|scripts| scripts > seeds(50).end);
    assert_eq!(are_common, [true; 4], "{scripts_using:?}");
}

#[test]
fn fast_equals_reference_on_random_bytes() {
    for seed in seeds(60) {
        Twins::fast_and_exact(seed, noise_machine).run_frames();
    }
}

#[test]
fn fast_equals_reference_with_pokes_loads_and_changes_of_mode_at_any_moment() {
    let mut breaks = 0;
    for seed in seeds(40) {
        let make = [scripted_machine, scripted_machine, noise_machine][seed as usize % 3];
        let mut twins = Twins::fast_and_exact(seed, make);
        twins.journals = [(); 2].map(|()| Journal::watching((0..=u16::MAX).step_by(11)));
        for _ in 0..20 {
            let frame = twins.machines[0].frame_number();
            let time = twins.machines[0].dots() + twins.rng.u64(..20_000);
            for journal in &mut twins.journals {
                journal.break_from = Some(time);
            }
            twins.run();
            breaks += u64::from(twins.machines[0].frame_number() == frame);
            twins.poke();
            match twins.rng.u8(..8) {
                0 => (0..2).for_each(|which| twins.reload(which)),
                1 => [true, false]
                    .into_iter()
                    .for_each(|reference| twins.machines[0].set_reference(reference)),
                _ => {}
            }
        }
    }
    assert!(breaks > seeds(100).end, "{breaks}");
}

/// Each watched instruction brings every device up to date.
#[test]
fn extra_syncs_change_nothing() {
    for seed in seeds(60) {
        let mut twins = Twins::new(seed, scripted_machine);
        twins.journals[0] = Journal::watching((0..=u16::MAX).step_by(1 + seed as usize % 5));
        twins.run_frames();
    }
}

#[test]
fn saving_and_loading_changes_nothing() {
    for seed in seeds(60) {
        let mut twins = Twins::new(seed, scripted_machine);
        for machine in &mut twins.machines {
            machine.apu_mut().set_sample_rate(None);
        }
        for _ in 0..FRAMES {
            twins.reload(0);
            twins.run();
        }
    }
}
