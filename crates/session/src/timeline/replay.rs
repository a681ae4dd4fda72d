//! Playing a stretch of the past again.

use bus::{BREAK, CONTINUE, DOTS_PER_FRAME, Flow, Machine, Probe, Stop};

use hitbox::{Scene, Tracker};

use super::buttons::ButtonLog;
use super::probes::Alarm;
use super::stretch::{Stretch, TimedEdit};
use crate::console::Console;

/// A few frames of the past, ready to be played again just as they went.
pub struct Replay<'a> {
    console: &'a mut Console,
    buttons: &'a ButtonLog,
    /// Those that are still to be made.
    edits: &'a [TimedEdit],
    end: u64,
}

impl<'a> Replay<'a> {
    pub(super) fn new(
        stretch: &'a Stretch,
        buttons: &'a ButtonLog,
        console: &'a mut Console,
        end: u64,
    ) -> Option<Self> {
        console.load_state(&stretch.state).ok()?;
        Some(Self::going_on(stretch, buttons, console, end))
    }

    /// For a console that is at the start of the stretch already.
    pub(super) fn going_on(
        stretch: &'a Stretch,
        buttons: &'a ButtonLog,
        console: &'a mut Console,
        end: u64,
    ) -> Self {
        Self {
            console,
            buttons,
            edits: &stretch.edits,
            end,
        }
    }

    /// The machine, as far as it has been played.
    pub fn machine(&self) -> &Machine {
        &self.console.machine
    }

    /// The scene of its picture.
    pub fn scene(&self) -> &Scene {
        self.console.tracker.scene()
    }

    /// What turns its pictures into scenes.
    pub fn tracker(&self) -> &Tracker {
        &self.console.tracker
    }

    /// Plays it to its end, past any break. `probe` may be told of the instruction at the very
    /// end, which does not run.
    pub fn finish(mut self, probe: &mut impl Probe) {
        while self.run_to_break(probe).is_break() {}
    }

    /// Plays on until `probe` breaks, which it says, or else to the end.
    pub fn run_to_break(&mut self, probe: &mut impl Probe) -> Flow {
        self.run_until(self.end, probe)
    }

    /// Plays on until `probe` breaks, or else to the first moment that is not before `goal`.
    pub(crate) fn run_until(&mut self, goal: u64, probe: &mut impl Probe) -> Flow {
        loop {
            self.make_edits(goal);
            if self.machine().dots() >= goal {
                return CONTINUE;
            }
            let next_edit = self.edits.first().map_or(u64::MAX, |edit| edit.start);
            let moment = goal.min(next_edit);
            let frame = self.machine().frame_number();
            let buttons = self.buttons.held_in(frame);
            // Watching every instruction is slow, so only the frame of the alarm does.
            if moment < (frame + 1) * DOTS_PER_FRAME {
                let mut alarm = Alarm::new(moment, probe);
                self.console.run(buttons, &mut alarm);
                alarm.probe_said?;
            } else if self.console.run(buttons, probe) == Stop::Probe {
                return BREAK;
            }
        }
    }

    /// Makes the edits that are due, short of one that would take the machine past `goal`.
    fn make_edits(&mut self, goal: u64) {
        while let [next, later @ ..] = self.edits
            && let now = self.machine().dots()
            && next.start <= now
            && next.end <= goal.max(now)
        {
            next.edit.apply(&mut self.console.machine);
            self.edits = later;
        }
    }
}
