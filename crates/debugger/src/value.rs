//! The value of a variable or an expression.

use std::sync::Arc;

use bus::Machine;
use symbols::{Place, Program, Span, Type};

/// How long the text of an array or a struct may grow before the rest is left out.
const BRIEF_LENGTH: usize = 72;
const MAX_STRING_LENGTH: u16 = 40;

/// An expression for one of the [children](Value::children) of the value of `parent`.
pub fn child_path(parent: &str, child: &str) -> String {
    let is_plain = parent
        .chars()
        .all(|it| it.is_alphanumeric() || "_.[]:".contains(it));
    match is_plain {
        true => format!("{parent}{child}"),
        false => format!("({parent}){child}"),
    }
}

/// A value with its C type. One that is in memory is read when it is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub(crate) of_type: Type,
    pub(crate) datum: Datum,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Memory(Place),
    Number(Number),
    /// A pointer that knows its bank.
    Address(Place),
    /// With the reason.
    Unavailable(Arc<str>),
}

/// What arithmetic is done in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer or an address.
    Integer(i64),
    /// A `float`.
    Float(f64),
}

impl Number {
    pub(crate) fn as_integer(self) -> i64 {
        match self {
            Self::Integer(integer) => integer,
            Self::Float(float) => float as i64,
        }
    }

    pub(crate) fn as_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// What these bits mean as a value of a type, or None if that has no single number.
    pub(crate) fn decode(bits: u64, of_type: &Type) -> Option<Self> {
        let (offset, width, is_signed) = match *of_type {
            Type::Integer { size, is_signed } => (0, u32::from(size.clamp(1, 8)) * 8, is_signed),
            Type::Bits {
                offset,
                width,
                is_signed,
            } => (offset.into(), width.into(), is_signed),
            Type::Pointer(_) => (0, 16, false),
            Type::Float => return Some(Self::Float(f32::from_bits(bits as u32).into())),
            _ => return None,
        };
        let unused = u64::BITS - width;
        let at_top = bits >> offset << unused;
        Some(Self::Integer(match is_signed {
            true => at_top.cast_signed() >> unused,
            false => (at_top >> unused).cast_signed(),
        }))
    }
}

impl Value {
    /// The type of a number that was typed or worked out.
    pub(crate) const WIDE: Type = Type::integer(8, true);

    /// The value of a type that lies at `place`.
    pub fn at(place: Place, of_type: Type) -> Self {
        let datum = Datum::Memory(place);
        Self { of_type, datum }
    }

    pub(crate) fn integer(integer: impl Into<i64>) -> Self {
        Self::of(Number::Integer(integer.into()))
    }

    pub(crate) fn of(number: Number) -> Self {
        let of_type = match number {
            Number::Integer(_) => Self::WIDE,
            Number::Float(_) => Type::Float,
        };
        let datum = Datum::Number(number);
        Self { of_type, datum }
    }

    pub(crate) fn address(place: Place, target: Type) -> Self {
        let (of_type, datum) = (target.pointer(), Datum::Address(place));
        Self { of_type, datum }
    }

    pub(crate) fn unavailable(of_type: Type, reason: impl Into<Arc<str>>) -> Self {
        let datum = Datum::Unavailable(reason.into());
        Self { of_type, datum }
    }

    /// Its C type.
    pub fn of_type(&self) -> &Type {
        &self.of_type
    }

    /// Why it cannot be known here, if it cannot.
    pub fn why_unavailable(&self) -> Option<&str> {
        match &self.datum {
            Datum::Unavailable(reason) => Some(reason),
            _ => None,
        }
    }

    /// The memory that it takes, if it is in memory.
    pub fn span(&self) -> Option<Span> {
        let Datum::Memory(first) = self.datum else {
            return None;
        };
        let last = first
            .address
            .saturating_add(self.of_type.size().saturating_sub(1));
        Some(Span { first, last })
    }

    /// None for an array, a struct, or what is unavailable.
    pub fn number(&self, machine: &Machine) -> Option<Number> {
        match self.datum {
            Datum::Memory(place) => {
                Number::decode(u64::from_le_bytes(place.peek_bytes(machine)), &self.of_type)
            }
            Datum::Number(number) => Some(number),
            Datum::Address(place) => Some(Number::Integer(place.address.into())),
            Datum::Unavailable(_) => None,
        }
    }

    /// Whether it counts as true. None if it is no number.
    pub fn truth(&self, machine: &Machine) -> Option<bool> {
        Some(self.number(machine)?.as_float() != 0.0)
    }

    /// The part of an aggregate that starts `offset` bytes in.
    pub(crate) fn part(&self, offset: u16, of_type: Type) -> Self {
        let datum = match &self.datum {
            Datum::Memory(place) => Datum::Memory(place.offset(offset.cast_signed())),
            Datum::Unavailable(reason) => Datum::Unavailable(reason.clone()),
            _ => Datum::Unavailable("it is not in memory".into()),
        };
        Self { of_type, datum }
    }

    /// What lies `index` elements on from where this points, taken to be of `of_type`.
    pub(crate) fn target(&self, index: i64, of_type: Type, machine: &Machine) -> Self {
        let start = match (&self.datum, self.number(machine)) {
            (&Datum::Address(place), _) | (&Datum::Memory(place), None) => place,
            (_, Some(number)) => Place::from(number.as_integer() as u16),
            _ => return self.part(0, of_type),
        };
        let step = index.wrapping_mul(of_type.size().into());
        Self::at(start.offset(step as i16), of_type)
    }

    /// The elements of an array, the members of a struct, or what a pointer points at, with names
    /// that make an expression when put after this value's own.
    pub fn children<'a>(
        &'a self,
        program: Option<&'a Program>,
        machine: &'a Machine,
    ) -> Box<dyn Iterator<Item = (String, Self)> + 'a> {
        match &self.of_type {
            _ if self.why_unavailable().is_some() => Box::new(std::iter::empty()),
            Type::Array(element, count) => Box::new((0..*count).map(|index| {
                let offset = index.wrapping_mul(element.size());
                (
                    format!("[{index}]"),
                    self.part(offset, Type::clone(element)),
                )
            })),
            &Type::Record { index, .. } => {
                let record = program.and_then(|program| program.record(index));
                let members = record.into_iter().flat_map(|record| &record.members);
                Box::new(members.map(|member| {
                    let value = self.part(member.offset, member.of_type.clone());
                    (format!(".{}", member.name), value)
                }))
            }
            Type::Pointer(target) if target.size() > 0 && self.truth(machine) == Some(true) => {
                let target = self.target(0, Type::clone(target), machine);
                Box::new(std::iter::once(("[0]".to_owned(), target)))
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// On one line, with the end of a long array or struct left out.
    pub fn text(&self, program: Option<&Program>, machine: &Machine) -> String {
        let mut text = String::new();
        self.write(&mut text, program, machine);
        text
    }

    fn write(&self, text: &mut String, program: Option<&Program>, machine: &Machine) {
        let end = match (self.number(machine), &self.of_type, &self.datum) {
            (_, _, Datum::Unavailable(_)) => "unavailable".to_owned(),
            (Some(Number::Integer(address)), Type::Pointer(_), _) => {
                format!("${address:04X}{}", self.string(machine).unwrap_or_default())
            }
            (Some(Number::Integer(integer)), ..) => integer.to_string(),
            (Some(Number::Float(float)), ..) => (float as f32).to_string(),
            (None, of_type, _) if of_type.is_aggregate() => {
                text.push('{');
                for (index, (name, child)) in self.children(program, machine).enumerate() {
                    text.push_str(if index == 0 { "" } else { ", " });
                    if text.len() > BRIEF_LENGTH {
                        text.push_str("...");
                        break;
                    }
                    if let Some(member) = name.strip_prefix('.') {
                        *text += &format!("{member} = ");
                    }
                    child.write(text, program, machine);
                }
                "}".to_owned()
            }
            (None, of_type, _) => of_type.to_string(),
        };
        *text += &end;
    }

    /// What a pointer to bytes points at, if that reads as text.
    fn string(&self, machine: &Machine) -> Option<String> {
        let start = self.target(0, Type::BYTE, machine).span()?.first;
        let bytes =
            (0..MAX_STRING_LENGTH).map(|step| start.offset(step.cast_signed()).peek(machine));
        let text: String = bytes
            .take_while(|&byte| byte != 0)
            .map(char::from)
            .collect();
        let is_of_bytes = matches!(&self.of_type, Type::Pointer(target) if target.size() == 1);
        let is_text = text.len() > 2 && text.chars().all(|it| it == ' ' || it.is_ascii_graphic());
        (is_of_bytes && is_text).then(|| format!(" {text:?}"))
    }
}
