//! The machine and its tracker: all that a state holds, and so all that the timeline plays again.

use apu::AudioTail;
use bus::{Both, Buttons, Machine, Probe, StateError, Stop};
use hitbox::Tracker;

/// What a state holds besides the machine: the tracker's history and the sound under way.
type Attachment<'a> = (&'a [u8], Option<AudioTail>);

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
        let attachment: Attachment = (&history.unwrap_or_default(), tail);
        let bytes = postcard::to_allocvec(&attachment).expect("it is plain data");
        self.machine.save_state(&bytes)
    }

    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        let attachment = self.machine.load_state(bytes)?;
        // A state that a bare machine saved may have anything attached.
        let (history, tail): Attachment = postcard::from_bytes(&attachment).unwrap_or_default();
        self.tracker.restore(history, &self.machine);
        if let Some(tail) = &tail {
            self.machine.apu_mut().resume_audio(tail);
        }
        self.frame_begun = None;
        Ok(())
    }
}
