//! A tracker's history as release bfcca49 encoded it, with postcard.
//!
//! Players' states hold these bytes, so nothing here may change. No type from elsewhere is used.

use serde::Deserialize;

/// The first byte of such a history.
pub(crate) const VERSION: u8 = 2;

#[derive(Deserialize)]
pub(crate) struct History {
    pub tick: u64,
    pub oam_copy: Option<u16>,
    pub grouping: Grouping,
    pub followers: Vec<Follower>,
}

#[derive(Deserialize)]
pub(crate) struct Grouping {
    pub seen: Vec<Option<Seen>>,
    pub links: Vec<Link>,
    pub is_settled: bool,
}

#[derive(Deserialize)]
pub(crate) struct Seen {
    /// Y, X, tile and flags.
    pub object: [u8; 4],
    pub step: Option<[i8; 2]>,
}

#[derive(Deserialize)]
pub(crate) struct Link {
    pub slots: [u8; 2],
    pub offset: [i8; 2],
    pub steps_together: u8,
    pub pictures_apart: u8,
}

#[derive(Deserialize)]
pub(crate) struct Follower {
    pub fingerprint: u32,
    pub applies: bool,
    /// Early, in OAM, being drawn and shown: the bytes, and how many calls came before them.
    pub samples: [(Vec<u8>, usize); 4],
    pub dma: Option<(u16, u8)>,
    pub calls: Vec<Call>,
    pub open_calls: Vec<OpenCall>,
    /// The hits, their age, and whether calls were postponed.
    pub verdicts: (Vec<[usize; 2]>, u8, bool),
    /// The tick's age, whether it is half drawn, and whether OAM's copy was seen ahead.
    pub clock: (u8, bool, bool),
    pub camera: [i32; 2],
    pub tracks: Vec<Track>,
}

#[derive(Deserialize)]
pub(crate) struct Call {
    pub probe: usize,
    pub sides: [Clue; 2],
    pub hit: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) enum Clue {
    Pointer(u16),
    Index(u16),
    Position(Option<i32>, Option<i32>),
}

#[derive(Deserialize)]
pub(crate) struct OpenCall {
    pub probe: usize,
    /// A, F, B, C, D, E, H and L, then SP and PC.
    pub registers: ([u8; 8], u16, u16),
    pub stack: Vec<u8>,
}

#[derive(Deserialize)]
pub(crate) struct Track {
    pub drawn: Option<Sighting>,
    /// Each with its position before it moved.
    pub this_tick: Option<(Sighting, [i32; 2])>,
    pub last_tick: Option<(Sighting, [i32; 2])>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Sighting {
    pub position: [i32; 2],
    pub pose: Option<u8>,
    pub flipped: [bool; 2],
    pub object: Option<(u8, u8)>,
}
