//! From tokens to a tree, with the precedence of C.

use symbols::Type;

use super::syntax::{ExpressionError, Kind, Node, Result};
use super::tokens::{Token, tokens};

/// How deep brackets and signs may nest.
const MAX_NESTING: usize = 64;
/// How tall a tree may be, which a long chain such as `a + b + c` also adds to.
const MAX_HEIGHT: usize = 256;

/// The loosest first.
const BINARY: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(super) fn parse(text: &str) -> Result<Node> {
    let mut parser = Parser {
        tokens: tokens(text)?,
        at: 0,
        nesting: 0,
    };
    let node = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(node),
        _ => parser.expected("an operator"),
    }
}

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    at: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Node> {
        let condition = self.binary(0)?;
        let column = self.column();
        if !self.take("?") {
            return Ok(condition);
        }
        let if_true = self.nested(Self::expression)?;
        self.require(":")?;
        let if_false = self.nested(Self::expression)?;
        node(column, Kind::Choice([condition, if_true, if_false].into()))
    }

    /// Operators from this level of [`BINARY`] on.
    fn binary(&mut self, loosest: usize) -> Result<Node> {
        let mut left = self.unary()?;
        while let Token::Sign(sign) = self.peek()
            && let Some(level) = BINARY.iter().position(|signs| signs.contains(&sign))
            && level >= loosest
        {
            let column = self.column();
            self.at += 1;
            let right = self.binary(level + 1)?;
            left = node(column, Kind::Binary(sign, left.into(), right.into()))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Node> {
        let column = self.column();
        if let Some(of_type) = self.cast() {
            return node(
                column,
                Kind::Cast(of_type, self.nested(Self::unary)?.into()),
            );
        }
        if let Token::Sign(sign @ ("-" | "+" | "!" | "~" | "*" | "&")) = self.peek() {
            self.at += 1;
            return node(column, Kind::Unary(sign, self.nested(Self::unary)?.into()));
        }
        let mut whole = self.primary()?;
        loop {
            let column = self.column();
            whole = if self.take(".") || self.take("->") {
                node(self.column(), Kind::Member(whole.into(), self.name()?))?
            } else if self.take("[") {
                node(
                    column,
                    Kind::Index(whole.into(), self.enclosed("]")?.into()),
                )?
            } else {
                return Ok(whole);
            };
        }
    }

    fn primary(&mut self) -> Result<Node> {
        let (column, token) = self.tokens[self.at];
        self.at += 1;
        let kind = match token {
            Token::Number(number) => Kind::Number(number),
            Token::Text(text) => Kind::Text(text.to_owned()),
            Token::Name(name) if self.take("::") => Kind::Scoped(name.to_owned(), self.name()?),
            Token::Name(name) if self.take("(") => Kind::Call(name.to_owned(), self.arguments()?),
            Token::Name(name) => Kind::Name(name.to_owned()),
            Token::Sign("@") => Kind::BuiltIn(self.name()?),
            Token::Sign("(") => return self.enclosed(")"),
            Token::Sign("[") => Kind::Byte(self.enclosed("]")?.into()),
            _ => {
                self.at -= 1;
                return self.expected("a number, a name or `(`");
            }
        };
        node(column, kind)
    }

    fn arguments(&mut self) -> Result<Vec<Node>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return self.expected("`,` or `)`");
            }
            arguments.push(self.nested(Self::expression)?);
        }
        Ok(arguments)
    }

    /// Takes something like `(int8_t)` or `(unsigned char *)`, if that comes next.
    fn cast(&mut self) -> Option<Type> {
        let mut rest = self.tokens[self.at..]
            .iter()
            .map(|&(_, token)| token)
            .peekable();
        rest.next_if_eq(&Token::Sign("("))?;
        let mut words = Vec::new();
        while let Some(Token::Name(word)) = rest.next_if(|it| matches!(it, Token::Name(_))) {
            words.push(word);
        }
        let mut of_type = named_type(&words)?;
        let mut length = words.len() + 2;
        while length < MAX_NESTING && rest.next_if_eq(&Token::Sign("*")).is_some() {
            (of_type, length) = (of_type.pointer(), length + 1);
        }
        rest.next_if_eq(&Token::Sign(")"))?;
        self.at += length;
        Some(of_type)
    }

    fn enclosed(&mut self, closer: &'static str) -> Result<Node> {
        let inside = self.nested(Self::expression)?;
        self.require(closer)?;
        Ok(inside)
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        if self.nesting == MAX_NESTING {
            let message = format!("this nests more than {MAX_NESTING} deep");
            return Err(ExpressionError::new(self.column(), message));
        }
        self.nesting += 1;
        let node = parse(self);
        self.nesting -= 1;
        node
    }

    fn name(&mut self) -> Result<String> {
        let Token::Name(name) = self.peek() else {
            return self.expected("a name");
        };
        self.at += 1;
        Ok(name.to_owned())
    }

    fn require(&mut self, sign: &'static str) -> Result<()> {
        match self.take(sign) {
            true => Ok(()),
            false => self.expected(&format!("`{sign}`")),
        }
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek() == Token::Sign(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.at].1
    }

    fn column(&self) -> usize {
        self.tokens[self.at].0
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        Err(ExpressionError::new(
            self.column(),
            format!("expected {what}"),
        ))
    }
}

fn node(column: usize, kind: Kind) -> Result<Node> {
    let height = 1 + kind
        .children()
        .iter()
        .map(|it| it.height)
        .max()
        .unwrap_or(0);
    let node = Node {
        column,
        height,
        kind,
    };
    match height <= MAX_HEIGHT {
        true => Ok(node),
        false => node.error(format!("this nests more than {MAX_HEIGHT} operations")),
    }
}

/// The sizes are SDCC's.
fn named_type(words: &[&str]) -> Option<Type> {
    let (sign, name) = match words {
        ["unsigned", name @ ..] => (Some(false), name),
        ["signed", name @ ..] => (Some(true), name),
        name => (None, name),
    };
    let (size, is_signed) = match name {
        ["float"] => return Some(Type::Float),
        ["char" | "uint8_t" | "UINT8"] => (1, false),
        ["int8_t" | "INT8"] => (1, true),
        ["uint16_t" | "UINT16"] => (2, false),
        ["int" | "short" | "int16_t" | "INT16"] => (2, true),
        [] if sign.is_some() => (2, true),
        ["uint32_t" | "UINT32"] => (4, false),
        ["long" | "int32_t" | "INT32"] => (4, true),
        _ => return None,
    };
    Some(Type::integer(size, sign.unwrap_or(is_signed)))
}
