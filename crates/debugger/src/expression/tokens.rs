//! From text to tokens.

use super::syntax::{ExpressionError, Result};
use crate::value::Number;

/// Each comes before any that it starts with.
const SIGNS: [&str; 31] = [
    "::", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", "!", "<", ">", "(", ")", "[", "]", ".", ",", "?", ":", "@",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(Number),
    Name(&'a str),
    Text(&'a str),
    Sign(&'static str),
    End,
}

/// Each token with its column, and last of all [`Token::End`].
pub(super) fn tokens(mut text: &str) -> Result<Vec<(usize, Token<'_>)>> {
    let (mut tokens, mut column) = (Vec::new(), 1);
    loop {
        let rest = text.trim_start();
        column += text[..text.len() - rest.len()].chars().count();
        let (token, length) = first(rest).map_err(|why| ExpressionError::new(column, why))?;
        tokens.push((column, token));
        if token == Token::End {
            return Ok(tokens);
        }
        column += rest[..length].chars().count();
        text = &rest[length..];
    }
}

/// The token that `text` starts with, and its length in bytes.
fn first(text: &str) -> std::result::Result<(Token<'_>, usize), String> {
    let Some(start) = text.chars().next() else {
        return Ok((Token::End, 0));
    };
    let run = |is_part: fn(char) -> bool| {
        let rest = text[start.len_utf8()..].trim_start_matches(is_part);
        &text[..text.len() - rest.len()]
    };
    match start {
        '0'..='9' | '$' => {
            let word = run(|it| it.is_alphanumeric() || it == '_' || it == '.');
            Ok((Token::Number(number(word)?), word.len()))
        }
        _ if start.is_alphabetic() || start == '_' => {
            let word = run(|it| it.is_alphanumeric() || it == '_');
            Ok((Token::Name(word), word.len()))
        }
        '"' | '\'' => {
            let (inside, _) = (text[1..].split_once(start)).ok_or("this quote is never closed")?;
            let token = match (start, inside.as_bytes()) {
                ('\'', &[byte]) => Token::Number(Number::Integer(byte.into())),
                _ => Token::Text(inside),
            };
            Ok((token, inside.len() + 2))
        }
        _ => match SIGNS.iter().find(|sign| text.starts_with(**sign)) {
            Some(sign) => Ok((Token::Sign(sign), sign.len())),
            None if start == '=' => Err("`=` assigns; to compare, write `==`".to_owned()),
            None => Err(format!("`{}` has no meaning here", start.escape_debug())),
        },
    }
}

fn number(word: &str) -> std::result::Result<Number, String> {
    let lower = word.to_ascii_lowercase();
    let digits = lower.trim_end_matches(['u', 'l']);
    let prefixed = [("$", 16), ("0x", 16), ("0b", 2), ("", 10)];
    let integer = prefixed
        .iter()
        .find_map(|&(prefix, radix)| i64::from_str_radix(digits.strip_prefix(prefix)?, radix).ok());
    let float = || {
        lower
            .trim_end_matches('f')
            .parse()
            .ok()
            .filter(|_| word.contains('.'))
    };
    let number = integer
        .map(Number::Integer)
        .or_else(|| float().map(Number::Float));
    number.ok_or_else(|| match word.bytes().all(|byte| byte.is_ascii_digit()) {
        true => "this number is too large".to_owned(),
        false => format!("`{word}` is no number; hex needs `0x` or `$`"),
    })
}
