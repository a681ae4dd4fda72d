//! How the engine draws: which members, with which instructions, and when it has finished.

use std::collections::{BTreeMap, BTreeSet};

use symbols::Place;

use super::array::Array;
use super::members::{Members, WORK_RAM};
use super::source::{self, View};
use crate::clip::{Clip, Step};
use crate::tally::Tally;

const JOYPAD: u16 = 0xFF00;
const OAM_SIZE: u8 = 160;
/// Objects are written in few ways, so only a few of each way are traced.
const TRIES_OF_A_WAY: u8 = 2;
const MAX_TRIES: usize = 300;
/// The steps before an object is written that tell one way from another.
const APPROACH: usize = 200;

/// Members that the same instructions draw, such as the actors or the projectiles.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool {
    /// The instructions that read a member's x in order to draw it.
    pub readers: BTreeSet<Place>,
    /// The address of the x of each one that was seen.
    pub members: BTreeSet<u16>,
}

#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub view: View,
    /// In order of address.
    pub pools: Vec<Pool>,
    /// The instructions that write the X of a member's objects.
    pub writers: BTreeSet<Place>,
}

impl Drawing {
    pub fn everyone(&self) -> Members {
        let pools = self.pools.iter();
        Members {
            all: pools.flat_map(|pool| pool.members.clone()).collect(),
            fraction_bits: self.view.fraction_bits,
        }
    }

    /// Adds the members of an array that the play left unused.
    pub fn fill(&mut self, array: Array) {
        let is_its_pool = |pool: &&mut Pool| array.members().any(|m| pool.members.contains(&m));
        for pool in self.pools.iter_mut().filter(is_its_pool) {
            pool.members.extend(array.members());
        }
    }

    pub fn pool_of(&self, member: u16) -> Option<usize> {
        let mut pools = self.pools.iter();
        pools.position(|pool| pool.members.contains(&member))
    }

    /// The member that a step reads in order to draw it.
    pub fn member_drawn(&self, step: &Step) -> Option<u16> {
        let is_reader = |pool: &Pool| pool.readers.contains(&step.at);
        step.variable_read()
            .filter(|member| WORK_RAM.contains(member) && self.pools.iter().any(is_reader))
    }

    pub fn members_in(&self, clip: &Clip) -> BTreeSet<u16> {
        let steps = clip.steps.iter();
        steps.filter_map(|step| self.member_drawn(step)).collect()
    }
}

/// Finds the [`Drawing`], a clip at a time.
pub(super) struct Search {
    /// The high bytes of the game's copies of OAM.
    oam_pages: BTreeSet<u8>,
    /// A way is the instructions that read variables on the approach, and the one that writes.
    tries: BTreeMap<BTreeSet<Place>, u8>,
    spent: usize,
    readers: BTreeMap<Place, Reader>,
}

struct Reader {
    view: View,
    /// With it, the readers that stand in for it.
    pool: Pool,
    writers: BTreeSet<Place>,
    draws: usize,
}

impl Search {
    pub fn new(oam_pages: BTreeSet<u8>) -> Self {
        Self {
            oam_pages,
            tries: BTreeMap::new(),
            spent: 0,
            readers: BTreeMap::new(),
        }
    }

    pub fn look_at(&mut self, clip: &Clip) {
        let mut last_write = 0;
        for (index, step) in clip.steps.iter().enumerate() {
            if self.writes_an_x(step) {
                let approach = &clip.steps[last_write.max(index.saturating_sub(APPROACH))..index];
                if self.is_worth_a_try(approach, step.at) {
                    self.trace(clip, index);
                }
                last_write = index;
            }
        }
        for step in &clip.steps {
            if let Some(member) = step.variable_read()
                && WORK_RAM.contains(&member)
                && let Some(reader) = self.readers.get_mut(&step.at)
            {
                reader.pool.members.insert(member);
                reader.draws += 1;
            }
        }
    }

    fn writes_an_x(&self, step: &Step) -> bool {
        step.written.is_some_and(|address| {
            let [page, offset] = address.to_be_bytes();
            offset < OAM_SIZE && offset % 4 == 1 && self.oam_pages.contains(&page)
        })
    }

    fn is_worth_a_try(&mut self, approach: &[Step], writer: Place) -> bool {
        let reads = approach.iter().filter(|it| it.variable_read().is_some());
        let way: BTreeSet<_> = reads.map(|step| step.at).chain([writer]).collect();
        let explains = |reader: &Reader| {
            reader.writers.contains(&writer) && !reader.pool.readers.is_disjoint(&way)
        };
        if self.spent == MAX_TRIES || self.readers.values().any(explains) {
            return false;
        }
        let tries = self.tries.entry(way).or_default();
        let is_fresh = *tries < TRIES_OF_A_WAY;
        *tries += u8::from(is_fresh);
        self.spent += usize::from(is_fresh);
        is_fresh
    }

    fn trace(&mut self, clip: &Clip, x_write: usize) {
        let Some((x_read, view)) = source::of_object(clip, x_write) else {
            return;
        };
        let at = clip.steps[x_read].at;
        let reader = self.readers.entry(at).or_insert_with(|| {
            let others = source::other_readers(clip, x_read, x_write);
            let pool = Pool {
                readers: others.into_iter().chain([at]).collect(),
                members: BTreeSet::new(),
            };
            Reader {
                view,
                pool,
                writers: source::other_writers(clip, x_read, x_write)
                    .into_iter()
                    .collect(),
                draws: 0,
            }
        });
        reader.writers.insert(clip.steps[x_write].at);
    }

    /// The camera is the one that most is drawn by. A game may keep a copy of it, but what is drawn
    /// by that at a known member's position is a decoration, such as a speech bubble.
    pub fn drawing(&self) -> Option<Drawing> {
        let main = self.readers.values().max_by_key(|reader| reader.draws)?;
        let view = main.view;
        let draws_members = |reader: &&Reader| {
            let has_its_own = reader.pool.members.is_disjoint(&main.pool.members);
            reader.view == view || (has_its_own && reader.view.fraction_bits == view.fraction_bits)
        };
        let mut drawing = Drawing {
            view,
            pools: Vec::new(),
            writers: BTreeSet::new(),
        };
        for reader in self.readers.values().filter(draws_members) {
            let mut pool = reader.pool.clone();
            let shares = |other: &mut Pool| !other.members.is_disjoint(&reader.pool.members);
            for other in drawing.pools.extract_if(.., shares) {
                pool.readers.extend(other.readers);
                pool.members.extend(other.members);
            }
            drawing.pools.push(pool);
            drawing.writers.extend(&reader.writers);
        }
        drawing
            .pools
            .sort_by_key(|pool| pool.members.first().copied());
        Some(drawing)
    }
}

/// Finds what the rounds of drawing have in common. The engines draw one round for each time that
/// they read the joypad.
#[derive(Default)]
pub(super) struct Rounds {
    /// For each instruction that ran just once in a round, after the drawing: how often it did so,
    /// and how soon after at the latest.
    endings: BTreeMap<Place, (usize, usize)>,
    first_members: Tally<u16>,
}

impl Rounds {
    pub fn look_at(&mut self, clip: &Clip, drawing: &Drawing) {
        let is_poll = |step: &Step| step.data_read() == Some(JOYPAD);
        let stretches: Vec<_> = clip.steps.split(is_poll).collect();
        for round in stretches.get(1..stretches.len() - 1).unwrap_or(&[]) {
            self.look_at_round(round, drawing);
        }
    }

    fn look_at_round(&mut self, round: &[Step], drawing: &Drawing) {
        const SOON: usize = 1500;
        let Some(first) = round.iter().find_map(|step| drawing.member_drawn(step)) else {
            return;
        };
        self.first_members.add(first);
        let last_read = round
            .iter()
            .rposition(|s| drawing.member_drawn(s).is_some());
        let after = &round[last_read.unwrap_or_default()..];
        let last_write = after.iter().rposition(|s| drawing.writers.contains(&s.at));
        let after = &after[last_write.unwrap_or_default() + 1..];

        let mut runs = vec![0_u8; 0x10000];
        for step in round {
            let count = &mut runs[usize::from(step.at.address)];
            *count = count.saturating_add(1);
        }
        for (delay, step) in after.iter().take(SOON).enumerate() {
            if runs[usize::from(step.at.address)] == 1 {
                let (rounds, latest) = self.endings.entry(step.at).or_default();
                (*rounds, *latest) = (*rounds + 1, delay.max(*latest));
            }
        }
    }

    /// The first instruction that runs when a round is complete, and only then.
    pub fn end(&self) -> Option<Place> {
        let best = |(_, (rounds, delay)): &(_, &(usize, usize))| (*rounds, usize::MAX - delay);
        self.endings.iter().max_by_key(best).map(|(&at, _)| at)
    }

    /// The members that are drawn first, the one that most often is at their head.
    pub fn leaders(&self) -> impl Iterator<Item = u16> {
        self.first_members
            .ranking()
            .into_iter()
            .map(|(member, _)| member)
    }
}
