//! The engine's test of two members, taken out of the game so that it can be asked anything.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bus::Machine;
use symbols::Place;

use super::members::{Members, POSITION, Y_OFFSET};
use crate::clip::{Clip, Step, poke_word, run_until};

/// The move from the first member to the second, in pixels.
pub(super) type Offset = [i32; 2];
/// The offsets at which the test says hit, along each axis.
pub(super) type Region = [RangeInclusive<i32>; 2];

/// No engine's boxes reach this far.
pub(super) const FAR: i32 = 160;
/// Where the first member is put: clear of 0, where unsigned sums would wrap.
const HOME: Offset = [400, 400];
/// The members that are not being tested wait in a row from here.
const SIDELINE: Offset = [900, 900];
/// The test's routine is over within this many steps.
const MAX_STEPS: usize = 6000;

/// A routine that has read one member's x and then another's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Encounter {
    /// The steps that read them.
    pub reads: [usize; 2],
    pub members: [u16; 2],
}

impl Encounter {
    /// The first of each pair of members in each call.
    pub fn all_in(clip: &Clip, everyone: &Members) -> Vec<Self> {
        let reads = clip.steps.iter().enumerate().filter_map(|(index, step)| {
            Some((
                index,
                step.variable_read().filter(|x| everyone.all.contains(x))?,
            ))
        });
        let reads: Vec<_> = reads.collect();
        let mut seen = BTreeSet::new();
        let encounters = reads
            .array_windows()
            .filter_map(|&[(first, a), (second, b)]| {
                let routine = clip.routine_of(first)?;
                let is_new = a != b
                    && clip.routine_of(second) == Some(routine)
                    && clip.steps[first].at != clip.steps[second].at
                    && seen.insert((routine, a.min(b), a.max(b)));
                is_new.then_some(Self {
                    reads: [first, second],
                    members: [a, b],
                })
            });
        encounters.collect()
    }

    pub fn readers(&self, clip: &Clip) -> [Place; 2] {
        self.reads.map(|step| clip.steps[step].at)
    }
}

#[derive(Clone)]
pub(super) struct Bench {
    /// At the start of the test. Its RAM may be changed freely.
    pub machine: Machine,
    pub members: [u16; 2],
    pub fraction_bits: u8,
    /// Where the first member is put.
    pub home: Offset,
    readers: [Place; 2],
    /// SP as the routine started.
    entry_sp: u16,
    /// An instruction that runs only on a hit.
    proof: Place,
}

impl Bench {
    /// The bench, and an offset that hits. None unless hits lie within bounds on both axes.
    pub fn new(clip: &Clip, encounter: &Encounter, everyone: &Members) -> Option<(Self, Offset)> {
        let Encounter { reads, members } = *encounter;
        let fraction_bits = everyone.fraction_bits;
        let entry = clip.routine_of(reads[0])?;
        let moves_one = |&step: &usize| {
            let is_position = |address: u16| members.iter().any(|x| address.wrapping_sub(*x) < 4);
            clip.steps[step].written.is_some_and(is_position)
        };
        let start = (entry..reads[0]).rfind(moves_one).map_or(entry, |s| s + 1);
        let mut bench = Self {
            machine: clip.machine_at(start),
            members,
            fraction_bits,
            home: HOME,
            readers: encounter.readers(clip),
            entry_sp: clip.steps[entry].sp,
            proof: Place::default(),
        };
        for (seat, &member) in (0..).zip(&everyone.all) {
            let position = [SIDELINE[0] + seat % 6 * FAR, SIDELINE[1] + seat / 6 * FAR];
            place(&mut bench.machine, member, position, fraction_bits);
        }
        let likely = [
            [0, 0],
            [4, 4],
            [-4, -4],
            [6, -6],
            [-6, 6],
            [0, 12],
            [0, -12],
        ];
        let (proof, hit) = likely
            .into_iter()
            .find_map(|at| Some((bench.find_proof(at)?, at)))?;
        Some((Self { proof, ..bench }, hit))
    }

    /// Takes the last instruction that runs at `hit` and at no offset well away from it.
    fn find_proof(&self, hit: Offset) -> Option<Place> {
        let away = [-FAR, -31, 0, 31, FAR];
        let ring = away.into_iter().flat_map(|x| away.map(|y| [x, y]));
        let ring = ring.filter(|offset| offset.iter().any(|along| along.abs() == FAR));
        let on_a_miss: BTreeSet<_> = ring.flat_map(|offset| self.path(offset)).collect();
        let mut path = self.path(hit);
        path.retain(|at| !on_a_miss.contains(at));
        let last = *path.last()?;

        // What follows a hit may depend on more than the boxes, so go back to where it begins.
        let along_axes = (-36..=36).step_by(3).flat_map(|d| [[d, 0], [0, d]]);
        for [x, y] in along_axes {
            let other = self.path([hit[0] + x, hit[1] + y]);
            path.retain(|at| other.contains(at) == other.contains(&last));
        }
        path.first().copied()
    }

    /// The steps of the routine with the members at this offset, and `beyond` more.
    pub fn run(&self, offset: Offset, beyond: usize) -> Vec<Step> {
        let mut machine = self.machine.clone();
        let second = [0, 1].map(|axis| self.home[axis] + offset[axis]);
        place(&mut machine, self.members[0], self.home, self.fraction_bits);
        place(&mut machine, self.members[1], second, self.fraction_bits);
        let mut steps = run_until(&mut machine, MAX_STEPS, |step| step.sp > self.entry_sp);
        if beyond > 0 {
            steps.extend(run_until(&mut machine, beyond, |_| false));
        }
        steps
    }

    /// The first `count` instructions after the routine.
    pub fn aftermath(&self, offset: Offset, count: usize) -> Vec<Place> {
        let steps = self.run(offset, count);
        let after = steps.iter().skip_while(|step| step.sp <= self.entry_sp);
        after.map(|step| step.at).collect()
    }

    /// The routine's own instructions while it is on this pair, as it may loop over many.
    fn path(&self, offset: Offset) -> Vec<Place> {
        let mut is_current = [false; 2];
        let mut steps = self.run(offset, 0);
        steps.retain(|step| {
            if let Some(side) = self.readers.iter().position(|&at| at == step.at) {
                is_current[side] = step.variable_read() == Some(self.members[side]);
            }
            is_current == [true; 2] && step.sp <= self.entry_sp
        });
        steps.iter().map(|step| step.at).collect()
    }

    pub fn hits(&self, offset: Offset) -> bool {
        self.path(offset).contains(&self.proof)
    }

    /// The region around an offset that hits, taken to be a rectangle.
    pub fn region(&self, hit: Offset) -> Option<Region> {
        let edge = |axis: usize, direction: i32| {
            let (mut inside, mut outside) = (hit[axis], direction * FAR);
            while (outside - inside).abs() > 1 {
                let mut middle = hit;
                middle[axis] = inside.midpoint(outside);
                *if self.hits(middle) {
                    &mut inside
                } else {
                    &mut outside
                } = middle[axis];
            }
            inside
        };
        self.hits(hit)
            .then(|| [0, 1].map(|axis| edge(axis, -1)..=edge(axis, 1)))
    }

    /// The fields of one side, apart from its position, that some of `steps` read.
    pub fn fields_read(&self, side: usize, steps: &[Step], everyone: &Members) -> Vec<i16> {
        let offsets = steps.iter().filter_map(|step| {
            let (owner, offset) = everyone.field_at(step.variable_read()?)?;
            (owner == self.members[side] && !POSITION.contains(&offset)).then_some(offset)
        });
        offsets.collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn address(&self, side: usize, field: i16) -> u16 {
        self.members[side].wrapping_add_signed(field)
    }

    /// A copy with another value in one byte of a member.
    pub fn with(&self, side: usize, field: i16, value: u8) -> Self {
        let mut bench = self.clone();
        bench.machine.poke(self.address(side, field), value);
        bench
    }
}

fn place(machine: &mut Machine, member: u16, [x, y]: Offset, fraction_bits: u8) {
    poke_word(machine, member, (x << fraction_bits) as u16);
    poke_word(machine, member + Y_OFFSET, (y << fraction_bits) as u16);
}
