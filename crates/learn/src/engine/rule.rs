//! All that one of the engine's tests asks of two members.

use symbols::Place;

use super::bench::{Bench, Encounter, Offset};
use super::members::Members;
use super::shape::Geometry;
use crate::clip::Clip;

/// Steps after the test's routine in which its caller may still ask about groups.
const AFTERMATH: usize = 80;

/// A field in which one of some bits must be set, or the member is not tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Switch {
    pub offset: i16,
    pub mask: u8,
}

/// A test as it was measured. Each array has an item for each of its two sides.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// The start of its routine.
    pub routine: Place,
    /// The instructions that read the x of the members.
    pub readers: [Place; 2],
    /// The members that it was measured on.
    pub members: [u16; 2],
    pub geometry: Geometry,
    pub switches: [Vec<Switch>; 2],
    /// Fields that must have a bit in common, such as a group and a mask of groups.
    pub groups: Option<[i16; 2]>,
}

impl Rule {
    /// None if what the routine does with the two members is no test of boxes.
    pub fn measure(clip: &Clip, encounter: &Encounter, everyone: &Members) -> Option<Self> {
        let (bench, hit) = Bench::new(clip, encounter, everyone)?;
        let geometry = Geometry::measure(&bench, hit, everyone)?;
        let steps = bench.run(hit, AFTERMATH);
        let fields = [0, 1].map(|side| {
            let mut fields = bench.fields_read(side, &steps, everyone);
            fields.retain(|&offset| !geometry.shapes[side].uses(offset));
            fields
        });
        let groups = find_groups(&bench, hit, &fields);
        let switches = [0, 1].map(|side| {
            let is_group = |offset| groups.is_some_and(|groups| groups[side] == offset);
            let others = fields[side].iter().filter(|&&offset| !is_group(offset));
            others
                .filter_map(|&offset| find_switch(&bench, hit, side, offset))
                .collect()
        });
        Some(Self {
            routine: clip.steps[clip.routine_of(encounter.reads[0])?].at,
            readers: encounter.readers(clip),
            members: encounter.members,
            geometry,
            switches,
            groups,
        })
    }

    /// The same test with its sides swapped.
    pub fn reversed(&self) -> Self {
        let mut rule = self.clone();
        rule.readers.reverse();
        rule.members.reverse();
        rule.geometry.shapes.reverse();
        rule.switches.reverse();
        rule.groups = rule.groups.map(|[a, b]| [b, a]);
        rule
    }
}

fn find_switch(bench: &Bench, hit: Offset, side: usize, offset: i16) -> Option<Switch> {
    let hits_with = |value: u8| bench.with(side, offset, value).hits(hit);
    if hits_with(0) {
        return None;
    }
    let mask = (0..8)
        .map(|bit| 1 << bit)
        .filter(|&bit| hits_with(bit))
        .sum();
    (mask != 0 && hits_with(u8::MAX)).then_some(Switch { offset, mask })
}

/// Looks for two fields whose bits send the code one way if they match, and another if not.
fn find_groups(bench: &Bench, hit: Offset, fields: &[Vec<i16>; 2]) -> Option<[i16; 2]> {
    let mut pairs = fields[0]
        .iter()
        .flat_map(|&a| fields[1].iter().map(move |&b| [a, b]));
    pairs.find(|&[a, b]| {
        let outcome = |a_value: u8, b_value: u8| {
            let bench = bench.with(0, a, a_value).with(1, b, b_value);
            (bench.hits(hit), bench.aftermath(hit, AFTERMATH))
        };
        let (matched, unmatched) = (outcome(4, 4), outcome(4, 8));
        // A routine that asks about groups itself goes on to other members, who have theirs.
        if matched.0 != unmatched.0 {
            return !outcome(8, 4).0 && outcome(8, 12).0;
        }
        matched != unmatched && outcome(8, 4) == unmatched && outcome(8, 12) == matched
    })
}
