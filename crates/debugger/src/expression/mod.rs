//! The one language of conditions, watches and checks. It reads as C does.

mod evaluate;
mod names;
mod operators;
mod parser;
mod picture;
mod syntax;
mod tokens;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use self::evaluate::Evaluator;
pub use self::names::NO_CDB;
pub(crate) use self::names::suggest;
pub use self::syntax::ExpressionError;
use self::syntax::{Kind, Node};
use crate::{Context, Value};

/// An expression whose syntax is right. Its names are looked up each time that it is evaluated.
#[derive(Clone, Debug)]
pub struct Expression {
    text: Arc<str>,
    tree: Arc<Node>,
}

impl Expression {
    /// The most characters that one may have.
    pub const MAX_LENGTH: usize = 4096;

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it asks about the hits or touches of something by name.
    pub fn names_a_contact(&self) -> bool {
        fn asks(node: &Node) -> bool {
            matches!(&node.kind, Kind::Call(function, names) if function != "bank" && !names.is_empty())
                || node.kind.children().into_iter().any(asks)
        }
        asks(&self.tree)
    }

    /// An error is a mistake in the expression. What only cannot be known at this moment is an
    /// [unavailable](Value::why_unavailable) value.
    pub fn evaluate(&self, context: &Context) -> Result<Value, ExpressionError> {
        evaluator(context).value(&self.tree)
    }

    /// Evaluates it as a condition: true, false, or the reason why that cannot be known now.
    pub fn test(&self, context: &Context) -> Result<Result<bool, String>, ExpressionError> {
        let value = evaluator(context).scalar(&self.tree)?;
        let reason = || {
            value
                .why_unavailable()
                .unwrap_or("its type is not known")
                .to_owned()
        };
        Ok(value.truth(context.machine).ok_or_else(reason))
    }
}

fn evaluator<'a>(context: &'a Context) -> Evaluator<'a> {
    Evaluator {
        context,
        labels_are_addresses: false,
    }
}

impl FromStr for Expression {
    type Err = ExpressionError;

    fn from_str(text: &str) -> Result<Self, ExpressionError> {
        if text.chars().nth(Self::MAX_LENGTH).is_some() {
            let message = format!("an expression may have {} characters", Self::MAX_LENGTH);
            return Err(ExpressionError::new(Self::MAX_LENGTH + 1, message));
        }
        Ok(Self {
            tree: parser::parse(text)?.into(),
            text: text.into(),
        })
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Expression {}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
