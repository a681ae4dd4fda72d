//! The tree of an expression, and what can be wrong with one.

use symbols::Type;

use crate::value::Number;

/// Why an expression means nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}, at column {column}")]
#[non_exhaustive]
pub struct ExpressionError {
    /// Counted in characters from 1.
    pub column: usize,
    /// What is wrong there.
    pub message: String,
}

impl ExpressionError {
    pub(crate) fn new(column: usize, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { column, message }
    }

    /// The message, then `text` with a mark under the column, on three lines.
    pub fn point_at(&self, text: &str) -> String {
        const REACH: usize = 60;
        let skipped = self.column.saturating_sub(REACH);
        let shown = text.chars().skip(skipped).take(2 * REACH);
        let shown: String = shown
            .map(|it| if it.is_control() { ' ' } else { it })
            .collect();
        format!("{self}\n  {shown}\n  {:>1$}", "^", self.column - skipped)
    }
}

pub(super) type Result<T> = std::result::Result<T, ExpressionError>;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub column: usize,
    /// How many nodes lie on the longest way down, this one included.
    pub height: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Number(Number),
    /// `"left goal"`.
    Text(String),
    Name(String),
    /// `@frame`: the built-in meaning, even if the program has a variable of that name.
    BuiltIn(String),
    /// `game::ball_x`: a variable of a function or a module.
    Scoped(String, String),
    /// `[0xC000]`.
    Byte(Box<Node>),
    Member(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    Call(String, Vec<Node>),
    Cast(Type, Box<Node>),
    Unary(&'static str, Box<Node>),
    Binary(&'static str, Box<Node>, Box<Node>),
    /// `a ? b : c`.
    Choice(Box<[Node; 3]>),
}

impl Kind {
    pub fn children(&self) -> Vec<&Node> {
        match self {
            Self::Byte(only)
            | Self::Member(only, _)
            | Self::Cast(_, only)
            | Self::Unary(_, only) => vec![only],
            Self::Index(one, other) | Self::Binary(_, one, other) => vec![one, other],
            Self::Call(_, nodes) => nodes.iter().collect(),
            Self::Choice(nodes) => nodes.iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Node {
    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(ExpressionError::new(self.column, message))
    }
}
