//! What a cell does to the player.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passage {
    Free,
    /// It takes the player's life.
    Hazard,
    /// It stops a fall, and nothing else.
    OneWay,
    Solid,
}

/// By the value of a cell, or the number of a tile.
pub(super) type Passages = BTreeMap<u8, Passage>;
