//! How entities have moved in the last second, and what their hits did to that.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Label, Point, Scene};

/// For how many pictures moves and impacts are kept: a second.
const KEPT_PICTURES: u8 = 60;
/// A heap of entities has far more hits at once than anyone could look at.
const MAX_IMPACTS: usize = 256;

/// A hit that began in the last second, and how it changed the moves of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Impact {
    /// The frame of the first picture that showed it.
    pub frame: u64,
    /// How many pictures have come since.
    pub age: u8,
    /// `a` and `b`.
    pub parties: [Rebound; 2],
}

/// One of the two in a hit, and its move per tick around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rebound {
    /// Who it is.
    pub entity: Label,
    /// Its last move before the game's test.
    pub before: Point,
    /// Its first move after that, once a picture has shown it.
    pub after: Option<Point>,
    pub(crate) id: usize,
    /// The tick that has `after`.
    due: u64,
    /// Whether the picture on show is the first to have it.
    pub(crate) is_news: bool,
}

/// Such as `ball 0,3 » 8,-4`. Dots stand for a move that no picture has shown yet.
impl fmt::Display for Rebound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {},{} » ", self.entity, self.before.x, self.before.y)?;
        match self.after {
            Some(after) => write!(f, "{},{}", after.x, after.y),
            None => f.write_str("..."),
        }
    }
}

/// What is needed to follow one of a scene's entities from picture to picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trace {
    /// The same in every picture, and small. None for one that has no past or future.
    pub id: Option<usize>,
    /// False if it has just appeared, or jumped so far that it is a new one.
    pub has_past: bool,
}

/// A pair whose `hit` is true, in the rule's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub entities: [usize; 2],
    /// Whether each is tested before it moves.
    pub previous: [bool; 2],
}

/// A move in one tick, and the low byte of the number of the first picture to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Move(u8, [i16; 2]);

impl Move {
    fn step(self) -> Point {
        Point::new(self.1[0].into(), self.1[1].into())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Motion {
    /// Tells one way of finding entities from another, whose ids mean something else.
    describer: Option<u32>,
    picture: u8,
    tick: u64,
    /// By id, oldest first.
    paths: Vec<VecDeque<Move>>,
    /// Oldest first.
    pub impacts: Vec<Impact>,
    /// The ids of the last picture's hits, sorted.
    #[serde(skip)]
    hitting: Vec<[usize; 2]>,
}

impl Motion {
    pub fn is_valid(&self) -> bool {
        let mut parties = self.impacts.iter().flat_map(|impact| impact.parties);
        let is_small = |step: Point| [step.x, step.y].iter().all(|&it| i16::try_from(it).is_ok());
        parties.all(|party| is_small(party.before) && party.after.is_none_or(is_small))
    }

    /// Whether the picture on show is the first to have some rebound.
    pub fn has_news(&self) -> bool {
        self.impacts
            .iter()
            .flat_map(|impact| &impact.parties)
            .any(|party| party.is_news)
    }

    /// The moves of the entity with this id, newest first, each with how many pictures ago it was.
    pub fn moves(&self, id: Option<usize>) -> impl Iterator<Item = (u8, Point)> + Clone {
        let path = id.and_then(|id| self.paths.get(id)).into_iter().flatten();
        path.rev()
            .map(|step| (self.picture.wrapping_sub(step.0), step.step()))
    }

    /// Takes up a picture that it has already seen, or the first.
    pub fn resume(
        &mut self,
        describer: Option<u32>,
        scene: &Scene,
        traces: &[Trace],
        hits: &[Hit],
    ) {
        self.follow(describer);
        // An older history has no paths, but the next hit needs the move that is on show.
        if self.paths.is_empty() {
            self.extend_paths(scene, traces);
        }
        self.remember(traces, hits);
    }

    /// Moves on to the next picture, which finished in `frame`.
    pub fn advance(
        &mut self,
        describer: Option<u32>,
        frame: u64,
        scene: &Scene,
        traces: &[Trace],
        hits: &[Hit],
    ) {
        self.follow(describer);
        self.picture = self.picture.wrapping_add(1);
        self.extend_paths(scene, traces);
        // Guesses hit all the time, so theirs are kept only until they are logged.
        self.impacts.retain_mut(|impact| {
            impact.age = impact.age.saturating_add(1);
            let is_open = impact.parties.iter().any(|party| party.after.is_none());
            impact.age < KEPT_PICTURES && (describer.is_some() || (is_open && impact.age == 1))
        });
        for hit in hits {
            if self.impacts.len() < MAX_IMPACTS
                && let Some(ids) = ids_of(hit, traces)
                && self.hitting.binary_search(&ids).is_err()
            {
                let parties = [0, 1].map(|side| Rebound {
                    entity: scene.entities[hit.entities[side]].label,
                    before: self
                        .moves(Some(ids[side]))
                        .nth(hit.previous[side].into())
                        .unwrap_or_default()
                        .1,
                    after: None,
                    id: ids[side],
                    due: scene.tick.wrapping_add((!hit.previous[side]).into()),
                    is_news: false,
                });
                self.impacts.push(Impact {
                    frame,
                    age: 0,
                    parties,
                });
            }
        }
        for party in self
            .impacts
            .iter_mut()
            .flat_map(|impact| &mut impact.parties)
        {
            let is_due = party.after.is_none() && party.due == scene.tick;
            let last = self
                .paths
                .get(party.id)
                .and_then(VecDeque::back)
                .filter(|_| is_due);
            party.is_news = last.is_some();
            party.after = party.after.or(last.map(|last| last.step()));
        }
        self.remember(traces, hits);
    }

    fn follow(&mut self, describer: Option<u32>) {
        if std::mem::replace(&mut self.describer, describer) != describer {
            self.paths.clear();
            self.impacts.clear();
            self.hitting.clear();
        }
    }

    fn remember(&mut self, traces: &[Trace], hits: &[Hit]) {
        self.hitting.clear();
        self.hitting
            .extend(hits.iter().filter_map(|hit| ids_of(hit, traces)));
        self.hitting.sort_unstable();
    }

    fn extend_paths(&mut self, scene: &Scene, traces: &[Trace]) {
        let is_new_tick = std::mem::replace(&mut self.tick, scene.tick) != scene.tick;
        let followed = traces
            .iter()
            .zip(&scene.entities)
            .filter(|(trace, _)| trace.has_past);
        let mut steps = followed
            .filter_map(|(trace, entity)| Some((trace.id?, entity.step)))
            .peekable();
        let ids = steps.clone().last().map_or(0, |(id, _)| id + 1);
        self.paths
            .resize_with(self.paths.len().max(ids), VecDeque::new);
        // Entities are in the order of their ids.
        for (id, path) in self.paths.iter_mut().enumerate() {
            let Some((_, step)) = steps.next_if(|step| step.0 == id) else {
                path.clear();
                continue;
            };
            let step = [step.x, step.y].map(|it| it.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
            match path.back_mut().filter(|_| !is_new_tick) {
                Some(amended) => amended.1 = step,
                None => path.push_back(Move(self.picture, step)),
            }
            if path.len() > 2 && self.picture.wrapping_sub(path[0].0) >= KEPT_PICTURES {
                path.pop_front();
            }
        }
    }
}

fn ids_of(hit: &Hit, traces: &[Trace]) -> Option<[usize; 2]> {
    Some([traces[hit.entities[0]].id?, traces[hit.entities[1]].id?])
}
