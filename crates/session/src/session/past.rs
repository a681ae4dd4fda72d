//! Going back in time, and searching the past.

use std::ops::Range;

use bus::{DOTS_PER_FRAME, Probe};
use hitbox::{Onsets, RecentContacts, ZoneOnsets};

use super::Session;
use crate::console::Console;
use crate::timeline::{FRAMES_PER_STRETCH, Start};
use crate::{Replay, Timeline};

impl Session {
    /// The past, unless none is kept.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    /// The recent contacts, each under the frame in which its picture was finished.
    pub fn contacts(&self) -> &RecentContacts {
        &self.contacts
    }

    /// Goes back by `frames`, of which one that has begun counts as the first, or as far as
    /// possible. False if that is not at all.
    pub fn rewind_by(&mut self, frames: u64) -> bool {
        let oldest = self.timeline().map_or(u64::MAX, Timeline::oldest_frame);
        let end = self.machine().frame_number() + u64::from(self.console.is_mid_frame());
        let frame = end.saturating_sub(frames).max(oldest);
        frame < end && self.rewind_to(frame)
    }

    /// Goes back to the start of `frame`, and forgets what came after. False, with nothing
    /// changed, if that is out of reach.
    pub fn rewind_to(&mut self, frame: u64) -> bool {
        let Some(timeline) = self.timeline().filter(|it| it.oldest_frame() <= frame) else {
            return false;
        };
        // The instruction that crosses into a frame, or a state, may start it a little late.
        let moment = timeline.start_of(frame);
        self.go_back(moment, false)
    }

    /// Goes back to a moment at which a probe was called, given as [`bus::Machine::dots`], and
    /// forgets what came after. False, with nothing changed, if that is out of reach.
    pub fn go_back_to(&mut self, moment: u64) -> bool {
        self.go_back(moment, self.is_debugging)
    }

    /// Goes back by one instruction. False, with nothing changed, if that is out of reach.
    pub fn step_back(&mut self) -> bool {
        let found = self.last_step(None);
        found.is_some_and(|(moment, _)| self.go_back_to(moment))
    }

    /// Offers `search` the past before the moment `end`, a few frames at a time and the latest
    /// first, until it finds something. That is played on a copy, so the session stays as it is.
    pub fn search_back<T>(&self, end: u64, search: impl FnMut(Replay) -> Option<T>) -> Option<T> {
        let end = end.min(self.machine().dots());
        self.timeline()?
            .search_back(end, &mut self.silent_copy(), search)
    }

    /// Plays a copy from before these moments, or from the oldest, through to their end.
    pub(super) fn play_again(
        &self,
        moments: Range<u64>,
        probe: &mut impl Probe,
    ) -> Option<Console> {
        let mut copy = self.silent_copy();
        let end = moments.end.min(self.machine().dots());
        self.timeline()?
            .play(moments.start..end, &mut copy, probe)?;
        Some(copy)
    }

    /// A profile that watches the game draw needs a few pictures behind it. Just after a change of
    /// profiles, or back before one, the tracker gets them by playing those pictures again.
    pub(super) fn catch_tracker_up(&mut self) {
        const DOTS: u64 = FRAMES_PER_STRETCH * DOTS_PER_FRAME;
        let now = self.machine().dots();
        let start = now.saturating_sub(DOTS);
        if self.is_tracking()
            && self.profiles_since.is_some_and(|since| start <= since)
            && let Some(copy) = self.play_again(start..now, &mut ())
        {
            self.console.tracker = copy.tracker;
        }
    }

    fn silent_copy(&self) -> Console {
        let mut copy = self.console.clone();
        copy.machine.apu_mut().set_sample_rate(None);
        copy
    }

    /// With `follows_calls`, the debugger watches the way there, and so knows the call stack.
    fn go_back(&mut self, moment: u64, follows_calls: bool) -> bool {
        let (Some(timeline), true) = (&mut self.timeline, moment <= self.console.machine.dots())
        else {
            return false;
        };
        let Some(mut replay) = timeline.replay(moment, &mut self.console) else {
            return false;
        };
        let debugger = &mut self.debugger;
        debugger.forget_run();
        let awaited = debugger.watched_entity.take();
        let mut run_until = |replay: &mut Replay, goal| match follows_calls {
            true => while replay.run_until(goal, debugger).is_break() {},
            false => _ = replay.run_until(goal, &mut ()),
        };
        run_until(&mut replay, moment / DOTS_PER_FRAME * DOTS_PER_FRAME);
        if let Some(frame) = replay.machine().frame_number().checked_sub(1) {
            self.contacts
                .observe_with(frame, replay.scene(), replay.tracker().findings());
        } else {
            self.contacts.clear();
        }
        run_until(&mut replay, moment);
        debugger.watched_entity = awaited;
        timeline.cut(&self.console);
        self.catch_tracker_up();

        // The host has had this sound and these bytes once already.
        self.take_samples(&mut Vec::new());
        self.take_serial();
        true
    }

    /// Forgets the past, after a jump.
    pub(super) fn start_afresh(&mut self, start: Start) {
        self.debugger.forget_run();
        self.contacts.clear();
        self.profiles_since = None;
        if self.timeline.is_some() {
            self.timeline = Some(Timeline::new(&self.console, start));
            self.observe_contacts();
        }
    }

    /// Lists the contacts of the frame that has just ended.
    pub(super) fn observe_contacts(&mut self) -> (Onsets, ZoneOnsets) {
        let frame = self.machine().frame_number().saturating_sub(1);
        let tracker = &self.console.tracker;
        self.contacts
            .observe_with(frame, tracker.scene(), tracker.findings())
    }
}
