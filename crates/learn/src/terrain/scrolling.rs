//! How far a level has scrolled, when that is more than the registers hold.

use bus::Machine;

use super::lineup::Lineup;
use super::player::scroll;
use crate::coordinate::{along, wrapped};
use crate::table::address;

/// The pixels by which a variable may stray from the register, as the player's position does.
const STRAY: i32 = 96;
const LEAST_PERCENT: usize = 85;
const HALF_LAP: i32 = 128;

/// How a variable holds a distance.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Signed,
    /// With so many fraction bits.
    Word(u8),
    HighByteFirst(u8),
    /// A count of cells of this size.
    Cells(i32),
}

impl Form {
    fn all() -> impl Iterator<Item = Self> {
        let words = [0, 4, 1, 2, 3, 5, 6].map(Self::Word);
        let others = [
            Self::HighByteFirst(0),
            Self::HighByteFirst(4),
            Self::Cells(8),
            Self::Cells(16),
        ];
        [Self::Signed].into_iter().chain(words).chain(others)
    }

    fn read(self, machine: &Machine, at: u16) -> i32 {
        let bytes = [machine.peek(at), machine.peek(at + 1)];
        match self {
            Self::Signed => i16::from_le_bytes(bytes).into(),
            Self::Word(bits) => (u16::from_le_bytes(bytes) >> bits).into(),
            Self::HighByteFirst(bits) => (u16::from_be_bytes(bytes) >> bits).into(),
            Self::Cells(size) => i32::from(bytes[0]) * size,
        }
    }

    /// As the keys of a value.
    fn keys(self, at: u16) -> String {
        let [at, next] = [at, at + 1].map(address);
        match self {
            Self::Signed => format!(r#"at = {at}, type = "i16""#),
            Self::Word(bits) => format!(r#"at = {at}, type = "u16", fraction_bits = {bits}"#),
            Self::HighByteFirst(bits) => {
                format!("at = {next}, high = {at}, fraction_bits = {bits}")
            }
            Self::Cells(size) => format!("at = {at}, scale = {size}"),
        }
    }
}

/// What tells the laps of the background along one axis.
#[derive(Clone, Copy, Debug)]
pub(super) enum Odometer {
    /// The level is no larger than the background.
    None,
    Variable {
        at: u16,
        form: Form,
        /// How far ahead of the register it usually is.
        lead: i32,
    },
}

impl Odometer {
    /// The variables that keep step with the register, the closest first.
    pub fn variables(lineups: &[Lineup], axis: usize) -> Vec<Self> {
        let varies = |&at: &u16| {
            let word = |it: &Lineup| Form::Signed.read(it.machine, at);
            lineups.iter().any(|it| word(it) != word(&lineups[0]))
        };
        let addresses = (0xC000..0xDFFF).chain(0xFF80..0xFFFE).filter(varies);
        let forms = addresses.flat_map(|at| Form::all().map(move |form| (at, form)));
        let variables = forms.filter_map(|(at, form)| {
            let lead = |it: &Lineup| form.read(it.machine, at) - along(scroll(it.machine), axis);
            let first = lead(&lineups[lineups.len() / 2]);
            let mut leads = Vec::from_iter(lineups.iter().map(|it| wrapped(lead(it) - first)));
            leads.sort_unstable();
            let usual = leads[leads.len() / 2];
            let strays = leads.iter().map(|lead| wrapped(lead - usual).abs());
            let near = strays.clone().filter(|&stray| stray <= STRAY).count();
            let lead = wrapped(first + usual);
            (100 * near >= LEAST_PERCENT * lineups.len())
                .then(|| (strays.sum::<i32>(), Self::Variable { at, form, lead }))
        });
        let mut variables: Vec<_> = variables.collect();
        // A level starts near 0, so a large value has something else for its high byte.
        variables.sort_by_cached_key(|&(strays, variable)| {
            let sizes = lineups.iter().map(|it| variable.rough(it.machine).abs());
            (strays, sizes.max())
        });
        variables.into_iter().map(|(_, it)| it).collect()
    }

    /// The pixels that the level has scrolled by along its axis.
    pub fn read(self, machine: &Machine, axis: usize) -> i32 {
        let rough = self.rough(machine);
        rough + wrapped(along(scroll(machine), axis) - rough)
    }

    fn rough(self, machine: &Machine) -> i32 {
        match self {
            Self::None => HALF_LAP,
            Self::Variable { at, form, lead } => form.read(machine, at) - lead,
        }
    }

    /// As an amount of a profile.
    pub fn amount(self) -> String {
        match self {
            Self::None => HALF_LAP.to_string(),
            Self::Variable { at, form, lead } => format!("{{ {}, minus = {lead} }}", form.keys(at)),
        }
    }
}
