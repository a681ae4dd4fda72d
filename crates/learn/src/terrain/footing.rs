//! Where a map lies by what the player did: it was never in a wall, and it stopped at some. Like a
//! bearing, it decides among lineups when the art does not.

use std::collections::BTreeSet;

use hitbox::Point;

use super::heading::Heading;
use super::lineup::tile_at;
use super::outing::Outing;
use super::passage::Passage;

/// The frames without progress that show that a walk was stopped.
const AT_REST: usize = 12;
/// Pixels from the figure's edge to a point in what stopped it.
const AHEAD: i32 = 3;
/// What a lineup loses for each tile that belies it, and the most that it can.
const DOUBT: f64 = 3.0;
const MOST_DOUBT: f64 = 45.0;

/// Tiles of the background.
pub(super) struct Footing {
    trodden: Vec<Point>,
    stoppers: Vec<Point>,
}

impl Footing {
    pub fn of(outing: &Outing) -> Self {
        let figure = outing.start.figure;
        // A head may be in front of a wall, and toes in a floor.
        let knees = Point::new(figure.centre().x, figure.centre().y.midpoint(figure.y2));
        let trodden = outing.paces().map(|pace| tile_at(pace.at + knees));
        let trodden = BTreeSet::from_iter(trodden.map(|tile| (tile.x, tile.y)));
        let ahead = [
            (Heading::RIGHT, Point::new(figure.x2 + AHEAD, knees.y)),
            (Heading::LEFT, Point::new(figure.x1 - AHEAD, knees.y)),
            (Heading::DOWN, Point::new(knees.x, figure.y2 + AHEAD)),
        ];
        let stoppers = ahead.into_iter().filter_map(|(heading, ahead)| {
            let paces = &outing.walk(heading)?.paces;
            let [end, earlier] = [1, AT_REST].map(|back| paces[paces.len() - back].at);
            (end == earlier).then(|| tile_at(end + ahead))
        });
        Self {
            trodden: Vec::from_iter(trodden.into_iter().map(|(x, y)| Point::new(x, y))),
            stoppers: stoppers.collect(),
        }
    }

    /// What counts against a lineup that gives the tiles these passages.
    pub fn doubt(&self, passage_of: impl Fn(Point) -> Option<Passage>) -> f64 {
        let count = |tiles: &[Point], passage| {
            let has_it = |tile: &&Point| passage_of(**tile) == Some(passage);
            tiles.iter().filter(has_it).count()
        };
        let belying = count(&self.trodden, Passage::Solid) + count(&self.stoppers, Passage::Free);
        (DOUBT * belying as f64).min(MOST_DOUBT)
    }
}
