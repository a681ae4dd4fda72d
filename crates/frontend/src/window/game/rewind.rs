//! The recent past, frame by frame.
//!
//! The machine is deterministic, so a state now and then and the buttons in between are enough:
//! to reach a frame, load the state before it and play the rest again.

use std::collections::VecDeque;

use bus::Buttons;

use crate::session::Session;

/// Few enough to replay within one frame's time; enough that the largest states, which hold
/// 128 KiB of cartridge RAM, still cover a minute in [`MOST_BYTES`].
const FRAMES_PER_STRETCH: usize = 15;
/// Five minutes.
const MOST_STRETCHES: usize = 5 * 60 * 60 / FRAMES_PER_STRETCH;
const MOST_BYTES: usize = 56 << 20;

/// A state, and the buttons of the frames that followed it.
struct Stretch {
    first_frame: u64,
    state: Box<[u8]>,
    buttons: Vec<Buttons>,
}

/// Every frame since [`oldest_frame`](Self::oldest_frame).
#[derive(Default)]
pub struct Rewind {
    stretches: VecDeque<Stretch>,
    was_edited: bool,
}

impl Rewind {
    /// Notes that the session is about to run a frame with these buttons.
    pub fn record(&mut self, session: &Session, buttons: Buttons) {
        let was_edited = std::mem::take(&mut self.was_edited);
        match self.stretches.back_mut() {
            Some(last) if !was_edited && last.buttons.len() < FRAMES_PER_STRETCH => {
                last.buttons.push(buttons);
            }
            _ => {
                self.stretches.push_back(Stretch {
                    first_frame: session.machine().frame_number(),
                    state: session.save_state().into(),
                    buttons: vec![buttons],
                });
                while self.stretches.len() > MOST_STRETCHES || self.bytes() > MOST_BYTES {
                    self.stretches.pop_front();
                }
            }
        }
    }

    /// Notes that the machine was changed from outside, which playing again would not repeat.
    pub fn note_edit(&mut self) {
        self.was_edited = true;
    }

    /// The earliest frame that can be reached.
    pub fn oldest_frame(&self) -> Option<u64> {
        self.stretches.front().map(|stretch| stretch.first_frame)
    }

    /// Takes the session back to the start of `frame`, and forgets what came after. False, with
    /// nothing changed, if that frame is out of reach.
    pub fn go_to(&mut self, frame: u64, session: &mut Session) -> bool {
        let kept = self.stretches.partition_point(|s| s.first_frame <= frame);
        let Some(stretch) = self.stretches.range_mut(..kept).next_back() else {
            return false;
        };
        let frames = (frame - stretch.first_frame) as usize;
        if frames > stretch.buttons.len() || session.load_state(&stretch.state).is_err() {
            return false;
        }
        stretch.buttons.truncate(frames);
        for &buttons in &stretch.buttons {
            session.machine_mut().set_buttons(buttons);
            session.run_frame();
        }
        self.stretches.truncate(kept);
        true
    }

    fn bytes(&self) -> usize {
        self.stretches.iter().map(|s| s.state.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Sources;

    #[test]
    fn the_largest_states_still_give_a_minute_in_64_mib() {
        let mut rom = assets::CARTRIDGE.to_vec();
        (rom[0x147], rom[0x149]) = (0x1A, 4); // MBC5 with 128 KiB of RAM
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, rom).unwrap();
        let sources = Sources {
            rom: Some(file.path().to_owned()),
            ..Sources::default()
        };
        let mut session = Session::open(sources).unwrap();
        assert!(session.save_state().len() > 128 << 10);

        let mut rewind = Rewind::default();
        for _ in 0..6500 {
            rewind.record(&session, Buttons::NONE);
            session.run_frame();
        }
        assert!(rewind.bytes() < 64 << 20);
        assert!(!rewind.go_to(0, &mut session) && !rewind.go_to(6501, &mut session));
        assert!(rewind.go_to(6500 - 3600, &mut session));
        assert_eq!(session.machine().frame_number(), 2900);
    }
}
