//! Keeps a level's zones off the screens that give its tile numbers other art.

use std::collections::{BTreeMap, BTreeSet};

use bus::Machine;

use super::level::Level;
use super::lineup::background;
use crate::Cancelled;
use crate::job::Job;
use crate::table::{address, list};

const MAX_PICTURES: usize = 300;
const LEAST_GAP: usize = 10;
const MAX_TESTS: usize = 4;
const TILE_BYTES: u16 = 16;

/// Tests of the tiles' art that pass all through the level, and fail on the play's other screens.
pub(super) fn tests(job: &Job, level: &Level) -> Result<Vec<String>, Cancelled> {
    let in_level: Vec<_> = level.lineups.iter().map(|it| it.machine).collect();
    let mut refused = BTreeMap::<u16, BTreeSet<u8>>::new();
    let frames = job.play.frames();
    let gap = frames.div_ceil(MAX_PICTURES).max(LEAST_GAP);
    let mut machine = job.play.start().clone();
    for frame in 0..frames {
        job.play.run_frame(&mut machine, &mut ());
        if frame % gap != 0 {
            continue;
        }
        job.report(frame, frames)?;
        let is_refused = |(&at, values): (&u16, &BTreeSet<u8>)| values.contains(&machine.peek(at));
        if refused.iter().any(is_refused) || !is_another_screen(&machine, &in_level) {
            continue;
        }
        // An animated tile could come to have the refused value, and any tile may be blank.
        let tells = |&at: &u16| {
            let usual = in_level[0].peek(at);
            ![usual, 0x00, 0xFF].contains(&machine.peek(at))
                && in_level.iter().all(|it| it.peek(at) == usual)
        };
        let fresh = tiles_shown(&machine).into_iter().flat_map(art);
        let fresh = fresh.filter(|_| refused.len() < MAX_TESTS);
        let telling = refused.keys().copied().chain(fresh).find(tells);
        if let Some(at) = telling {
            refused.entry(at).or_default().insert(machine.peek(at));
        }
    }
    let test = |(at, values)| format!("{{ at = {}, not = {} }}", address(at), list(values));
    Ok(refused.into_iter().map(test).collect())
}

/// Whether most of its tiles look as they never do in the level.
fn is_another_screen(machine: &Machine, in_level: &[&Machine]) -> bool {
    let tiles = tiles_shown(machine);
    let is_strange = |&&tile: &&u16| {
        let differs = |other: &&Machine| art(tile).any(|at| other.peek(at) != machine.peek(at));
        in_level.iter().all(differs)
    };
    2 * tiles.iter().filter(is_strange).count() > tiles.len()
}

fn art(tile: u16) -> std::ops::Range<u16> {
    tile..tile + TILE_BYTES
}

/// The addresses of their art.
fn tiles_shown(machine: &Machine) -> BTreeSet<u16> {
    const LCDC: u16 = 0xFF40;
    const FROM_8000: u8 = 0x10;
    let is_signed = machine.peek(LCDC) & FROM_8000 == 0;
    let address = |(_, number): (_, u8)| {
        let first = if is_signed && number < 0x80 {
            0x9000
        } else {
            0x8000
        };
        first + u16::from(number) * TILE_BYTES
    };
    background(machine).into_iter().map(address).collect()
}
