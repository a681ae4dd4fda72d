//! Numbers in the game's memory, and tests on them.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::notation::{Address, Forms, List, Numbers, deserialize_forms};

/// How one or two bytes make a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    #[default]
    U8,
    I8,
    U16,
    I16,
}

impl Type {
    pub fn bytes(self) -> u8 {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
        }
    }

    /// The 16-bit type with the same sign.
    pub fn widened(self) -> Self {
        match self {
            Self::U8 | Self::U16 => Self::U16,
            Self::I8 | Self::I16 => Self::I16,
        }
    }

    pub fn decode(self, bits: u16) -> i32 {
        match self {
            Self::U8 => (bits as u8).into(),
            Self::I8 => (bits as i8).into(),
            Self::U16 => bits.into(),
            Self::I16 => (bits as i16).into(),
        }
    }
}

/// A number in memory, or one for each member of an array.
#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(crate) struct Value {
    pub at: Address,
    #[serde(default, rename = "type")]
    declared_type: Type,
    pub high: Option<Address>,
    mask: Option<u16>,
    #[serde(default)]
    pub fraction_bits: u8,
    pub scale: Option<u8>,
    pub stride: Option<u16>,
    pub is: Option<Numbers>,
    pub not: Option<Numbers>,
    /// Where a sample keeps its bytes. None until it is bound, or if a symbol is missing.
    #[serde(skip)]
    pub cells: Option<Cells>,
}

/// The places in a sample of a value's bytes. Those of further members follow each of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cells {
    pub low: usize,
    pub high: usize,
    pub is_shared: bool,
}

impl Cells {
    pub fn of_member(self, member: usize) -> [usize; 2] {
        let member = if self.is_shared { 0 } else { member };
        [self.low + member, self.high + member]
    }
}

impl Value {
    fn byte(at: Address) -> Self {
        Self {
            at,
            declared_type: Type::U8,
            high: None,
            mask: None,
            fraction_bits: 0,
            scale: None,
            stride: None,
            is: None,
            not: None,
            cells: None,
        }
    }

    pub fn number_type(&self) -> Type {
        match self.high {
            Some(_) => self.declared_type.widened(),
            None => self.declared_type,
        }
    }

    /// How many whole numbers it goes through before it wraps around.
    pub fn period(&self) -> i32 {
        (1 << (8 * self.number_type().bytes()) >> self.fraction_bits) * self.multiplier()
    }

    fn multiplier(&self) -> i32 {
        self.scale.unwrap_or(1).into()
    }

    pub fn read(&self, sample: &[u8], member: usize) -> Option<i32> {
        let bytes = self.cells?.of_member(member).map(|cell| sample[cell]);
        Some(self.decode(u16::from_le_bytes(bytes)))
    }

    pub fn decode(&self, bits: u16) -> i32 {
        let number = self
            .number_type()
            .decode(bits & self.mask.unwrap_or(u16::MAX));
        (number >> self.fraction_bits) * self.multiplier()
    }

    /// Whether `number` passes this value as a test.
    pub fn accepts(&self, number: i32) -> bool {
        match (&self.is, &self.not) {
            (None, None) => number != 0,
            (is, not) => {
                is.as_ref().is_none_or(|is| is.contains(number))
                    && not.as_ref().is_none_or(|not| !not.contains(number))
            }
        }
    }
}

impl Forms for Value {
    const EXPECTED: &'static str = "an address, a symbol, or a table with `at`";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        Address::integer(number).map(Self::byte)
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Address::text(text).map(Self::byte)
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Self::deserialize(table)
    }
}

deserialize_forms!(Value);

/// Values that must all pass.
pub(crate) type Tests = List<Value>;

impl Tests {
    pub fn pass(&self, sample: &[u8], member: usize) -> bool {
        self.iter().all(|test| {
            test.read(sample, member)
                .is_some_and(|number| test.accepts(number))
        })
    }
}
