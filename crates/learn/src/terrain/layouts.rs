//! Chooses among the grids that a map may have: by the reads first, and then by the picture.

use std::collections::BTreeSet;

use rayon::prelude::*;
use symbols::Place;

use super::grid::Grid;
use super::lineup::{Clues, Lineup, clearly_best};
use super::outing::Outing;
use super::packing::Packing;
use super::strides::{Suspect, steps_in};

/// Cells. A grid whose reads stray this much further than with the best one is ruled out.
const SLACK: f64 = 0.4;
/// The most that the picture chooses among, for the level and for one of its rooms.
const FOR_LEVEL: usize = 24;
const FOR_ROOM: usize = 6;

/// Whichever of the suspected grids and their look-alikes the background shows best. None if neither
/// the reads nor the picture bear it out, as with a table of animation frames.
pub(super) fn of_level(outings: &[Outing], clues: Clues, suspect: &Suspect) -> Option<Grid> {
    const CLEAR_PICTURES: f64 = 120.0;
    const CLOSE_READS: f64 = 2.0;
    let (score, best) = best_shown(outings, clues, candidates(outings, clues.loads, suspect))?;
    let anchors = Vec::from_iter(outings.iter().map(|outing| outing.anchors(clues.loads)));
    let stray = best.mean_stray(&anchors);
    log::debug!("{best:?} scores {score:.0}, and its reads stray by {stray:.1}");
    (suspect.is_prime() || score >= CLEAR_PICTURES || stray <= CLOSE_READS).then_some(best)
}

/// The same choice, once trials with the `first` have shown what some values do.
pub(super) fn reconsidered(
    outings: &[Outing],
    clues: Clues,
    suspect: &Suspect,
    first: Grid,
) -> Grid {
    let mut grids = candidates(outings, clues.loads, suspect);
    grids.retain(|grid| grid.packing == first.packing);
    best_shown(outings, clues, grids).map_or(first, |(_, grid)| grid)
}

fn candidates(outings: &[Outing], loads: &BTreeSet<Place>, suspect: &Suspect) -> Vec<Grid> {
    let look_alikes = suspect.grids.iter().flat_map(|grid| grid.look_alikes());
    let plausible = || suspect.grids.iter().copied().filter(|it| it.is_plausible());
    let mut grids = fitting(plausible().chain(look_alikes), outings, loads, FOR_LEVEL);
    // Reads that are made for other things can make any grid seem to stray.
    grids.extend(plausible().next().filter(|it| !grids.contains(it)));
    grids
}

fn best_shown(outings: &[Outing], clues: Clues, grids: Vec<Grid>) -> Option<(f64, Grid)> {
    const PICTURES: usize = 3;
    /// Whole bytes foretell much of a packed map, but the parts of a plain one foretell little.
    const FOR_PACKED: f64 = 1.15;
    let scored = grids.into_par_iter().map(|grid| {
        let [even, odd] = [0, 1].map(|first| outings.iter().skip(first).step_by(2));
        let lineups = even
            .chain(odd)
            .filter_map(|it| Lineup::scored(it, clues, grid));
        let score: f64 = lineups.take(PICTURES).map(|(score, _)| score).sum();
        let weight = if grid.packing == Packing::NONE {
            1.0
        } else {
            FOR_PACKED
        };
        (weight * score, grid)
    });
    let scored: Vec<(f64, _)> = scored.collect();
    log::trace!("the background scores {scored:.0?}");
    clearly_best(scored.into_iter().map(|it| (it.0, it)))
}

/// Where the map lies behind an outing's picture. Its room may be of another width than `usual`.
pub(super) fn line_up<'a>(outing: &Outing<'a>, clues: Clues, usual: Grid) -> Option<Lineup<'a>> {
    let loads = clues.loads;
    let steps = steps_in(outing, loads, usual.long_axis()).into_iter();
    let is_new = |&bytes: &i32| usual.with_lines_of(bytes).all(|grid| grid != usual);
    let own = steps
        .filter(is_new)
        .flat_map(|bytes| usual.with_lines_of(bytes));
    let all = [usual].into_iter().chain(own);
    let grids = fitting(all, std::slice::from_ref(outing), loads, FOR_ROOM).into_iter();
    clearly_best(grids.filter_map(|grid| Lineup::scored(outing, clues, grid)))
}

/// Up to `most` that keep the reads about as near to the player as any does, in the order given.
fn fitting(
    grids: impl Iterator<Item = Grid>,
    outings: &[Outing],
    loads: &BTreeSet<Place>,
    most: usize,
) -> Vec<Grid> {
    let mut seen = BTreeSet::new();
    let grids = grids.filter(|&grid| grid.is_plausible() && seen.insert(grid));
    let anchors = Vec::from_iter(outings.iter().map(|outing| outing.anchors(loads)));
    let strays = Vec::from_iter(grids.map(|grid| (grid.mean_stray(&anchors), grid)));
    let mut sorted = Vec::from_iter(strays.iter().map(|it| it.0));
    sorted.sort_by(f64::total_cmp);
    let Some(least) = sorted.first() else {
        return Vec::new();
    };
    let limit = sorted[most.min(sorted.len()) - 1].min(least + SLACK);
    // The first is the likeliest, and does not lose its place to a crowd of look-alikes.
    let fits = |&(rank, (stray, _)): &(usize, (f64, Grid))| {
        stray <= if rank == 0 { least + SLACK } else { limit }
    };
    let fitting = strays.into_iter().enumerate().filter(fits);
    fitting.map(|(_, (_, grid))| grid).take(most).collect()
}
