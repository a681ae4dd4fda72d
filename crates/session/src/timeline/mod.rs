//! The past, up to any instruction.
//!
//! The machine is deterministic, so a state now and then is enough, with the buttons and the edits
//! in between. A moment is the machine's time in dots. To reach one, load the state before it and
//! play the rest again.

mod buttons;
mod outline;
mod probes;
mod replay;
mod stretch;
mod tape;

use std::collections::VecDeque;
use std::ops::Range;

use bus::{Buttons, DOTS_PER_FRAME, Probe};

use self::buttons::ButtonLog;
pub(crate) use self::outline::{MOST_FRAMES, Outline};
pub(crate) use self::probes::EVERY_ADDRESS;
pub use self::replay::Replay;
use self::stretch::{Stretch, TimedEdit};
pub use self::tape::Tape;
use self::tape::TapeStart;
use crate::Edit;
use crate::console::Console;

/// Few enough to replay within one frame's time; enough that the largest states, which hold
/// 128 KiB of cartridge RAM, still cover a minute in [`MOST_BYTES`].
pub(crate) const FRAMES_PER_STRETCH: u64 = 15;
/// Five minutes.
const MOST_STRETCHES: usize = (5 * 60 * 60 / FRAMES_PER_STRETCH) as usize;
const MOST_BYTES: usize = 56 << 20;

/// How a timeline came by its first moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// Power-on, where the ROM alone decides what follows.
    Blank,
    /// Power-on, with a boot ROM or with what an earlier run left in the cartridge.
    PowerOn,
    /// A state was loaded.
    State,
}

/// What has happened since the console was switched on or a state was loaded.
#[derive(Clone)]
pub struct Timeline {
    /// Oldest first, and never empty.
    stretches: VecDeque<Stretch>,
    /// From the very start, even where the stretches have been dropped.
    buttons: ButtonLog,
    tape_start: TapeStart,
    /// None if it starts from a state.
    pub(crate) outline: Option<Outline>,
}

impl Timeline {
    /// Starts at `console` as it is.
    pub(crate) fn new(console: &Console, start: Start) -> Self {
        Self {
            stretches: [Stretch::starting_at(console)].into(),
            buttons: ButtonLog::default(),
            tape_start: TapeStart::new(console, start == Start::Blank),
            outline: (start != Start::State).then(|| Outline::starting_at(&console.machine)),
        }
    }

    /// The earliest moment that can be gone back to.
    pub fn oldest_moment(&self) -> u64 {
        self.stretches[0].start
    }

    /// The frame that it falls in.
    pub fn oldest_frame(&self) -> u64 {
        self.oldest_moment() / DOTS_PER_FRAME
    }

    /// The buttons since the start or the last edit, which no replay of buttons would repeat.
    pub fn tape(&self) -> Tape<'_> {
        Tape::new(&self.tape_start, &self.buttons)
    }

    /// The buttons that were held in `frame`.
    pub fn buttons_in(&self, frame: u64) -> Buttons {
        self.buttons.held_in(frame)
    }

    /// The earliest moment, from `wanted` on, at which a stretch starts that the buttons alone lead
    /// from. Putting the cartridge's clock right makes too little difference to count.
    pub(crate) fn start_of_plain_play(&self, wanted: u64) -> u64 {
        let is_clock =
            |it: &TimedEdit| matches!(it.edit, Edit::AdvanceClock(_) | Edit::HoldClock(_));
        let is_plain = |it: &&Stretch| it.start >= wanted && it.edits.iter().all(is_clock);
        let earliest = self.stretches.iter().rev().take_while(is_plain).last();
        earliest
            .unwrap_or(&self.stretches[self.stretches.len() - 1])
            .start
    }

    /// A moment that leads to the start of `frame`: that of a stretch, if one starts in it.
    pub(crate) fn start_of(&self, frame: u64) -> u64 {
        let mut starts = self.stretches.iter().map(|stretch| stretch.start);
        let in_frame = starts.rfind(|start| start / DOTS_PER_FRAME == frame);
        in_frame.unwrap_or(frame.saturating_mul(DOTS_PER_FRAME))
    }

    /// Notes that `console` is about to begin a frame with these buttons.
    pub(crate) fn note_frame(&mut self, console: &Console, buttons: Buttons) {
        let frame = console.machine.frame_number();
        self.buttons.note(frame, buttons);
        if let Some(outline) = &mut self.outline {
            outline.note_frame(&console.machine);
        }
        if frame >= self.latest().start / DOTS_PER_FRAME + FRAMES_PER_STRETCH {
            self.stretches.push_back(Stretch::starting_at(console));
            while self.stretches.len() > MOST_STRETCHES || self.bytes() > MOST_BYTES {
                self.stretches.pop_front();
            }
        }
    }

    /// Notes an edit that was made at the moment `start`, and has left `console` as it is.
    pub(crate) fn note_edit(&mut self, start: u64, edit: Edit, console: &Console) {
        let end = console.machine.dots();
        self.latest().edits.push(TimedEdit { start, end, edit });
        self.tape_start = TapeStart::new(console, false);
    }

    /// Takes `console` back to the stretch that holds `moment`, to be played from there.
    pub(crate) fn replay<'a>(
        &'a self,
        moment: u64,
        console: &'a mut Console,
    ) -> Option<Replay<'a>> {
        let mut stretches = self.stretches.iter();
        let stretch = stretches.rfind(|stretch| stretch.start <= moment)?;
        Replay::new(stretch, &self.buttons, console, moment)
    }

    /// Offers `search` each stretch before `moment`, the latest first, until it finds something.
    pub(crate) fn search_back<T>(
        &self,
        moment: u64,
        console: &mut Console,
        mut search: impl FnMut(Replay) -> Option<T>,
    ) -> Option<T> {
        let mut end = moment;
        let mut earlier = self.stretches.iter().rev().filter(|it| it.start < moment);
        earlier.find_map(|stretch| {
            let end = std::mem::replace(&mut end, stretch.start);
            search(Replay::new(stretch, &self.buttons, console, end)?)
        })
    }

    /// Plays the stretches that hold these moments with only the first one loaded, so that the
    /// tracker keeps what a state leaves out.
    pub(crate) fn play(
        &self,
        moments: Range<u64>,
        console: &mut Console,
        probe: &mut impl Probe,
    ) -> Option<()> {
        let count = self.stretches.partition_point(|it| it.start < moments.end);
        let first = self
            .stretches
            .partition_point(|it| it.start <= moments.start);
        let first = first.saturating_sub(1).min(count.checked_sub(1)?);
        console.load_state(&self.stretches[first].state).ok()?;
        for index in first..count {
            let next = self.stretches.get(index + 1);
            let end = next.map_or(moments.end, |next| next.start.min(moments.end));
            Replay::going_on(&self.stretches[index], &self.buttons, console, end).finish(probe);
        }
        Some(())
    }

    /// Forgets all that came after where `console` has gone back to.
    pub(crate) fn cut(&mut self, console: &Console) {
        let (now, frame) = (console.machine.dots(), console.machine.frame_number());
        self.stretches.retain(|stretch| stretch.start <= now);
        self.latest().edits.retain(|edit| edit.end <= now);
        self.buttons
            .forget_from(frame + u64::from(console.is_mid_frame()));
        if self.tape_start.moment > now {
            self.tape_start = TapeStart::new(console, false);
        }
    }

    fn latest(&mut self) -> &mut Stretch {
        let last = self.stretches.len() - 1;
        &mut self.stretches[last]
    }

    fn bytes(&self) -> usize {
        self.stretches.iter().map(Stretch::bytes).sum()
    }
}
