//! Stage 6: finds a way for a profile to pick out each kind in any picture.
//!
//! Each way that might do is written as a profile and tried over the play, and the truest is kept.

mod memory;
mod objects;
mod trial;

use std::collections::{BTreeMap, BTreeSet};

use hitbox::{Point, Rect};

pub(crate) use memory::{Array, Camera, Moment};
pub(crate) use trial::choose;

use crate::cast::{Body, Look};

#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    pub by: By,
    /// For each look, what takes the position that the tracker finds to the origin.
    pub offsets: BTreeMap<Look, Point>,
    /// The one for any other look.
    pub offset: Point,
}

#[derive(Clone, Debug)]
pub(crate) enum By {
    /// Each body keeps its slots.
    Slots {
        bodies: Vec<(Body, Vec<u8>)>,
        /// Whether they are put to other use too, so that only known looks get boxes.
        are_lent: bool,
    },
    /// Its variables say where it is, and it is there while its tiles are.
    Memory {
        arrays: Vec<Array>,
        moment: Moment,
        scrolls: bool,
        tiles: BTreeSet<u8>,
        /// Where its objects are, and where in the looks for which that will not do.
        art: Rect,
        other_art: BTreeMap<Look, Rect>,
        /// Whether its objects correct its position.
        snaps: bool,
    },
    /// Each so many objects with its tiles are one of it.
    Tiles { tiles: BTreeSet<u8>, objects: usize },
}
