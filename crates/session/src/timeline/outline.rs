//! How a run went since power-on, in enough detail to tell whether another build goes the same way.

use std::hash::{DefaultHasher, Hash, Hasher};

use bus::Machine;

/// Half an hour, which takes a few seconds to play again.
pub(crate) const MOST_FRAMES: u64 = 30 * 60 * 60;

#[derive(Clone)]
pub(crate) struct Outline {
    /// What the battery held at power-on.
    pub save: Vec<u8>,
    /// For each frame, a digest of where the objects were as it began.
    positions: Vec<u64>,
}

impl Outline {
    pub fn starting_at(machine: &Machine) -> Self {
        Self {
            save: machine.cartridge().battery(machine.dots(), 0),
            positions: Vec::new(),
        }
    }

    /// Notes a frame that is about to begin, in place of any that was rewound.
    pub fn note_frame(&mut self, machine: &Machine) {
        if machine.frame_number() <= MOST_FRAMES {
            self.positions.truncate(machine.frame_number() as usize);
            self.positions.push(digest(machine));
        }
    }

    /// Whether another machine, about to begin a frame, has its objects where this run had them.
    pub fn agrees_with(&self, machine: &Machine) -> bool {
        self.positions.get(machine.frame_number() as usize) == Some(&digest(machine))
    }
}

fn digest(machine: &Machine) -> u64 {
    let mut hasher = DefaultHasher::new();
    for drawn in machine.picture().objects() {
        (drawn.slot, drawn.object.left(), drawn.object.top()).hash(&mut hasher);
    }
    hasher.finish()
}
