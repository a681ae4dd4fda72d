//! Guesses where the game keeps the player's position.
//!
//! It is what grows with one button and shrinks with the opposite one, keeps a value that is put
//! in it, and then moves something on screen.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use bus::{Buttons, HEIGHT, Machine};

use super::walker::{Walker, step_between};
use crate::clip::Moments;
use crate::coordinate::Coordinate;
use crate::tally::Tally;

/// For each axis.
const GUESSES: usize = 3;
const MOMENTS: usize = 10;
const STEER_FRAMES: usize = 14;
/// Pixels between where the two buttons lead.
const APART: std::ops::RangeInclusive<i32> = 4..=90;
const PUSH: i32 = 11;
const SETTLE_FRAMES: usize = 5;
/// More bytes than this differ when a button has changed the scene.
const MAX_CANDIDATES: usize = 80;

/// The likeliest first, starting with what is `known` from collisions.
pub(super) fn guesses(moments: &Moments, known: Option<Walker>) -> Vec<Walker> {
    let up_or_jump = Buttons::UP | Buttons::A;
    let opposites = [[Buttons::LEFT, Buttons::RIGHT], [up_or_jump, Buttons::DOWN]];
    let [xs, ys] = [0, 1].map(|axis| {
        let found = moments.spread(MOMENTS).flat_map(|machine| {
            let candidates = steered_by(opposites[axis], machine, &moments.oam_pages);
            let unpushed = after(machine, Buttons::NONE, SETTLE_FRAMES);
            candidates
                .into_iter()
                .flat_map(move |at| repeat_n(at, evidence(at, axis, machine, &unpushed)))
        });
        let ranking = found.collect::<Tally<_>>().ranking();
        ranking
            .into_iter()
            .take(GUESSES)
            .map(|(at, _)| at)
            .collect::<Vec<_>>()
    });
    let pairs = xs
        .iter()
        .flat_map(|&x| ys.iter().map(move |&y| Walker([x, y])));
    // A jump may not have shown y, which is usually kept beside x.
    let beside = xs
        .first()
        .into_iter()
        .flat_map(|&x| neighbours(x).map(move |y| Walker([x, y])));
    let mut seen = BTreeSet::new();
    let all = known.into_iter().chain(pairs).chain(beside);
    all.filter(|walker| seen.insert(walker.0)).collect()
}

fn neighbours(x: Coordinate) -> impl Iterator<Item = Coordinate> {
    let steps: &[i16] = if x.high.is_some() {
        &[2, -2]
    } else {
        &[1, 2, -1, -2]
    };
    steps.iter().map(move |&step| Coordinate {
        low: x.low.wrapping_add_signed(step),
        high: x.high.map(|high| high.wrapping_add_signed(step)),
        ..x
    })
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
    let addresses = (0xC000..0xDFFF).chain(0xFF81..0xFFFE);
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

/// Votes for being the position. A game may move its position in the level and the one on screen
/// side by side, so a value that is merely kept counts a little.
fn evidence(at: Coordinate, axis: usize, machine: &Machine, unpushed: &Machine) -> usize {
    const SEEN_TO_MOVE: usize = 4;
    let walker = Walker([at; 2]);
    let votes = [-PUSH, PUSH].map(|push| {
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
        match (PUSH / 2..=PUSH + 1).contains(&(kept * push.signum())) {
            true if now.difference(&before).any(has_followed) => SEEN_TO_MOVE,
            is_kept => usize::from(is_kept && at.high.is_none()),
        }
    });
    votes[0].max(votes[1])
}

/// The places of the objects, with the scroll added.
fn objects_on_background(machine: &Machine) -> BTreeSet<[u8; 2]> {
    let scroll = machine.picture().scroll(HEIGHT / 2);
    let objects = machine.picture().objects().iter().map(|drawn| drawn.object);
    objects
        .map(|o| [o.x.wrapping_add(scroll.x), o.y.wrapping_add(scroll.y)])
        .collect()
}
