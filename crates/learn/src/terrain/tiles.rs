//! Describes a level by the background tiles that show its cells.
//!
//! Tile numbers hold in every room and under any camera, which a map's address may not.

use std::collections::{BTreeMap, BTreeSet};

use super::level::Level;
use super::lineup::{Lineup, Match};
use super::passage::Passage;
use crate::tally::{Tally, tallies};

/// What each tile does, and how often the map agreed.
pub(super) struct Tiles {
    pub passages: BTreeMap<u8, Passage>,
    pub percent_agreeing: usize,
    /// Whether the map is one of tile numbers. What disagrees is then beyond its edge.
    are_the_map: bool,
}

impl Tiles {
    pub fn of(level: &Level) -> Self {
        let mut pictures: Vec<_> = level.lineups.iter().map(Lineup::matches).collect();
        // Some pictures are of a change of room, or were lined up wrongly.
        let rough = Self::voted(level, &pictures);
        let is_wrong = |it: &&Match| rough.passages[&it.tile] != level.passages[&it.byte];
        pictures.sort_by_cached_key(|matches| matches.iter().filter(is_wrong).count());
        let (good, doubtful) = pictures.split_at(pictures.len() - pictures.len() / 4);
        let mut tiles = Self::voted(level, good);
        for (tile, passage) in Self::voted(level, doubtful).passages {
            tiles.passages.entry(tile).or_insert(passage);
        }
        tiles
    }

    pub fn are_exact(&self) -> bool {
        self.percent_agreeing == 100 || self.are_the_map
    }

    fn voted(level: &Level, pictures: &[Vec<Match>]) -> Self {
        let matches = pictures.iter().flatten();
        let votes = tallies(matches.map(|it| (it.tile, level.passages[&it.byte])));
        let sum = |count: fn(&Tally<Passage>) -> usize| votes.values().map(count).sum::<usize>();
        let winners = votes
            .iter()
            .filter_map(|(&tile, votes)| Some((tile, votes.winner()?)));
        let numbered_alike = pictures.iter().flatten().filter(|it| it.tile == it.byte);
        let kinds: BTreeSet<_> = numbered_alike
            .clone()
            .map(|it| level.passages[&it.byte])
            .collect();
        Self {
            are_the_map: kinds.len() > 1 && 4 * numbered_alike.count() >= 3 * sum(Tally::total),
            passages: winners.collect(),
            percent_agreeing: 100 * sum(Tally::winning_votes) / sum(Tally::total).max(1),
        }
    }
}
