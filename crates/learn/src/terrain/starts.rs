//! The moments of the play from which the level is explored.

use std::collections::BTreeSet;

use bus::{Buttons, Machine};
use hitbox::Rect;
use rayon::prelude::*;

use super::lineup::background;
use super::meter::Meter;
use super::player::Player;
use super::screen::Screen;
use crate::clip::Moments;

/// For the player to land and stop.
const SETTLE_FRAMES: usize = 16;
/// The moments that are evenly spread, and the most that are added for what those missed.
const SPREAD: usize = 36;
const ADDED: usize = 24;
/// With fewer starts than this, most of the play was not in the level, and all of it is tried.
const FEW: usize = 20;
/// The moments that are wanted of each screen, so that they can agree on its room.
const OF_A_SCREEN: usize = 3;

/// A moment at which the player can be steered.
#[derive(Clone)]
pub(super) struct Start<'a> {
    pub machine: Machine,
    pub player: Player,
    /// Around all that is drawn of it, from its position.
    pub figure: Rect,
    pub meter: &'a Meter<'a>,
}

impl<'a> Start<'a> {
    fn after(machine: &Machine, meter: &'a Meter) -> Option<Self> {
        if meter.is_cancelled() {
            return None;
        }
        let mut machine = machine.clone();
        machine.set_buttons(Buttons::NONE);
        for _ in 0..SETTLE_FRAMES {
            meter.run_frame(&mut machine, &mut ());
        }
        let player = Player::find(&machine, meter)?;
        Some(Self {
            figure: player.figure(&machine),
            machine,
            player,
            meter,
        })
    }
}

/// From all through the play, and from every screen that it stayed on. They are in order.
pub(super) fn of<'a>(moments: &Moments, meter: &'a Meter) -> Vec<Start<'a>> {
    let machines = &moments.machines;
    let start = |indices: &[usize]| -> Vec<_> {
        let tried = indices.par_iter();
        let starts = tried.filter_map(|&index| Start::after(&machines[index], meter));
        starts.collect()
    };
    let gap = machines.len().div_ceil(SPREAD).max(1);
    let mut chosen = Vec::from_iter((gap / 2..machines.len()).step_by(gap));
    chosen.extend(missed(machines, &chosen).into_iter().take(ADDED));
    let mut starts = start(&chosen);
    let others = Vec::from_iter((0..machines.len()).filter(|it| !chosen.contains(it)));
    const ROUNDS: usize = 4;
    for round in 0..ROUNDS {
        if starts.len() < FEW {
            let some = others.iter().copied().skip(round).step_by(ROUNDS);
            starts.extend(start(&Vec::from_iter(some)));
        }
    }
    starts.sort_by_key(|it| it.machine.frame_number());
    starts
}

/// Moments of screens that too few of `chosen` show, and then those with tiles that none shows.
fn missed(machines: &[Machine], chosen: &[usize]) -> Vec<usize> {
    let mut screens = Vec::<(Screen, Vec<usize>)>::new();
    for (index, machine) in machines.iter().enumerate() {
        let screen = Screen::of(machine);
        match screens.iter_mut().find(|it| it.0.is_like(&screen)) {
            Some((_, indices)) => indices.push(index),
            None => screens.push((screen, vec![index])),
        }
    }
    let mut missed = Vec::new();
    // A screen that is seen once is a change of room, or part of a level that scrolls.
    for (_, indices) in screens.iter().filter(|it| it.1.len() > 1) {
        let (known, others): (Vec<usize>, Vec<_>) =
            indices.iter().partition(|it| chosen.contains(it));
        let wanted = OF_A_SCREEN.saturating_sub(known.len());
        let gap = (others.len() / OF_A_SCREEN).max(1);
        missed.extend(others.into_iter().skip(gap / 2).step_by(gap).take(wanted));
    }
    let tiles = |&index: &usize| background(&machines[index]).into_iter().map(|it| it.1);
    let mut shown: BTreeSet<_> = chosen.iter().chain(&missed).flat_map(tiles).collect();
    for index in 0..machines.len() {
        let before = shown.len();
        shown.extend(tiles(&index));
        missed.extend((shown.len() > before).then_some(index));
    }
    missed
}
