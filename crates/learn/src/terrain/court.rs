//! Judges what each of a map's values does to the player.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bus::Buttons;

use super::jury::{Brief, Jury};
use super::passage::{Passage, Passages};
use super::sorts::Sorts;
use super::trial::{Outcome, Question, Trial};
use crate::tally::Tally;

/// The trials that vote on a fall, and on each way of walking.
const FALL_JURY: usize = 5;
const WALK_JURY: usize = 3;
/// The commonest values are tried whatever their sort, to see that a sort behaves as one.
const COMMON: usize = 16;
/// The most sorts that are tried of which the play showed no value.
const UNSEEN_SORTS: usize = 32;

/// The juries that judge a map's values.
pub(super) struct Court<'a> {
    falls: Jury<'a>,
    /// One for each way in which something stopped a walk.
    walks: Vec<Jury<'a>>,
    has_walked: bool,
    /// Whether some walk was a fair trial. A fall is stopped by solid and one-way cells alike.
    pub has_fair_walk: bool,
    /// The values on screen.
    shown: &'a Tally<u8>,
}

impl<'a> Court<'a> {
    /// `air` is a value that the player seems to pass. None if no trial tells values apart.
    pub fn new(trials: &'a [Trial<'a>], shown: &'a Tally<u8>, air: u8) -> Option<Self> {
        let trials = varied(trials);
        let asking = |question| {
            let all = trials.iter().copied();
            all.filter(move |it| it.question == question)
        };
        let mut brief = Brief {
            shown: ranked(shown),
            air,
        };
        let mut falls = Jury::new(asking(Question::Fall), FALL_JURY, &brief);
        // Walls are mostly among the floors, however seldom the play met one.
        let floors = falls.first_impression();
        brief.shown.sort_by_key(|value| !floors.contains(value));
        let both_ways = |question, ways: [Buttons; 2]| {
            let one_way = |way| {
                let trials = asking(question).filter(|it| it.buttons == way);
                Jury::new(trials, WALK_JURY, &brief)
            };
            ways.map(one_way)
        };
        let is_seated = |jury: &Jury| jury.len() > 0;
        let mut walks = Vec::from(both_ways(Question::Walk, [Buttons::RIGHT, Buttons::LEFT]));
        if !walks.iter().all(is_seated) && falls.len() == 0 {
            walks.extend(both_ways(Question::Climb, [Buttons::DOWN, Buttons::UP]));
        }
        let has_fair_walk = walks.iter().any(|jury| jury.has_fair_trial);
        walks.retain(is_seated);
        log::debug!("of {} trials, walks stop at {walks:?}", trials.len());
        (falls.len() + walks.len() > 0).then_some(Self {
            falls,
            walks,
            has_walked: asking(Question::Walk).next().is_some(),
            has_fair_walk,
            shown,
        })
    }

    /// Of every value on screen, and of as many others as can be told. None if what stops the
    /// player is not whole cells.
    pub fn passages(&mut self) -> Option<Passages> {
        let shown = ranked(self.shown);
        let leaders = || self.juries().filter_map(|jury| jury.jurors.first());
        let readings = leaders().flat_map(|juror| juror.trial.first_reads());
        let unseen = (0..=leaders().next()?.trial.packing.most()).filter(|it| !shown.contains(it));
        let all = Vec::from_iter(shown.iter().copied().chain(unseen));
        let sorts = Sorts::of(&Vec::from_iter(readings), &all);
        let (seen_sorts, unseen_sorts): (Vec<_>, Vec<_>) =
            (sorts.first_of_each(&all).into_iter()).partition(|it| shown.contains(it));
        let common = shown.iter().copied().take(COMMON);
        let others = unseen_sorts.into_iter().take(UNSEEN_SORTS);
        let samples = self.judge(common.chain(seen_sorts).chain(others).collect())?;
        let mut passages = match sorts.spread(&samples) {
            Some(passages) => passages,
            None => self.judge(shown.iter().copied().collect())?,
        };
        // A value that was never shown may be water, a ladder, or one that the game does not use.
        let is_plain = |it| matches!(it, Passage::Free | Passage::Solid);
        passages.retain(|value, &mut it| is_plain(it) || shown.contains(value));
        log::debug!(
            "walks stop at {:?}, and falls at {:?}; {} values are known",
            self.walks,
            self.falls,
            passages.len()
        );
        // A maze's cells may only say which of their edges are closed, and then most stop one way.
        let is_lopsided = |&&value: &&u8| {
            passages[&value] != Passage::Solid
                && self.walks.iter().any(|jury| jury.is_stopped_by(value))
        };
        let matters = |value: &&u8| passages[value] != Passage::Free;
        let cells = |value| self.shown.count(value);
        let lopsided: usize = shown.iter().filter(is_lopsided).map(cells).sum();
        (shown.iter().filter(matters).map(cells).sum::<usize>() > lopsided).then_some(passages)
    }

    /// Of the values that were tried while the jurors were chosen.
    pub fn first_verdicts(&self) -> Passages {
        let is_heard = |value: &u8| self.juries().all(|jury| jury.has_heard(*value));
        let heard = (0..=u8::MAX).filter(is_heard);
        heard.map(|value| (value, self.obstacle(value))).collect()
    }

    /// The values on screen that stopped one walk and let another by, and then the commonest.
    pub fn possible_doors(&self, passages: &Passages) -> BTreeSet<u8> {
        const MOST: usize = 5;
        let is_disputed = |value: u8| {
            let mut juries = self.walks.iter();
            juries.clone().any(|it| it.votes(value) > 0) && juries.any(|it| it.was_passed(value))
        };
        let mut values = ranked(self.shown);
        values.retain(|value| matches!(passages[value], Passage::Free | Passage::Solid));
        values.sort_by_key(|&value| !is_disputed(value));
        values.into_iter().take(MOST).collect()
    }

    /// The commonest value on screen that stopped every walk.
    pub fn surest_wall(&self) -> Option<u8> {
        let stops_all = |&value: &u8| {
            self.walks
                .iter()
                .all(|it| it.is_stopped_by(value) && !it.was_passed(value))
        };
        ranked(self.shown).into_iter().find(stops_all)
    }

    /// The trials that told values apart.
    pub fn jurors(&self) -> usize {
        self.juries().map(Jury::len).sum()
    }

    fn juries(&self) -> impl Iterator<Item = &Jury<'a>> {
        self.walks.iter().chain([&self.falls])
    }

    fn judge(&mut self, values: BTreeSet<u8>) -> Option<Passages> {
        for jury in self.walks.iter_mut().chain([&mut self.falls]) {
            jury.hear(&values)?;
        }
        let passage = |value| (value, self.passage(value));
        Some(values.into_iter().map(passage).collect())
    }

    fn passage(&self, value: u8) -> Passage {
        match self.obstacle(value) {
            Passage::Free if self.kills(value) => Passage::Hazard,
            passage => passage,
        }
    }

    /// The passage of a value that is taken not to kill.
    fn obstacle(&self, value: u8) -> Passage {
        let (walks, is_floor) = (&self.walks, self.falls.is_stopped_by(value));
        let count = |verdict: fn(&Jury<'a>, u8) -> usize| -> usize {
            walks.iter().map(|jury| verdict(jury, value)).sum()
        };
        let (stops, others) = (count(Jury::votes), count(Jury::votes_against));
        let stops_all = stops > 0 && walks.iter().all(|jury| jury.votes(value) > 0);
        let is_agreed = stops > others || walks.len() > 1 && stops == others;
        // The corner of a cliff may be closed on one side only.
        let stops_one = walks.iter().any(|jury| jury.is_stopped_by(value));
        let is_wall = stops_all && is_agreed || is_floor && (stops_one || !self.has_walked);
        match (is_wall, is_floor) {
            (true, _) => Passage::Solid,
            (false, true) => Passage::OneWay,
            (false, false) => Passage::Free,
        }
    }

    /// A door or a sign also takes the player away, but does not put it back elsewhere in its room.
    fn kills(&self, value: u8) -> bool {
        /// A trial shows nothing if it ends where the player comes back.
        const ASKED: usize = 5;
        const WITNESSES: usize = 2;
        let agreed = self
            .juries()
            .filter(|jury| 2 * jury.finding(value, Outcome::Taken).count() > jury.len());
        let asked = agreed.flat_map(|jury| jury.finding(value, Outcome::Taken));
        let mut witnesses = asked
            .take(ASKED)
            .filter(|it| it.trial.ends_in_respawn(value));
        self.shown.count(&value) > 0 && witnesses.nth(WITNESSES - 1).is_some()
    }
}

/// The best first. A second from one place or moment is worth less, as the same thing would spoil both.
fn varied<'a>(trials: &'a [Trial<'a>]) -> Vec<&'a Trial<'a>> {
    const REPEAT: i32 = 7;
    let mut trials = Vec::from_iter(trials);
    // Equals come from all through the play, and not in its order.
    trials.sort_by_key(|trial| (Reverse(trial.merit), trial.moment().reverse_bits()));
    let (mut places, mut moments) = (BTreeSet::new(), BTreeSet::new());
    let mut worth = |trial: &Trial| {
        let has_place = !places.insert((trial.way(), trial.place()));
        let has_moment = !moments.insert((trial.way(), trial.moment()));
        trial.merit - REPEAT * (i32::from(has_place) + i32::from(has_moment))
    };
    let mut ranked = Vec::from_iter(trials.into_iter().map(|trial| (worth(trial), trial)));
    ranked.sort_by_key(|it| Reverse(it.0));
    ranked.into_iter().map(|it| it.1).collect()
}

fn ranked(shown: &Tally<u8>) -> Vec<u8> {
    shown.ranking().into_iter().map(|it| it.0).collect()
}
