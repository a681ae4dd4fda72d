//! C types.

use std::fmt;
use std::sync::Arc;

/// The type of a variable, a member or an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// `void`, or a type that the build does not describe.
    Void,
    /// Any integer, `enum` or `bool`.
    Integer {
        /// In bytes, from 1 to 8.
        size: u8,
        /// Whether it is signed.
        is_signed: bool,
    },
    /// A bit-field.
    Bits {
        /// Its lowest bit in its first byte.
        offset: u8,
        /// How many bits it has.
        width: u8,
        /// Whether it is signed.
        is_signed: bool,
    },
    /// `float`.
    Float,
    /// The address of a value of this type.
    Pointer(Arc<Type>),
    /// So many values of this type. The count is 0 where it is not known.
    Array(Arc<Type>, u16),
    /// A `struct` or `union`.
    Record {
        /// For [`Program::record`](crate::Program::record).
        index: usize,
        /// Its tag, which is empty if it has none.
        tag: Arc<str>,
        /// In bytes.
        size: u16,
    },
    /// A function.
    Function,
}

impl Type {
    /// `uint8_t`.
    pub const BYTE: Self = Self::integer(1, false);

    /// An integer of `size` bytes.
    pub const fn integer(size: u8, is_signed: bool) -> Self {
        Self::Integer { size, is_signed }
    }

    /// A pointer to this.
    #[must_use]
    pub fn pointer(self) -> Self {
        Self::Pointer(self.into())
    }

    /// How many bytes a value takes.
    pub fn size(&self) -> u16 {
        match self {
            Self::Void | Self::Function => 0,
            Self::Integer { size, .. } => (*size).into(),
            Self::Bits { offset, width, .. } => {
                (u16::from(*offset) + u16::from(*width)).div_ceil(8)
            }
            Self::Float => 4,
            Self::Pointer(_) => 2,
            Self::Array(element, count) => element.size().saturating_mul(*count),
            Self::Record { size, .. } => *size,
        }
    }

    /// Whether it is an array, a `struct` or a `union`.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Record { .. })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |is_signed: &bool| if *is_signed { "" } else { "u" };
        match self {
            Self::Void => write!(f, "void"),
            Self::Integer { size, is_signed } => {
                write!(f, "{}int{}_t", sign(is_signed), u16::from(*size) * 8)
            }
            Self::Bits {
                width, is_signed, ..
            } => write!(f, "{}int:{width}", sign(is_signed)),
            Self::Float => write!(f, "float"),
            Self::Pointer(target) => write!(f, "{target} *"),
            Self::Array(..) => {
                let (mut element, mut counts) = (self, String::new());
                while let Self::Array(inner, count) = element {
                    counts += &format!("[{count}]");
                    element = inner;
                }
                write!(f, "{element}{counts}")
            }
            Self::Record { tag, .. } => write!(f, "{}", format!("struct {tag}").trim_end()),
            Self::Function => write!(f, "function"),
        }
    }
}

/// The members of a `struct` or `union`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// In the order of their declaration.
    pub members: Vec<Member>,
}

/// One member of a [`Record`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// In bytes from the start.
    pub offset: u16,
    /// Its type.
    pub of_type: Type,
}
