//! `--peek`: memory for the report.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use debugger::{Context, Expression, Trap, Trigger};
use symbols::{Place, hex};

use super::checks::mistake;
use crate::commands::Failure;

/// Memory to report: `ADDR:LEN`, `NAME:LEN`, or a name alone for the whole variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peek {
    start: String,
    length: Option<u32>,
}

impl FromStr for Peek {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let split = text
            .rsplit_once(':')
            .filter(|(start, _)| !start.ends_with(':'));
        let (start, length) = split.map_or((text, None), |(start, length)| (start, Some(length)));
        let length = length.map(|it| it.parse().ok().filter(|&length: &u32| length > 0));
        let length = length
            .map(|it| it.ok_or("the length must be a decimal number from 1"))
            .transpose()?;
        let is_number = start.bytes().all(|it| it.is_ascii_digit() || it == b'$');
        match (hex(start), length) {
            (None, _) if is_number => Err("the address must be hex, 0000 to FFFF, or a symbol"),
            (Some(first), Some(length)) if last(first, length).is_none() => Err(PAST_THE_END),
            _ => Ok(Self {
                start: start.to_owned(),
                length,
            }),
        }
    }
}

const PAST_THE_END: &str = "that runs past FFFF";

fn last(first: u16, length: u32) -> Option<u16> {
    first.checked_add(u16::try_from(length - 1).ok()?)
}

impl Peek {
    /// Refuses a name that means nothing. A local may only come into memory later.
    pub fn check(&self, context: &Context) -> Result<()> {
        let value = self
            .start
            .parse()
            .and_then(|it: Expression| it.evaluate(context));
        match value.is_ok_and(|it| it.why_unavailable().is_some()) {
            true => Ok(()),
            false => self.read(context).map(drop),
        }
    }

    /// Its key in the report, and its bytes. An address is keyed in four hex digits, and a name as it is.
    pub fn read(&self, context: &Context) -> Result<(String, Vec<u8>)> {
        let usage = |why| {
            anyhow!(Failure::Usage(format!(
                "--peek {}: {why}",
                self.start.escape_debug()
            )))
        };
        let is_named = context.code().symbols().place(&self.start).is_some();
        // An address stays one, even if a symbol is spelled the same.
        let (key, first, whole) =
            match hex(&self.start).filter(|_| self.length.is_some() || !is_named) {
                Some(address) => (format!("{address:04X}"), Place::from(address), None),
                None => {
                    let trap = Trap::parse(Trigger::Read, &self.start, context)
                        .map_err(mistake("--peek", &self.start))?;
                    let span = trap.span().ok_or_else(|| usage("it is not in memory"))?;
                    (self.start.clone(), span.first, Some(span.last))
                }
            };
        let last = match self.length {
            Some(length) => last(first.address, length).ok_or_else(|| usage(PAST_THE_END))?,
            None => whole.ok_or_else(|| usage("expected ADDR:LEN, such as FF82:1"))?,
        };
        let bytes = (first.address..=last).map(|it| first.beside(it).peek(context.machine()));
        Ok((key, bytes.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peek_may_reach_the_end_of_memory_but_not_pass_it() {
        for text in [
            "ff82:10",
            "0:65536",
            "score",
            "game::lives",
            "game::lives:2",
        ] {
            assert!(text.parse::<Peek>().is_ok(), "{text}");
        }
        for text in ["FFFF:2", "0:65537", "10000:1", "C000:0", "C000:A", ":"] {
            assert!(text.parse::<Peek>().is_err(), "{text}");
        }
    }
}
