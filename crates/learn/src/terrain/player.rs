//! Finds the player's position in a game where no collision has given it away.
//!
//! It is what grows with one button and shrinks with the opposite one, keeps a value that is put
//! in it, and then moves something on screen.

use std::collections::BTreeSet;

use bus::{Buttons, HEIGHT, Machine};

use super::walker::{Walker, step_between};
use crate::clip::Moments;
use crate::coordinate::Coordinate;
use crate::tally::Tally;

const MOMENTS: usize = 10;
const STEER_FRAMES: usize = 14;
/// Pixels between where the two buttons lead.
const APART: std::ops::RangeInclusive<i32> = 4..=90;
const PUSH: i32 = 11;
const SETTLE_FRAMES: usize = 5;
/// More bytes than this differ when a button has changed the scene.
const MAX_CANDIDATES: usize = 80;

pub(super) fn find(moments: &Moments) -> Option<Walker> {
    let up_or_jump = Buttons::from_bits(Buttons::UP.bits() | Buttons::A.bits());
    let opposites = [[Buttons::LEFT, Buttons::RIGHT], [up_or_jump, Buttons::DOWN]];
    let [x, y] = [0, 1].map(|axis| {
        let found = moments.spread(MOMENTS).flat_map(|machine| {
            let mut candidates = steered_by(opposites[axis], machine, &moments.oam_pages);
            let unpushed = after(machine, Buttons::NONE, SETTLE_FRAMES);
            candidates.retain(|&at| is_position(at, axis, machine, &unpushed));
            candidates
        });
        found.collect::<Tally<_>>().winner()
    });
    Some(Walker([x?, y?]))
}

fn after(machine: &Machine, buttons: Buttons, frames: usize) -> Machine {
    let mut machine = machine.clone();
    machine.set_buttons(buttons);
    for _ in 0..frames {
        machine.run_frame(&mut ());
    }
    machine
}

fn steered_by(
    buttons: [Buttons; 2],
    machine: &Machine,
    oam_pages: &BTreeSet<u8>,
) -> Vec<Coordinate> {
    let [less, more] = buttons.map(|buttons| after(machine, buttons, STEER_FRAMES));
    let addresses = (0xC001..0xDFFF).chain(0xFF81..0xFFFE);
    let mut candidates: Vec<_> = addresses
        .filter(|&address| less.peek(address) != more.peek(address))
        .flat_map(forms)
        .filter(|form| {
            let [less, more] = [&less, &more].map(|machine| form.pixels(|at| machine.peek(at)));
            APART.contains(&step_between(less, more))
        })
        .collect();
    // Few games keep a position only in their copy of OAM, so that is tried last.
    candidates.sort_by_key(|form| oam_pages.contains(&form.low.to_be_bytes()[0]));
    candidates.truncate(MAX_CANDIDATES);
    candidates
}

/// The ways in which a byte may be the low part of a position.
fn forms(low: u16) -> impl Iterator<Item = Coordinate> {
    let words = [2, 3, 4, 5, 6].map(|fraction_bits| (Some(low + 1), fraction_bits));
    let others = [(None, 0), (Some(low - 1), 4)];
    others
        .into_iter()
        .chain(words)
        .map(move |(high, fraction_bits)| Coordinate {
            low,
            high,
            fraction_bits,
            scale: 1,
        })
}

fn is_position(at: Coordinate, axis: usize, machine: &Machine, unpushed: &Machine) -> bool {
    let walker = Walker([at; 2]);
    [-PUSH, PUSH].into_iter().any(|push| {
        let mut pushed = machine.clone();
        walker.put(axis, walker.along(axis, machine) + push, &mut pushed);
        let pushed = after(&pushed, Buttons::NONE, SETTLE_FRAMES);
        // Gravity may have taken some of it back.
        let kept = step_between(walker.along(axis, unpushed), walker.along(axis, &pushed));
        let [before, now] = [unpushed, &pushed].map(objects_on_background);
        let has_followed = |&(mut place): &[u8; 2]| {
            place[axis] = place[axis].wrapping_sub(kept as u8);
            before.contains(&place) && !now.contains(&place)
        };
        (PUSH / 2..=PUSH + 1).contains(&(kept * push.signum()))
            && now.difference(&before).any(has_followed)
    })
}

/// The places of the objects, with the scroll added.
fn objects_on_background(machine: &Machine) -> BTreeSet<[u8; 2]> {
    let scroll = machine.picture().scroll(HEIGHT / 2);
    let objects = machine.picture().objects().iter().map(|drawn| drawn.object);
    objects
        .map(|o| [o.x.wrapping_add(scroll.x), o.y.wrapping_add(scroll.y)])
        .collect()
}
