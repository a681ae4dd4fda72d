//! A `[[probe]]` table: a collision routine, and where its arguments and result are.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use bus::Registers;
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};

use super::address::Address;
use super::notation::{Forms, List, Name, Numbers, Two, deserialize_forms, number};
use super::schema::Selection;
use super::value::{Tests, Type, Value};

pub(crate) const MAX_ARGUMENTS: usize = 16;
/// How far above SP an argument may start.
const MAX_STACK_OFFSET: u8 = 32;
/// The bytes of the stack that hold every possible argument.
pub(crate) const STACK_BYTES: usize = (MAX_STACK_OFFSET + BANKED_BYTES) as usize + 2;
/// A banked call leaves the caller's bank and one more return address under the usual one.
pub(crate) const BANKED_BYTES: u8 = 4;
/// What a call leaves on top of the stack.
pub(crate) const RETURN_ADDRESS_BYTES: u8 = 2;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct ProbeTable {
    pub routine: Address,
    pub convention: Option<Convention>,
    #[serde(default)]
    pub arguments: List<Argument>,
    pub result: Option<Outcome>,
    pub returns: Option<Type>,
    pub banked: Option<bool>,
    #[serde(default)]
    pub only: List<Filter>,
    #[serde(default)]
    pub ignore: List<Filter>,
    #[serde(default)]
    pub when: Tests,
    pub a: Party,
    pub b: Party,
    /// How much of the stack can hold its arguments. `check` fills it in.
    #[serde(skip)]
    pub stack_bytes: usize,
}

/// Arguments by name, with the numbers that each must be among.
pub(crate) type Filter = BTreeMap<String, Numbers>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Convention {
    Sdcccall0,
    Sdcccall1,
    /// Whichever of the two the call turns out to use.
    Sdcc,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(crate) struct Argument {
    pub name: Name,
    #[serde(default, rename = "type")]
    pub number_type: Type,
    #[serde(rename = "in")]
    pub place: Option<Storage>,
}

/// Where a number is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    A,
    B,
    C,
    D,
    E,
    H,
    L,
    Bc,
    De,
    Hl,
    /// This many bytes above SP.
    Stack(u8),
}

/// Where a routine leaves its verdict.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Register(Storage),
    Flag { mask: u8, set: bool },
    Memory(Box<Value>),
}

/// The entities that one side of a test may be, and the arguments that tell which it is.
#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(crate) struct Party {
    pub entity: Selection,
    pub pointer: Option<Name>,
    pub index: Option<Name>,
    pub x: Option<Name>,
    pub y: Option<Name>,
    #[serde(default)]
    pub offset: Two,
}

deserialize_forms!(Argument, Storage, Outcome, Party);

impl ProbeTable {
    /// Where each argument is, if the first are in registers or not, and the stack has the rest
    /// from SP plus `offset`.
    pub fn places(&self, uses_registers: bool, mut offset: u8) -> ArrayVec<Storage, MAX_ARGUMENTS> {
        let mut places = ArrayVec::new();
        for argument in self.arguments.iter() {
            let bytes = argument.number_type.bytes();
            let place = match (&places[..], bytes) {
                ([] | [Storage::De], 1) if uses_registers => Storage::A,
                ([] | [Storage::A], 2) if uses_registers => Storage::De,
                ([Storage::A], 1) if uses_registers => Storage::E,
                ([Storage::De], 2) if uses_registers => Storage::Bc,
                _ => {
                    offset += bytes;
                    Storage::Stack(offset - bytes)
                }
            };
            places.push(place);
        }
        for (place, argument) in places.iter_mut().zip(self.arguments.iter()) {
            *place = argument.place.unwrap_or(*place);
        }
        places
    }

    /// The most that any call of it has on the stack, return addresses included.
    pub fn most_stack_bytes(&self) -> usize {
        let start = RETURN_ADDRESS_BYTES + BANKED_BYTES;
        let end = |place| match place {
            Storage::Stack(offset) => offset + 2,
            _ => 0,
        };
        self.places(false, start)
            .into_iter()
            .map(end)
            .fold(start, u8::max)
            .into()
    }

    pub fn argument_index(&self, name: &str) -> Option<usize> {
        self.arguments
            .iter()
            .position(|argument| argument.name.0.as_str() == name)
    }
}

impl Storage {
    pub fn is_pair(self) -> bool {
        matches!(self, Self::Bc | Self::De | Self::Hl)
    }

    pub fn is_byte(self) -> bool {
        !self.is_pair() && !matches!(self, Self::Stack(_))
    }

    /// Its bits. On the stack that is two bytes, of which the type may use one.
    pub fn read(self, registers: Registers, stack: impl Fn(usize) -> u8) -> u16 {
        match self {
            Self::A => registers.a.into(),
            Self::B => registers.b.into(),
            Self::C => registers.c.into(),
            Self::D => registers.d.into(),
            Self::E => registers.e.into(),
            Self::H => registers.h.into(),
            Self::L => registers.l.into(),
            Self::Bc => registers.bc(),
            Self::De => registers.de(),
            Self::Hl => registers.hl(),
            Self::Stack(at) => u16::from_le_bytes([stack(at.into()), stack(usize::from(at) + 1)]),
        }
    }

    fn register(name: &str) -> Option<Self> {
        Some(match name {
            "a" => Self::A,
            "b" => Self::B,
            "c" => Self::C,
            "d" => Self::D,
            "e" => Self::E,
            "h" => Self::H,
            "l" => Self::L,
            "bc" => Self::Bc,
            "de" => Self::De,
            "hl" => Self::Hl,
            _ => return None,
        })
    }
}

impl Forms for Storage {
    const EXPECTED: &'static str = r#"a register, a pair, or "sp+2" to "sp+32""#;

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        let name = text.to_ascii_lowercase().replace(' ', "");
        let on_stack = || {
            let offset = u8::try_from(number(name.strip_prefix("sp+")?)?).ok()?;
            (offset <= MAX_STACK_OFFSET).then_some(Self::Stack(offset))
        };
        let place = Self::register(&name).or_else(on_stack);
        place.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}

impl Forms for Outcome {
    const EXPECTED: &'static str =
        r#"a register, "carry", "no-carry", "zero", "not-zero", or a table with `at`"#;

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        const ZERO: u8 = 0x80;
        const CARRY: u8 = 0x10;
        let flag = |mask, set| Ok(Self::Flag { mask, set });
        match text.to_ascii_lowercase().as_str() {
            "carry" => flag(CARRY, true),
            "no-carry" => flag(CARRY, false),
            "zero" => flag(ZERO, true),
            "not-zero" => flag(ZERO, false),
            name => Storage::register(name)
                .map(Self::Register)
                .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED)),
        }
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Value::table(table).map(|test| Self::Memory(test.into()))
    }
}

impl Forms for Argument {
    const EXPECTED: &'static str = "a name, or a table with `name`";

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Name::text(text).map(|name| Self {
            name,
            number_type: Type::U8,
            place: None,
        })
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Self::deserialize(table)
    }
}

impl Party {
    fn any_of(names: List<Name>) -> Self {
        let entity = Selection {
            names,
            kinds: Vec::new(),
        };
        Self {
            entity,
            pointer: None,
            index: None,
            x: None,
            y: None,
            offset: Two::default(),
        }
    }
}

impl Forms for Party {
    const EXPECTED: &'static str = "a name, a list of names, or a table with `entity`";

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        List::text(text).map(Self::any_of)
    }

    fn list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        List::list(list).map(Self::any_of)
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Self::deserialize(table)
    }
}
