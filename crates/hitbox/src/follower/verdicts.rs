//! The `game` verdict: which entities each call was about, and which picture shows it.

use serde::{Deserialize, Serialize};
use symbols::Place;

use super::binding::{Binding, Member};
use super::calls::{Call, Clue};
use super::samples::Samples;
use super::ticks::Track;
use crate::profile::probe::Party;
use crate::profile::value::Sample;

/// How far past a pointer an entity's variable may be, if the size of its struct is not given.
const LARGEST_STRUCT: u16 = 64;

/// What the game's routines said in the tick on show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Verdicts {
    /// Pairs of members, the lower first, sorted.
    pub hits: Vec<[usize; 2]>,
    /// Pictures since they were first shown.
    pub age: u8,
    /// Whether the last picture left its calls for this one.
    pub postponed: bool,
    /// The calls that they rest on, for the debugger.
    #[serde(skip)]
    pub calls: Vec<Call>,
}

impl Verdicts {
    /// Moves on to a new picture. `is_ahead` means that it may not yet show the tick that its
    /// calls were made in.
    pub fn advance(
        &mut self,
        binding: &Binding,
        samples: &mut Samples,
        tracks: &[Track],
        is_ahead: bool,
        is_new_tick: bool,
    ) {
        self.age = self.age.saturating_add(1);
        let (calls, _) = samples.calls();
        self.postponed = !calls.is_empty() && is_ahead && !self.postponed;
        if self.postponed {
            return;
        }
        let frames = binding.document().timing.tick_frames;
        // Calls that follow this closely are the rest of the same tick.
        let keep_for = match (calls.is_empty(), is_new_tick) {
            (true, _) => frames.last,
            (false, true) => 0,
            (false, false) => frames.first,
        };
        if i32::from(self.age) >= keep_for {
            self.hits.clear();
            self.calls.clear();
        }
        if calls.is_empty() {
            return;
        }
        self.age = 0;
        self.calls.extend(calls);
        for (at, call) in calls.iter().enumerate().filter(|(_, call)| call.hit) {
            if binding.document().probes[call.probe]
                .when
                .pass(samples.shown(), 0)
            {
                self.hits.extend(pair_of(
                    call,
                    &calls[..at],
                    binding,
                    samples.shown(),
                    tracks,
                ));
            }
        }
        self.hits.sort_unstable();
        self.hits.dedup();
        samples.drop_shown_calls();
    }

    /// When the game began the call that tested two members: the first that hit, or else the last.
    pub fn moment_of(
        &self,
        binding: &Binding,
        sample: &Sample,
        tracks: &[Track],
        [a, b]: [usize; 2],
    ) -> Option<u64> {
        let is_theirs = |&(at, call): &(usize, &Call)| {
            pair_of(call, &self.calls[..at], binding, sample, tracks) == Some([a.min(b), a.max(b)])
        };
        let mut theirs = self.calls.iter().enumerate().filter(is_theirs);
        let (_, call) = theirs
            .clone()
            .find(|(_, call)| call.hit)
            .or(theirs.next_back())?;
        call.began
    }

    pub fn involve(&self, member: usize) -> bool {
        self.hits.as_flattened().contains(&member)
    }

    /// None if no probe covers these two members.
    pub fn between(&self, binding: &Binding, sample: &Sample, [a, b]: [usize; 2]) -> Option<bool> {
        let is_covered = routines_for(binding, sample, [a, b]).next().is_some();
        is_covered.then(|| self.hits.binary_search(&[a.min(b), a.max(b)]).is_ok())
    }
}

/// The routines of the probes that cover these two members.
pub(super) fn routines_for(
    binding: &Binding,
    sample: &Sample,
    [a, b]: [usize; 2],
) -> impl Iterator<Item = Place> {
    let has =
        |side: &Party, member: usize| side.entity.kinds.contains(&binding.members[member].kind);
    let probes = binding.document().probes.iter().zip(&binding.routines);
    probes.filter_map(move |(probe, routine)| {
        routine.filter(|_| {
            probe.when.pass(sample, 0)
                && (has(&probe.a, a) && has(&probe.b, b) || has(&probe.a, b) && has(&probe.b, a))
        })
    })
}

fn pair_of(
    call: &Call,
    earlier: &[Call],
    binding: &Binding,
    sample: &Sample,
    tracks: &[Track],
) -> Option<[usize; 2]> {
    let probe = &binding.document().probes[call.probe];
    let a_side = suspects(&probe.a, call.sides[0], binding, sample, tracks);
    let b_side = suspects(&probe.b, call.sides[1], binding, sample, tracks);
    let pairs = a_side.flat_map(|a| {
        b_side
            .clone()
            .filter(move |&b| a != b)
            .map(move |b| [a.min(b), a.max(b)])
    });
    // Calls that look alike take the pairs in turn.
    let alike = earlier
        .iter()
        .filter(|other| (other.probe, other.sides) == (call.probe, call.sides));
    pairs.cycle().nth(alike.count())
}

/// The members that fit a clue best.
fn suspects(
    side: &Party,
    clue: Clue,
    binding: &Binding,
    sample: &Sample,
    tracks: &[Track],
) -> impl Iterator<Item = usize> + Clone {
    let misfit = move |rank: usize, id: usize, member: &Member| match clue {
        Clue::Index(index) => (rank == usize::from(index)).then_some(0),
        Clue::Pointer(pointer) => {
            let kind = binding.kind_of(member);
            let variable = kind
                .x
                .as_ref()
                .or(kind.y.as_ref())
                .or(kind.active.first())?;
            let distance = variable
                .address_in(sample, member.index)?
                .wrapping_sub(pointer);
            let size = kind.stride.filter(|_| kind.pointers.is_none());
            // Tables that share their members each have one here, and at most one is in play.
            let is_shared = kind.parent.is_some() || !kind.yields_to.is_empty();
            let is_its_own = !is_shared || tracks[id].drawn.is_some();
            (distance < size.unwrap_or(LARGEST_STRUCT) && is_its_own).then_some(distance.into())
        }
        Clue::Position(x, y) => {
            let at = tracks[id].drawn?.position;
            let along = |given: Option<i32>, at: i32| given.map_or(0, |given| given.abs_diff(at));
            Some(along(x, at.x).saturating_add(along(y, at.y)))
        }
    };
    let members = binding.members_of(&side.entity.kinds).enumerate();
    let scored =
        members.filter_map(move |(rank, (id, member))| Some((misfit(rank, id, member)?, id)));
    let best = scored.clone().map(|(misfit, _)| misfit).min();
    scored
        .filter(move |&(misfit, _)| Some(misfit) == best)
        .map(|(_, id)| id)
}
