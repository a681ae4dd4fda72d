//! A level of cells, described by the background tiles that show them.
//!
//! Tile numbers hold in every room and under any camera, which a map's address would not.

use std::collections::BTreeMap;

use bus::Machine;

use super::grid::{self, Grid};
use super::lineup::{Match, Sighting};
use super::passage::{Course, Passage};
use super::walker::Walker;
use crate::Cancelled;
use crate::clip::Moments;
use crate::job::Job;
use crate::tally::{Tally, tallies};

/// How many moments each stage uses.
const TO_FIND_LOADS: usize = 8;
const TO_LINE_UP: usize = 60;
const TO_STEER_FROM: usize = 6;
/// The grids that are measured, in all and for one guess at the player.
const MAX_GRIDS: usize = 4;
const GRIDS_OF_A_WALKER: usize = 2;

/// What each tile does, and how often the map agreed.
pub(super) struct Tiles {
    pub passages: BTreeMap<u8, Passage>,
    pub percent_agreeing: usize,
    /// In pixels.
    pub cell_size: i32,
}

/// Tries each of `walkers` as the player.
pub(super) fn find(
    job: &Job,
    moments: &Moments,
    walkers: &[Walker],
) -> Result<Option<Tiles>, Cancelled> {
    let mut search = grid::Search::new(moments.spread(TO_FIND_LOADS));
    let mut tries_left = MAX_GRIDS;
    for (done, &walker) in walkers.iter().enumerate() {
        job.report(done, walkers.len())?;
        for grid in search
            .grids(walker)
            .iter()
            .take(tries_left.min(GRIDS_OF_A_WALKER))
        {
            log::debug!("{walker:X?} may be in {grid:X?}");
            if let Some(tiles) = measure(grid, moments, walker) {
                return Ok(Some(tiles));
            }
            tries_left -= 1;
        }
    }
    Ok(None)
}

fn measure(grid: &Grid, moments: &Moments, walker: Walker) -> Option<Tiles> {
    let in_level = moments
        .spread(TO_LINE_UP)
        .filter_map(|machine| Some((machine, Sighting::after(machine, grid)?.matches(grid))));
    let (machines, pictures): (Vec<&Machine>, Vec<Vec<Match>>) = in_level.unzip();
    let matches = || pictures.iter().flatten();
    let bytes = matches().map(|it| it.byte).collect::<Tally<_>>().ranking();
    let bytes: Vec<_> = bytes.into_iter().map(|(byte, _)| byte).collect();

    let gap = machines.len().div_ceil(TO_STEER_FROM).max(1);
    let starts: Vec<_> = machines.into_iter().step_by(gap).collect();
    let loads = &grid.all_loads(&starts);
    let of_bytes = Course { loads, walker }.passages(&starts, &bytes)?;
    log::debug!("{} pictures: {of_bytes:X?}", pictures.len());
    let votes = tallies(matches().map(|it| (it.tile, of_bytes[&it.byte])));
    let [agreeing, total] =
        [Tally::winning_votes, Tally::total].map(|count| votes.values().map(count).sum::<usize>());
    let passages = votes
        .iter()
        .filter_map(|(&tile, votes)| Some((tile, votes.winner()?)));
    Some(Tiles {
        passages: passages.collect(),
        percent_agreeing: 100 * agreeing / total,
        cell_size: 8 * grid.tiles,
    })
}
