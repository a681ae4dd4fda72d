//! The variables that select a room.

use std::collections::{BTreeMap, BTreeSet};

use bus::{Buttons, Machine};
use symbols::Place;

use super::heading::Heading;
use super::meter::Meter;
use super::probes::{Listener, Read, watching};
use crate::clip::{Clip, Step};

/// Enough for the player to set off.
const FRAMES: usize = 12;
/// The most variables that are tried.
const MAX_VARIABLES: usize = 400;

/// The variables that are the same all through a room, and that move the game's reads of the map
/// when they are changed: its number, or its address and bank.
pub(super) fn keys(
    machines: &[&Machine],
    loads: &BTreeSet<Place>,
    meter: &Meter,
) -> BTreeMap<u16, u8> {
    let middle = machines[machines.len() / 2];
    let buttons = Heading::ALL
        .map(|it| it.buttons)
        .into_iter()
        .chain([Buttons::A]);
    let walks: Vec<_> = buttons
        .map(|it| Probing::new(middle, it, loads, meter))
        .collect();
    let Some(walk) = walks.iter().find(|walk| walk.first_read.is_some()) else {
        return BTreeMap::new();
    };
    let mut start = middle.clone();
    start.set_buttons(walk.end.buttons());
    let steps = Clip::record(&start, FRAMES).steps;
    let variables: BTreeSet<_> = steps.iter().filter_map(Step::variable_read).collect();
    let is_constant = |&at: &u16| {
        let mut all = machines
            .iter()
            .copied()
            .chain(walks.iter().map(|it| &it.end));
        all.all(|machine| machine.peek(at) == middle.peek(at))
    };
    let is_key = |&at: &u16| {
        let mut machine = middle.clone();
        machine.poke(at, middle.peek(at).wrapping_add(1));
        let changed = Probing::new(&machine, start.buttons(), loads, meter);
        let reads = changed.first_read.zip(walk.first_read);
        // What changes the game's course in some other way also changes when the read is made.
        reads.is_some_and(|((read, when), (usual, usually))| {
            read.cell != usual.cell && (read.load, when) == (usual.load, usually)
        })
    };
    let keys = variables
        .into_iter()
        .filter(is_constant)
        .take(MAX_VARIABLES)
        .filter(is_key);
    keys.map(|at| (at, middle.peek(at))).collect()
}

/// A few frames with a button held.
struct Probing {
    /// The first cell that is read, with the frame.
    first_read: Option<(Read, usize)>,
    end: Machine,
}

impl Probing {
    fn new(machine: &Machine, buttons: Buttons, loads: &BTreeSet<Place>, meter: &Meter) -> Self {
        let (mut end, mut first_read) = (machine.clone(), None);
        let mut listener = Listener::new(watching(loads));
        end.set_buttons(buttons);
        for frame in 0..FRAMES {
            listener.run_frame(&mut end, meter);
            let read = listener.first.take().filter(|it| loads.contains(&it.load));
            first_read = first_read.or(read.zip(Some(frame)));
        }
        Self { first_read, end }
    }
}
