//! The small types that a profile may write in more than one way.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, RangeInclusive};

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    self, DeserializeOwned, Error, IntoDeserializer, MapAccess, SeqAccess, Unexpected,
};
use serde::{Deserialize, Deserializer};

use crate::{Label, Point};

/// The TOML types that a value may have. Serde's untagged enums would do this too, but they lose
/// the line and the cause of an error.
pub(crate) trait Forms: Sized {
    const EXPECTED: &'static str;

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        Err(E::invalid_type(Unexpected::Signed(number), &Self::EXPECTED))
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Err(E::invalid_type(Unexpected::Str(text), &Self::EXPECTED))
    }

    fn list<'de, D: Deserializer<'de>>(_list: D) -> Result<Self, D::Error> {
        Err(Error::invalid_type(Unexpected::Seq, &Self::EXPECTED))
    }

    fn table<'de, D: Deserializer<'de>>(_table: D) -> Result<Self, D::Error> {
        Err(Error::invalid_type(Unexpected::Map, &Self::EXPECTED))
    }

    fn in_any_form<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormsVisitor(PhantomData))
    }
}

struct FormsVisitor<T>(PhantomData<T>);

impl<'de, T: Forms> de::Visitor<'de> for FormsVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        T::integer(number)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::text(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::list(SeqAccessDeserializer::new(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
        T::table(MapAccessDeserializer::new(table))
    }
}

/// Implements `Deserialize` through [`Forms`].
macro_rules! deserialize_forms {
    ($($name:ty),+) => {$(
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                Self::in_any_form(source)
            }
        }
    )+};
}
pub(crate) use deserialize_forms;

deserialize_forms!(Name, Run);

/// A list, whose brackets may be left out around a single item.
#[derive(Clone, Debug)]
pub(crate) struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: DeserializeOwned> Forms for List<T> {
    const EXPECTED: &'static str = "a list, or one of its items";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        Self::table(number.into_deserializer())
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Self::table(text.into_deserializer())
    }

    fn list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        Vec::deserialize(list).map(Self)
    }

    fn table<'de, D: Deserializer<'de>>(only: D) -> Result<Self, D::Error> {
        T::deserialize(only).map(|only| Self(vec![only]))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::in_any_form(source)
    }
}

/// Exactly two numbers. Serde's own arrays let a third pass unnoticed.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<i16>")]
pub(crate) struct Two(pub i32, pub i32);

impl TryFrom<Vec<i16>> for Two {
    type Error = String;

    fn try_from(numbers: Vec<i16>) -> Result<Self, String> {
        match numbers[..] {
            [first, second] => Ok(Self(first.into(), second.into())),
            _ => Err(format!("expected two numbers, found {}", numbers.len())),
        }
    }
}

impl From<Two> for Point {
    fn from(Two(x, y): Two) -> Self {
        Self::new(x, y)
    }
}

/// Two numbers in rising order, with everything between them.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Two")]
pub(crate) struct Interval {
    pub first: i32,
    pub last: i32,
}

impl TryFrom<Two> for Interval {
    type Error = String;

    fn try_from(Two(first, last): Two) -> Result<Self, String> {
        if first > last {
            return Err(format!("the start, {first}, is after the end, {last}"));
        }
        Ok(Self { first, last })
    }
}

/// A name that can go into JSON and onto the screen as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Name(pub Label);

impl Name {
    /// Leaves room in a label for the index of an array's member.
    pub const MAX_BYTES: usize = 32;

    pub fn allows(c: char) -> bool {
        !(c.is_control() || c == '"' || c == '\\')
    }
}

impl Forms for Name {
    const EXPECTED: &'static str = "a name of 1 to 32 bytes, with no quotes or backslashes";

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        let fits = (1..=Self::MAX_BYTES).contains(&text.len()) && text.chars().all(Self::allows);
        let label = Label::from(text).ok().filter(|_| fits);
        label
            .map(Self)
            .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}

/// Reads decimal, or hex after `0x` or `$`.
pub(crate) fn number(text: &str) -> Option<i32> {
    let text = text.trim();
    match ["0x", "0X", "$"]
        .iter()
        .find_map(|mark| text.strip_prefix(mark))
    {
        Some(digits) => i32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// One number, or all from one to another.
#[derive(Clone, Debug)]
pub(crate) struct Run(RangeInclusive<i32>);

impl Forms for Run {
    const EXPECTED: &'static str = r#"a number, or a rising range such as "0-3""#;

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        i32::deserialize(number.into_deserializer()).map(|number| Self(number..=number))
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        // A dash at the very start is a minus sign.
        let dash = text.match_indices('-').map(|(at, _)| at).find(|&at| at > 0);
        let (first, last) = dash.map_or((text, text), |at| (&text[..at], &text[at + 1..]));
        match (number(first), number(last)) {
            (Some(first), Some(last)) if first <= last => Ok(Self(first..=last)),
            _ => Err(E::invalid_value(Unexpected::Str(text), &Self::EXPECTED)),
        }
    }
}

/// Numbers in the order written.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "List<Run>")]
pub(crate) struct Numbers(Vec<Run>);

impl TryFrom<List<Run>> for Numbers {
    type Error = String;

    fn try_from(List(runs): List<Run>) -> Result<Self, String> {
        const MOST_RUNS: usize = 256;
        if !(1..=MOST_RUNS).contains(&runs.len()) {
            return Err(format!(
                "expected 1 to {MOST_RUNS} items, found {}",
                runs.len()
            ));
        }
        Ok(Self(runs))
    }
}

impl Numbers {
    pub fn contains(&self, number: impl Into<i32>) -> bool {
        let number = number.into();
        self.0.iter().any(|run| run.0.contains(&number))
    }

    /// Whether all of them are from 0 up to but not including `end`.
    pub fn are_below(&self, end: usize) -> bool {
        self.0
            .iter()
            .all(|run| *run.0.start() >= 0 && (*run.0.end() as usize) < end)
    }

    pub fn iter(&self) -> impl Iterator<Item = i32> {
        self.0.iter().flat_map(|run| run.0.clone())
    }
}
