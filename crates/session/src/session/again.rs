//! The same play once more: under a new build, or for the learner.

use bus::{Buttons, DOTS_PER_FRAME, HEIGHT, Machine, WIDTH};

use super::{Session, power_on};
use crate::timeline::MOST_FRAMES;

/// How an earlier build's play went under a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rerun {
    /// The objects moved as before, and the last picture is the same.
    Same,
    /// The objects moved as before, but the last picture differs.
    LooksDifferent,
    /// The picture of this frame is the first with an object elsewhere.
    DiffersFrom(u64),
    /// It was not run, as it began from a state, which fits only its own build.
    BeganFromState,
    /// It was not run, as it is longer than half an hour.
    TooLong,
}

impl Session {
    /// Starts over with the save that `earlier` was switched on with, and plays its buttons up to
    /// the start of the frame that it is in. Its edits are left out, as their addresses may have moved.
    pub fn rerun(&mut self, earlier: &Self) -> Rerun {
        let end = earlier.machine().frame_number();
        let past = earlier.timeline();
        let Some((past, outline)) = past.and_then(|past| Some((past, past.outline.as_ref()?)))
        else {
            return Rerun::BeganFromState;
        };
        if end > MOST_FRAMES {
            return Rerun::TooLong;
        }
        let mut cartridge = self.machine().cartridge().after_power_off(0);
        // It fails only if the new build has no RAM, and so no use for the save.
        cartridge.load_battery(&outline.save, 0, None).ok();
        self.console
            .replace_machine(power_on(cartridge, self.boot_rom));
        self.start_afresh(self.kind_of_power_on());

        let was_debugging = std::mem::take(&mut self.is_debugging);
        let mut first_difference = None;
        for frame in 0..end {
            if first_difference.is_none() && !outline.agrees_with(self.machine()) {
                first_difference = Some(frame.saturating_sub(1));
            }
            self.run_frame(past.buttons_in(frame));
            self.take_serial();
        }
        self.is_debugging = was_debugging;
        self.take_samples(&mut Vec::new());

        // Part of the way through a frame, the earlier picture may be the next one already.
        let looks_different =
            !earlier.console.is_mid_frame() && !same_shades(self.machine(), earlier.machine());
        match first_difference {
            Some(frame) => Rerun::DiffersFrom(frame),
            None if looks_different => Rerun::LooksDifferent,
            None => Rerun::Same,
        }
    }

    /// A machine from up to `frames` ago, and the buttons of each frame that lead from there to the
    /// present. It reaches no further back than the last edit. None if no past is kept.
    pub fn recent_play(&self, frames: u64) -> Option<(Machine, Vec<Buttons>)> {
        let (timeline, now) = (self.timeline()?, self.machine());
        let wanted = now
            .dots()
            .saturating_sub(frames.saturating_mul(DOTS_PER_FRAME));
        let mut console = self.console.clone();
        console.machine.apu_mut().set_sample_rate(None);
        timeline.replay(timeline.start_of_plain_play(wanted), &mut console)?;
        let frames = console.machine.frame_number()..now.frame_number();
        let buttons = frames.map(|frame| timeline.buttons_in(frame)).collect();
        Some((console.machine, buttons))
    }
}

fn same_shades(one: &Machine, other: &Machine) -> bool {
    let mut pixels = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
    pixels.all(|(x, y)| one.picture().shade(x, y) == other.picture().shade(x, y))
}
