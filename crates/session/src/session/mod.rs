//! The session itself: running it and changing it. Each of its other sides has a module.

mod again;
mod contact_test;
mod debugging;
mod hitboxes;
mod past;
mod retreat;

use bus::{Both, Buttons, Cartridge, CpuMode, Machine, Probe, StateError, Stop};
use debugger::Debugger;
use hitbox::{Onsets, RecentContacts, Tracker, ZoneOnsets};
use symbols::Symbols;

pub use self::again::Rerun;
use self::hitboxes::in_force;
pub use self::retreat::Retreat;
use crate::console::Console;
use crate::messages::Messages;
use crate::timeline::Start;
use crate::{BootRom, Command, Edit, EditableProfile, Frozen, Message, Setup, Timeline};

/// One game being run.
#[derive(Clone)]
pub struct Session {
    console: Console,
    boot_rom: Option<BootRom>,
    symbols: Symbols,
    profiles: Vec<EditableProfile>,
    debugger: Debugger,
    is_debugging: bool,
    frozen: Vec<Frozen>,
    messages: Messages,
    timeline: Option<Timeline>,
    contacts: RecentContacts,
    /// The timeline's states up to this moment hold what the tracker knew under other profiles.
    profiles_since: Option<u64>,
}

/// What happened in a call of [`Session::run_frame`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Events {
    /// Why it returned.
    pub stop: Stop,
    /// What began in the frame, if that is over and the session keeps its past.
    pub onsets: Onsets,
    /// The same, between entities and zones.
    pub zone_onsets: ZoneOnsets,
    /// Whether the CPU met an illegal opcode; see [`Session::lock_up`].
    pub has_locked_up: bool,
    /// What the game said with `LD D,D`.
    pub messages: Vec<Message>,
}

impl Session {
    /// Switches on, with tracking on and debugging off.
    pub fn new(setup: Setup) -> Self {
        let machine = power_on(setup.cartridge, setup.boot_rom);
        let tracker = Tracker::new(in_force(&setup.profiles), &setup.symbols, &machine);
        let mut session = Self {
            console: Console::new(machine, tracker),
            boot_rom: setup.boot_rom,
            symbols: setup.symbols,
            profiles: setup.profiles,
            debugger: Debugger::default(),
            is_debugging: false,
            frozen: Vec::new(),
            messages: Messages::default(),
            timeline: None,
            contacts: RecentContacts::default(),
            profiles_since: None,
        };
        session.rebind_traps();
        if setup.keeps_past {
            session.timeline = Some(Timeline::new(&session.console, session.kind_of_power_on()));
        }
        session
    }

    /// Runs to the end of the frame, or until the debugger stops. A frame's buttons are those of
    /// the call that began it.
    pub fn run_frame(&mut self, buttons: Buttons) -> Events {
        self.run_frame_with(buttons, &mut ())
    }

    /// The same, with a probe that may stop it too. The tracker gets each hook first.
    pub fn run_frame_with(&mut self, buttons: Buttons, probe: &mut impl Probe) -> Events {
        if let Some(timeline) = &mut self.timeline
            && !self.console.is_mid_frame()
        {
            timeline.note_frame(&self.console, buttons);
        }
        self.hold_frozen();
        let was_locked = self.is_locked_up();
        let mut probe = Both::new(&mut self.messages, probe);
        let stop = match self.is_debugging {
            true => loop {
                let stop = self
                    .console
                    .run(buttons, &mut Both::new(&mut self.debugger, &mut probe));
                let Console {
                    machine, tracker, ..
                } = &self.console;
                if stop == Stop::FrameEnd || !self.debugger.dismiss_stop(machine, tracker) {
                    break stop;
                }
            },
            false => self.console.run(buttons, &mut probe),
        };
        let has_new_contacts = self.timeline.is_some() && !self.console.is_mid_frame();
        let (onsets, zone_onsets) = match has_new_contacts {
            true => self.observe_contacts(),
            false => Default::default(),
        };
        Events {
            stop,
            onsets,
            zone_onsets,
            has_locked_up: self.is_locked_up() && !was_locked,
            messages: std::mem::take(&mut self.messages.new),
        }
    }

    /// Does what a host or a panel asks.
    pub fn apply(&mut self, command: impl Into<Command>) {
        match command.into() {
            Command::Edit(edit) => self.edit(edit),
            Command::Debug(command) => command.apply(&mut self.debugger, &self.console.machine),
            Command::EditProfile(edited) => self.change_profile(|profile| profile.edit(*edited)),
            Command::UndoProfileEdit => self.change_profile(EditableProfile::undo),
            Command::Mute { channel, is_muted } => {
                self.console.machine.apu_mut().set_muted(channel, is_muted);
            }
            Command::Freeze(frozen) => self.freeze(frozen),
            Command::Thaw(span) => self.frozen.retain(|it| it.span() != span),
            Command::ClearMessages => self.messages.recent.clear(),
        }
    }

    fn edit(&mut self, edit: Edit) {
        let start = self.machine().dots();
        edit.apply(&mut self.console.machine);
        if let Some(timeline) = &mut self.timeline {
            timeline.note_edit(start, edit, &self.console);
        }
        if self.is_debugging {
            self.debugger.note_edit(&self.console.machine);
        }
    }

    /// The console.
    pub fn machine(&self) -> &Machine {
        &self.console.machine
    }

    /// For changes that no [`Edit`] makes. They cannot be played again, so from here on the
    /// session keeps no past.
    pub fn machine_mut(&mut self) -> &mut Machine {
        self.timeline = None;
        &mut self.console.machine
    }

    /// Says where the CPU locked up, if it has.
    pub fn lock_up(&self) -> Option<String> {
        let machine = self.machine();
        self.is_locked_up().then(|| {
            let address = machine.registers().pc.wrapping_sub(1);
            format!(
                "the CPU locked up on the illegal opcode ${:02X} at ${address:04X}, bank {}",
                machine.peek(address),
                machine.cartridge().bank_at(address),
            )
        })
    }

    fn is_locked_up(&self) -> bool {
        self.machine().cpu_mode() == CpuMode::Locked
    }

    /// Turns every speed shortcut off, or on again. All output stays the same.
    pub fn set_reference(&mut self, reference: bool) {
        self.console.machine.set_reference(reference);
    }

    /// The rate at which to make sound, if any is wanted. Samples pile up until they are taken.
    pub fn set_sample_rate(&mut self, hertz: Option<f64>) {
        self.console.machine.apu_mut().set_sample_rate(hertz);
    }

    /// Appends the sound so far, left and right interleaved.
    pub fn take_samples(&mut self, out: &mut Vec<i16>) {
        self.console.machine.apu_mut().take_samples(out);
    }

    /// The bytes sent to the link port since the last call.
    pub fn take_serial(&mut self) -> Vec<u8> {
        self.console.machine.take_serial()
    }

    /// The machine's state, with what it takes for verdicts and sound to resume as well.
    pub fn save_state(&self) -> Vec<u8> {
        self.console.save_state()
    }

    /// Resumes from [`save_state`](Self::save_state). On an error nothing has changed.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), StateError> {
        self.console.load_state(state)?;
        self.start_afresh(Start::State);
        Ok(())
    }

    /// Switches off and on again. What the battery keeps is kept, and so are audio settings.
    pub fn reset(&mut self) {
        let machine = self.machine();
        let cartridge = machine.cartridge().after_power_off(machine.dots());
        self.console
            .replace_machine(power_on(cartridge, self.boot_rom));
        self.start_afresh(self.kind_of_power_on());
    }

    fn kind_of_power_on(&self) -> Start {
        let cartridge = self.machine().cartridge();
        match !cartridge.has_battery() && cartridge.ram().is_empty() && self.boot_rom.is_none() {
            true => Start::Blank,
            false => Start::PowerOn,
        }
    }
}

fn power_on(cartridge: Cartridge, boot_rom: Option<BootRom>) -> Machine {
    match boot_rom {
        Some(boot_rom) => Machine::with_boot_rom(cartridge, boot_rom),
        None => Machine::new(cartridge),
    }
}
