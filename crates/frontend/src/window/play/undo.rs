//! Taking back what a stray key did.

const MOST_UNDOS: usize = 32;

/// Which way to go through what has been done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// One thing that was done, and the way to its other side.
pub struct Deed<Way> {
    pub what: String,
    pub way: Way,
}

/// The deeds that can be undone, and those that can be done again. The latest of each is last.
pub struct Deeds<Way>([Vec<Deed<Way>>; 2]);

impl<Way> Default for Deeds<Way> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<Way> Deeds<Way> {
    /// Notes something new, after which nothing can be done again.
    pub fn note(&mut self, what: String, way: Way) {
        let [undos, redos] = &mut self.0;
        if undos.len() >= MOST_UNDOS {
            undos.remove(0);
        }
        undos.push(Deed { what, way });
        redos.clear();
    }

    /// The deeds that lie in one direction, and those in the other.
    pub fn facing(&mut self, direction: Direction) -> [&mut Vec<Deed<Way>>; 2] {
        let [undos, redos] = &mut self.0;
        match direction {
            Direction::Undo => [undos, redos],
            Direction::Redo => [redos, undos],
        }
    }
}
