//! Moves one body across the other, and finds where the game does something about it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use hitbox::{Point, Rect};

use super::bench::{Aftermath, Bench, Changes};
use super::path::Path;
use crate::flow::Scratch;
use crate::region::{Region, Side};

/// The side of the largest cell whose corners may speak for it. Sums wrap within larger ones.
const COARSEST: i32 = 32;
/// A test that needs more runs than this is no matter of boxes.
const MAX_RUNS: usize = 2500;
const MAX_PATHS: usize = 160;
/// How far from touching two things may be in a hit. Beyond that, one has only seen the other.
const MARGIN: i32 = 14;
/// How much further a region that reaches one side of the rim is followed.
const PURSUIT: i32 = 40;
/// How far from where the art touches an edge may be, in a region that has less evidence.
const SNUG: i32 = 8;

pub(super) struct Hits {
    pub region: Region,
    /// The bytes that the test consulted on its way to a hit.
    pub inputs: BTreeSet<u16>,
}

pub(super) struct Sweep<'a, Stage> {
    pub bench: &'a mut Bench,
    /// The variables that give an offset.
    pub stage: Stage,
    pub scratch: &'a Scratch,
}

impl<Stage: Fn(Point) -> Changes> Sweep<'_, Stage> {
    /// The offsets at which the game changes something that it changes nowhere on a rim around
    /// `touching`. So a chase, or a range of sight, is no hit. One side of the rim may be left
    /// out, for a paddle that returns any ball beyond it.
    pub fn hits(&mut self, touching: Rect) -> Option<Hits> {
        let window = touching.grown(MARGIN);
        let outcomes = self.outcomes(window)?;
        let inside = window.grown(-1);
        let is_snug = |hits: &Hits, open: Option<Side>| {
            let [rect] = hits.region.rects()[..] else {
                return false;
            };
            let mut closed = Side::ALL.into_iter().filter(|&side| Some(side) != open);
            closed.all(|side| (side.of(rect) - side.of(touching)).abs() <= SNUG)
        };
        hits_within(&outcomes, inside)
            .or_else(|| {
                let is_open = |&side: &Side| {
                    let hits = hits_within(&outcomes, side.pushed(inside, 1));
                    hits.is_some_and(|hits| is_snug(&hits, Some(side)))
                };
                self.pursue(window, Side::ALL.into_iter().find(is_open)?)
            })
            .or_else(|| unlike_the_rim(&outcomes, inside).filter(|hits| is_snug(hits, None)))
    }

    fn pursue(&mut self, window: Rect, side: Side) -> Option<Hits> {
        let window = side.pushed(window, PURSUIT);
        let outcomes = self.outcomes(window)?;
        let hits = hits_within(&outcomes, side.pushed(window.grown(-1), 1))?;
        Some(Hits {
            region: hits.region.continued(side, window),
            ..hits
        })
    }

    /// None if no way through the code keeps off three sides of the rim.
    fn outcomes(&mut self, window: Rect) -> Option<Vec<Outcome>> {
        let mut map = Map {
            run: |offset| self.bench.path(&(self.stage)(offset)),
            paths: HashMap::default(),
            cells: BTreeMap::new(),
        };
        map.divide(window)?;
        let is_enclosed = |cells: &Vec<Rect>| {
            let is_reached =
                |side: &&Side| cells.iter().any(|&cell| side.of(cell) == side.of(window));
            Side::ALL.iter().filter(is_reached).count() <= 1
        };
        let cells = map.cells;
        if cells.len() > MAX_PATHS || !cells.values().any(is_enclosed) {
            return None;
        }
        let follow = |cells: Vec<Rect>| {
            let changes = (self.stage)(cells[0].corner());
            (self.bench.aftermath(&changes, self.scratch), cells)
        };
        Some(cells.into_values().map(follow).collect())
    }
}

/// What one way through the code does, and the offsets that take it.
type Outcome = (Aftermath, Vec<Rect>);

/// Those that reach the rim, and the rest.
fn by_rim(outcomes: &[Outcome], inside: Rect) -> (Vec<&Outcome>, Vec<&Outcome>) {
    let is_on_rim = |(_, cells): &&Outcome| cells.iter().any(|&cell| inside.union(cell) != inside);
    outcomes.iter().partition(is_on_rim)
}

fn hits_within(outcomes: &[Outcome], inside: Rect) -> Option<Hits> {
    let (rim, within) = by_rim(outcomes, inside);
    let miss = &rim.first()?.0;
    let unsettled: BTreeSet<u16> = rim
        .iter()
        .flat_map(|(other, _)| differences(miss, other))
        .collect();
    let effects = |aftermath| differences(miss, aftermath).filter(|at| !unsettled.contains(at));
    // A bounce to the left changes nothing in a ball that was going left, and is a hit all the same.
    let mut signs =
        BTreeSet::from_iter(within.iter().flat_map(|(aftermath, _)| effects(aftermath)));
    signs.retain(|at| rim.iter().all(|(other, _)| !other.written.contains(at)));
    gather(within.into_iter().filter(|(aftermath, _)| {
        effects(aftermath).next().is_some() || !signs.is_disjoint(&aftermath.written)
    }))
}

/// A ball that is lost is served again, which sets the very speed that a bounce would. A hit then
/// has no byte of its own, and shows only in the whole of what it does.
fn unlike_the_rim(outcomes: &[Outcome], inside: Rect) -> Option<Hits> {
    let (rim, within) = by_rim(outcomes, inside);
    let misses = BTreeSet::from_iter(rim.iter().map(|(aftermath, _)| &aftermath.changes));
    gather(
        within
            .into_iter()
            .filter(|(aftermath, _)| !misses.contains(&aftermath.changes)),
    )
}

fn gather<'a>(hits: impl Iterator<Item = &'a Outcome> + Clone) -> Option<Hits> {
    let region = Region::from_rects(hits.clone().flat_map(|(_, cells)| cells).copied());
    let inputs = hits
        .flat_map(|(aftermath, _)| &aftermath.inputs)
        .copied()
        .collect();
    (!region.is_empty()).then_some(Hits { region, inputs })
}

fn differences<'a>(one: &'a Aftermath, other: &'a Aftermath) -> impl Iterator<Item = u16> {
    let changed = one.changes.keys().chain(other.changes.keys()).copied();
    changed.filter(|address| one.changes.get(address) != other.changes.get(address))
}

/// Which way the code goes at each offset. Comparisons cut the plane along straight lines, so a
/// cell whose corners all go one way goes that way throughout.
struct Map<Run> {
    run: Run,
    paths: HashMap<(i32, i32), Path>,
    cells: BTreeMap<u64, Vec<Rect>>,
}

impl<Run: FnMut(Point) -> Option<Path>> Map<Run> {
    /// None when it has taken too many runs.
    fn path(&mut self, x: i32, y: i32) -> Option<Path> {
        if let Some(&path) = self.paths.get(&(x, y)) {
            return Some(path);
        }
        let path = (self.run)(Point::new(x, y))?;
        self.paths.insert((x, y), path);
        (self.paths.len() <= MAX_RUNS).then_some(path)
    }

    fn divide(&mut self, cell: Rect) -> Option<()> {
        let Rect { x1, y1, x2, y2 } = cell;
        let (top_left, top_right) = (self.path(x1, y1)?, self.path(x2, y1)?);
        let (bottom_left, bottom_right) = (self.path(x1, y2)?, self.path(x2, y2)?);
        let varies_across =
            top_left != top_right || bottom_left != bottom_right || cell.width() > COARSEST;
        let varies_down =
            top_left != bottom_left || top_right != bottom_right || cell.height() > COARSEST;
        let halves = if varies_across && (!varies_down || cell.width() >= cell.height()) {
            halves(x1, x2).map(|(x1, x2)| Rect { x1, x2, ..cell })
        } else if varies_down {
            halves(y1, y2).map(|(y1, y2)| Rect { y1, y2, ..cell })
        } else {
            self.cells.entry(top_left.code).or_default().push(cell);
            return Some(());
        };
        halves.into_iter().try_for_each(|half| self.divide(half))
    }
}

/// They share their middle, which saves runs, until only two numbers are left.
fn halves(first: i32, last: i32) -> [(i32, i32); 2] {
    let middle = first + (last - first) / 2;
    [(first, middle), (middle.max(first + 1), last)]
}
