//! Describes a level by the background tiles that show its cells.
//!
//! Tile numbers hold in every room and under any camera, which a map's address may not.

use std::collections::BTreeSet;

use super::level::Level;
use super::lineup::Match;
use super::passage::{Passage, Passages};
use crate::tally::{Tally, tallies};

/// What each tile does, and how often the map agreed.
pub(super) struct Tiles {
    pub passages: Passages,
    /// In the best three quarters of the pictures.
    pub percent_agreeing: usize,
    /// Whether a tile's number tells its cell's value. What disagrees is then beyond the map's edge.
    are_numbered: bool,
}

impl Tiles {
    pub fn of(level: &Level) -> Self {
        let mut pictures = Vec::from_iter(level.lineups.iter().map(|it| level.doors.matches(it)));
        // Some pictures are of a change of room, or were lined up wrongly.
        let rough = Self::voted(level, &pictures);
        let is_wrong = |it: &&Match| !rough.agree(level, **it);
        pictures.sort_by_cached_key(|matches| matches.iter().filter(is_wrong).count());
        let (good, doubtful) = pictures.split_at(pictures.len() - pictures.len() / 4);
        let mut tiles = Self::voted(level, good);
        for (tile, passage) in Self::voted(level, doubtful).passages {
            tiles.passages.entry(tile).or_insert(passage);
        }
        if let Some(numbering) = Numbering::of(level, good) {
            tiles.are_numbered = true;
            let matches = || pictures.iter().flatten();
            let shown: BTreeSet<_> = matches().map(|it| it.tile).collect();
            let fitting: BTreeSet<_> = matches()
                .filter(|it| numbering.fits(it))
                .map(|it| it.tile)
                .collect();
            // A tile that never fits is drawn in place of another, or is text.
            for tile in (0..=u8::MAX).filter(|it| fitting.contains(it) || !shown.contains(it)) {
                let passage = level.passages.get(&numbering.value(tile));
                tiles
                    .passages
                    .extend(passage.map(|&passage| (tile, passage)));
            }
        }
        tiles
    }

    /// Whether a tile does what the cell under it does.
    pub fn agree(&self, level: &Level, it: Match) -> bool {
        self.passages.get(&it.tile) == level.passages.get(&it.value)
    }

    /// Of the tiles in all the level's pictures, the share that do what their cells do.
    pub fn percent_right(&self, level: &Level) -> usize {
        let matches = level.lineups.iter().flat_map(|it| level.doors.matches(it));
        let right = Tally::from_iter(matches.map(|it| self.agree(level, it)));
        100 * right.count(&true) / right.total().max(1)
    }

    pub fn are_exact(&self) -> bool {
        self.percent_agreeing == 100 || self.are_numbered
    }

    /// Whether they show the map well enough to stand for it.
    pub fn are_good(&self) -> bool {
        const LEAST_PERCENT: usize = 90;
        self.are_exact() || self.percent_agreeing >= LEAST_PERCENT
    }

    fn voted(level: &Level, pictures: &[Vec<Match>]) -> Self {
        let matches = pictures.iter().flatten();
        let votes = tallies(matches.map(|it| (it.tile, level.passages[&it.value])));
        let sum = |count: fn(&Tally<Passage>) -> usize| votes.values().map(count).sum::<usize>();
        let winners = votes
            .iter()
            .filter_map(|(&tile, votes)| Some((tile, votes.winner()?)));
        Self {
            are_numbered: false,
            passages: winners.collect(),
            percent_agreeing: 100 * sum(Tally::winning_votes) / sum(Tally::total).max(1),
        }
    }
}

/// Each value is shown by a run of tiles, in order. It tells of tiles that the play never showed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Numbering {
    /// The tiles in a run.
    each: u8,
    /// The first tile of the value 0.
    first: u8,
}

impl Numbering {
    /// The one that most of the pictures' tiles keep to, walls and others alike.
    fn of(level: &Level, pictures: &[Vec<Match>]) -> Option<Self> {
        /// With fewer, any art may happen to be in order.
        const LEAST_VALUES: usize = 4;
        let matches = || pictures.iter().flatten();
        let numberings = |&Match { tile, value }: &Match| {
            [(1, 0), (4, 0), (4, 1), (4, 2), (4, 3)].map(|(each, corner)| Self {
                each,
                first: tile
                    .wrapping_sub(value.wrapping_mul(each))
                    .wrapping_sub(corner),
            })
        };
        let best = matches()
            .flat_map(numberings)
            .collect::<Tally<_>>()
            .winner()?;
        let fitting = || matches().filter(|it| best.fits(it));
        let values: BTreeSet<_> = fitting().map(|it| it.value).collect();
        let kinds: BTreeSet<_> = values.iter().map(|it| level.passages[it]).collect();
        let is_plain = (best.each, best.first) == (1, 0);
        let is_shown = kinds.len() > 1 && (is_plain || values.len() >= LEAST_VALUES);
        // Few pictures keep to it by chance, and many may be lined up wrongly.
        let keeps =
            |all: &&Vec<Match>| 4 * all.iter().filter(|it| best.fits(it)).count() >= 3 * all.len();
        (is_shown && 2 * pictures.iter().filter(keeps).count() >= pictures.len()).then_some(best)
    }

    fn value(self, tile: u8) -> u8 {
        tile.wrapping_sub(self.first) / self.each
    }

    fn fits(self, it: &Match) -> bool {
        self.value(it.tile) == it.value
    }
}
