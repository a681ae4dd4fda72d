//! Sets of variables, each stored once, so that a value can carry its set as one number.

use foldhash::HashMap;

/// A value that mixes more variables than this is no position.
const MAX_VARIABLES: usize = 14;
/// Bounds the memory of a game that mixes without end, as a random number generator may.
const MAX_LABELS: usize = 1 << 19;

/// The variables that a value was computed from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Label(u32);

impl Label {
    pub const NONE: Self = Self(0);

    /// Labels below this are one variable's address.
    const FIRST_MIXED: u32 = 0x10000;

    pub fn of(variable: u16) -> Self {
        Self(variable.into())
    }

    pub fn is_mixed(self) -> bool {
        self.0 >= Self::FIRST_MIXED
    }
}

#[derive(Default)]
pub(crate) struct Labels {
    mixed: Vec<Box<[u16]>>,
    known: HashMap<Box<[u16]>, Label>,
    unions: HashMap<[Label; 2], Label>,
}

impl Labels {
    pub fn variables(&self, label: Label) -> impl Iterator<Item = u16> + Clone {
        let (single, mixed) = match label.0.checked_sub(Label::FIRST_MIXED) {
            Some(index) => (None, &*self.mixed[index as usize]),
            None => ((label != Label::NONE).then_some(label.0 as u16), &[][..]),
        };
        single.into_iter().chain(mixed.iter().copied())
    }

    pub fn contains(&self, label: Label, variable: u16) -> bool {
        self.variables(label).any(|other| other == variable)
    }

    /// The variables of both, or none if they are too many.
    #[inline]
    pub fn union(&mut self, a: Label, b: Label) -> Label {
        if a == b || a == Label::NONE || b == Label::NONE {
            return a.max(b);
        }
        match self.unions.get(&[a, b]) {
            Some(&label) => label,
            None => self.add_union(a, b),
        }
    }

    fn add_union(&mut self, a: Label, b: Label) -> Label {
        let mut variables: Vec<u16> = self.variables(a).chain(self.variables(b)).collect();
        variables.sort_unstable();
        variables.dedup();
        if variables.len() > MAX_VARIABLES || self.unions.len() >= MAX_LABELS {
            return Label::NONE;
        }
        let entry = self.known.entry(variables.into());
        let label = *entry.or_insert_with_key(|variables| {
            self.mixed.push(variables.clone());
            Label(Label::FIRST_MIXED + self.mixed.len() as u32 - 1)
        });
        self.unions.insert([a, b], label);
        label
    }
}
