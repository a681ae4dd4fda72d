//! Moves one body across the other, and finds where the game does something about it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use hitbox::{Point, Rect};

use super::bench::{Aftermath, Bench, Changes, Path};
use crate::flow::Scratch;
use crate::region::Region;

/// The side of the largest cell whose corners may speak for it. Sums wrap within larger ones.
const COARSEST: i32 = 32;
/// A test that needs more runs than this is no matter of boxes.
const MAX_RUNS: usize = 2500;
const MAX_PATHS: usize = 160;

pub(super) struct Hits {
    pub region: Region,
    /// The bytes that the test consulted on its way to a hit.
    pub inputs: BTreeSet<u16>,
}

/// The offsets within `window` at which the game changes something that it changes nowhere on the
/// window's rim. So a chase, or a range of sight, is no hit.
pub(super) fn sweep(
    bench: &mut Bench,
    window: Rect,
    changes: impl Fn(Point) -> Changes,
    scratch: &Scratch,
) -> Option<Hits> {
    let mut map = Map {
        run: |offset| bench.path(&changes(offset)),
        paths: HashMap::default(),
        cells: BTreeMap::new(),
    };
    map.divide(window)?;
    let inside = window.grown(-1);
    let is_on_rim = |cells: &[Rect]| cells.iter().any(|&cell| inside.union(cell) != inside);
    let cells = map.cells;
    if cells.len() > MAX_PATHS || cells.values().all(|cells| is_on_rim(cells)) {
        return None;
    }

    let mut follow =
        |cells: Vec<Rect>| (bench.aftermath(&changes(cells[0].corner()), scratch), cells);
    let (rim, within): (Vec<_>, Vec<_>) = cells
        .into_values()
        .map(&mut follow)
        .partition(|(_, cells)| is_on_rim(cells));
    let miss = &rim.first()?.0;
    let unsettled: BTreeSet<u16> = rim
        .iter()
        .flat_map(|(other, _)| differences(miss, other))
        .collect();
    let is_hit = |(aftermath, _): &&(Aftermath, _)| {
        differences(miss, aftermath).any(|at| !unsettled.contains(&at))
    };
    let hits = within.iter().filter(is_hit);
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
