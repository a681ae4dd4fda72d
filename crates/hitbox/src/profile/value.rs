//! Numbers in the game's memory, and tests on them.

use bus::Machine;
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};
use symbols::Place;

use super::address::{Address, Seat};
use super::notation::{Forms, List, Numbers, deserialize_forms};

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

/// No amount is further from 0 than this, so that sums of a few cannot overflow.
const LARGEST: i32 = 1 << 24;

/// A byte of the game's memory, and where it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
pub(crate) struct Byte {
    pub address: u16,
    pub bits: u8,
}

/// All the bytes that a profile reads, at one moment. Those of absent members are None.
pub(crate) type Sample = [Option<Byte>];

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
    pub scale: Option<i16>,
    pub stride: Option<u16>,
    pub bank: Option<Amount>,
    pub index: Option<Amount>,
    #[serde(default)]
    pub plus: List<Amount>,
    #[serde(default)]
    pub minus: List<Amount>,
    pub is: Option<Numbers>,
    pub not: Option<Numbers>,
    /// Where a sample keeps its bytes. None until it is bound.
    #[serde(skip)]
    pub cells: Option<Cells>,
}

/// The part of a sample that has a value's bytes, member after member.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cells {
    pub first: usize,
    /// From one member's bytes to the next's: 0 if they all share one value.
    pub step: usize,
}

impl From<Address> for Value {
    fn from(at: Address) -> Self {
        Self {
            at,
            declared_type: Type::U8,
            high: None,
            mask: None,
            fraction_bits: 0,
            scale: None,
            stride: None,
            bank: None,
            index: None,
            plus: List::default(),
            minus: List::default(),
            is: None,
            not: None,
            cells: None,
        }
    }
}

impl Value {
    pub fn number_type(&self) -> Type {
        match self.high {
            Some(_) => self.declared_type.widened(),
            None => self.declared_type,
        }
    }

    pub fn bytes(&self) -> usize {
        self.number_type().bytes().into()
    }

    /// How many whole numbers it goes through before it wraps around.
    pub fn period(&self) -> i32 {
        (1 << (8 * self.bytes()) >> self.fraction_bits) * self.multiplier().abs()
    }

    fn multiplier(&self) -> i32 {
        self.scale.unwrap_or(1).into()
    }

    /// Where its low and its high byte are now, for the member in `seat`.
    pub fn locate(&self, machine: &Machine, seat: Seat) -> Option<[Place; 2]> {
        let optional = |amount: &Option<Amount>| match amount {
            Some(amount) => Some(Some(amount.peek(machine, seat)? as u16)),
            None => Some(None),
        };
        let (bank, index) = (optional(&self.bank)?, optional(&self.index)?.unwrap_or(0));
        let locate = |address: &Address| {
            let stride = self.stride.filter(|_| !address.is_relative()).unwrap_or(0);
            let step = index.wrapping_add(seat.index.wrapping_mul(stride));
            Some(address.locate(machine, seat, bank)?.offset(step as i16))
        };
        let low = locate(&self.at)?;
        let high = self.high.as_ref().map_or(Some(low.offset(1)), locate)?;
        Some([low, high])
    }

    /// What it is now.
    pub fn peek(&self, machine: &Machine, seat: Seat) -> Option<i32> {
        let bytes = self.locate(machine, seat)?.map(|place| place.peek(machine));
        self.decode(bytes, |amount| amount.peek(machine, seat))
    }

    /// What it was when `sample` was taken.
    pub fn read(&self, sample: &Sample, member: usize) -> Option<i32> {
        let cell = self.cell(member)?;
        let bytes = [sample[cell]?.bits, sample[cell + self.bytes() - 1]?.bits];
        self.decode(bytes, |amount| amount.read(sample, member))
    }

    /// Where it was then.
    pub fn address_in(&self, sample: &Sample, member: usize) -> Option<u16> {
        Some(sample[self.cell(member)?]?.address)
    }

    fn cell(&self, member: usize) -> Option<usize> {
        self.cells.map(|cells| cells.first + member * cells.step)
    }

    fn decode(&self, bytes: [u8; 2], amount: impl Fn(&Amount) -> Option<i32>) -> Option<i32> {
        let bits = u16::from_le_bytes(bytes) & self.mask.unwrap_or(u16::MAX);
        let mut number =
            (self.number_type().decode(bits) >> self.fraction_bits) * self.multiplier();
        for (terms, sign) in [(&self.plus, 1), (&self.minus, -1)] {
            for term in terms.iter() {
                number = (number + sign * amount(term)?).clamp(-LARGEST, LARGEST);
            }
        }
        Some(number)
    }

    /// Whether `number` passes this value as a test.
    pub fn accepts(&self, number: i32) -> bool {
        passes(number, self.is.as_ref(), self.not.as_ref())
    }

    pub fn holds(&self, sample: &Sample, member: usize) -> bool {
        self.read(sample, member)
            .is_some_and(|number| self.accepts(number))
    }
}

/// The meaning of `is` and `not`. With neither, all but 0 pass.
pub(crate) fn passes(number: i32, is: Option<&Numbers>, not: Option<&Numbers>) -> bool {
    match (is, not) {
        (None, None) => number != 0,
        _ => is.is_none_or(|is| is.contains(number)) && not.is_none_or(|not| !not.contains(number)),
    }
}

impl Forms for Value {
    const EXPECTED: &'static str = "an address, a symbol, or a table with `at`";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        Address::integer(number).map(Self::from)
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Address::text(text).map(Self::from)
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Self::deserialize(table)
    }
}

/// A number that the profile either gives or reads from memory.
#[derive(Clone, Debug)]
pub(crate) enum Amount {
    Constant(i32),
    Read(Box<Value>),
}

impl Amount {
    pub fn constant(&self) -> Option<i32> {
        match *self {
            Self::Constant(number) => Some(number),
            Self::Read(_) => None,
        }
    }

    pub fn peek(&self, machine: &Machine, seat: Seat) -> Option<i32> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Read(value) => value.peek(machine, seat),
        }
    }

    pub fn read(&self, sample: &Sample, member: usize) -> Option<i32> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Read(value) => value.read(sample, member),
        }
    }
}

impl Forms for Amount {
    const EXPECTED: &'static str = "a number from -65535 to 65535, or a value to read";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        match u16::try_from(number.unsigned_abs()) {
            Ok(_) => Ok(Self::Constant(number as i32)),
            Err(_) => Err(E::invalid_value(
                Unexpected::Signed(number),
                &Self::EXPECTED,
            )),
        }
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Value::text(text).map(|value| Self::Read(value.into()))
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Value::table(table).map(|value| Self::Read(value.into()))
    }
}

deserialize_forms!(Value, Amount);

/// Values that must all pass.
pub(crate) type Tests = List<Value>;

impl Tests {
    pub fn pass(&self, sample: &Sample, member: usize) -> bool {
        self.iter().all(|test| test.holds(sample, member))
    }
}
