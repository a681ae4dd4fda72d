//! The machine and its tracker: all that a state holds, and so all that the timeline plays again.

use apu::AudioTail;
use bus::{Both, Buttons, Machine, Probe, Section, Sections, StateError, Stop};
use hitbox::Tracker;

/// The sections that a state has besides the machine's: the tracker's, and the sound under way.
const HISTORY: [u8; 4] = *b"hist";
const AUDIO_TAIL: [u8; 4] = *b"tail";
const SECTION_VERSION: u32 = 1;

#[derive(Clone)]
pub(crate) struct Console {
    pub machine: Machine,
    pub tracker: Tracker,
    pub is_tracking: bool,
    /// The last frame that was given its buttons. A probe can stop part of the way through it.
    frame_begun: Option<u64>,
}

impl Console {
    pub fn new(machine: Machine, tracker: Tracker) -> Self {
        Self {
            machine,
            tracker,
            is_tracking: true,
            frame_begun: None,
        }
    }

    /// Whether the frame in progress has its buttons already.
    pub fn is_mid_frame(&self) -> bool {
        self.frame_begun == Some(self.machine.frame_number())
    }

    /// Runs to the end of the frame, or until `probe` breaks. The tracker gets each hook first.
    pub fn run(&mut self, buttons: Buttons, probe: &mut impl Probe) -> Stop {
        if !self.is_mid_frame() {
            self.frame_begun = Some(self.machine.frame_number());
            self.machine.set_buttons(buttons);
        }
        match self.is_tracking {
            true => self
                .machine
                .run_frame(&mut Both::new(&mut self.tracker, probe)),
            false => self.machine.run_frame(probe),
        }
    }

    pub fn set_tracking(&mut self, on: bool) {
        if on && !self.is_tracking {
            self.tracker.restore(&[], &self.machine);
        }
        self.is_tracking = on;
    }

    /// Puts in a machine that was just switched on. The host's audio settings are kept.
    pub fn replace_machine(&mut self, machine: Machine) {
        let mut old = std::mem::replace(&mut self.machine, machine);
        self.machine.apu_mut().adopt_host_settings(old.apu_mut());
        self.tracker.restore(&[], &self.machine);
        self.frame_begun = None;
    }

    pub fn save_state(&self) -> Vec<u8> {
        let history = self.is_tracking.then(|| self.tracker.save());
        let tail = self.machine.apu().audio_tail(self.machine.dots());
        let tail = postcard::to_allocvec(&tail).expect("it is plain data");
        self.machine.save_state_with(&[
            Section::new(HISTORY, SECTION_VERSION, &history.unwrap_or_default()),
            Section::new(AUDIO_TAIL, SECTION_VERSION, &tail),
        ])
    }

    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        let sections = self.machine.load_state_with(bytes)?;
        let (history, tail) = history_and_tail(&sections);
        self.tracker.restore(history, &self.machine);
        if let Some(tail) = &tail {
            self.machine.apu_mut().resume_audio(tail);
        }
        self.frame_begun = None;
        Ok(())
    }
}

/// Either may be missing, as in a state that a bare machine saved.
fn history_and_tail<'a>(sections: &Sections<'a>) -> (&'a [u8], Option<AudioTail>) {
    let section = |tag| {
        let known = sections
            .get(tag)
            .filter(|it| it.version() == SECTION_VERSION);
        known.map(|section| section.bytes())
    };
    match section(HISTORY) {
        Some(history) => {
            let tail = section(AUDIO_TAIL).and_then(|tail| postcard::from_bytes(tail).ok());
            (history, tail.flatten())
        }
        // Version 1 of states had the two as one attachment.
        None => postcard::from_bytes(sections.attachment()).unwrap_or_default(),
    }
}
