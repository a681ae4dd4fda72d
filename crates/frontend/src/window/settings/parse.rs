//! From a file's text to settings, where a mistake costs only the entry that it is in.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use crate::disk::printable;

/// More than this many mistakes, and it is not a settings file at all.
const MOST_MISTAKES: usize = 50;

/// The settings, and a warning for each entry that was left out. It is an error if the text is not
/// TOML, or is of another version.
pub fn parse(path: &Path, text: &str) -> Result<(Settings, Vec<String>)> {
    let describe = |error: &toml::de::Error| {
        let before = text.bytes().take(error.span().unwrap_or_default().start);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        format!("{}:{line}: {}", path.display(), printable(error.message()))
    };
    let mut table = DeTable::parse(text).map_err(|error| anyhow!(describe(&error)))?;
    let mut warnings = Vec::new();
    loop {
        let error = match Settings::deserialize(toml::de::Deserializer::from(table.clone())) {
            Ok(settings) => return Ok((settings, warnings)),
            Err(error) => error,
        };
        let at = error.span().unwrap_or_default();
        let is_version = table
            .get_ref()
            .get("version")
            .is_some_and(|it| it.span() == at);
        if is_version || warnings.len() == MOST_MISTAKES || !remove(table.get_mut(), &at) {
            return Err(anyhow!(describe(&error)));
        }
        warnings.push(format!("{}; that entry is left out", describe(&error)));
    }
}

/// Takes out the smallest entry that lies `at` this part of the text, and says whether there is one.
fn remove(table: &mut DeTable, at: &Range<usize>) -> bool {
    let holds = |span: Range<usize>| span.start <= at.start && at.end <= span.end;
    let mut culprit = None::<Spanned<_>>;
    for (key, value) in table.iter_mut() {
        let is_here = holds(key.span()) || holds(value.span());
        let is_mended = match value.get_mut() {
            DeValue::Table(inner) => remove(inner, at),
            DeValue::Array(items) => {
                let others = items.iter().filter(|item| !holds(item.span()));
                let others: toml::de::DeArray = others.cloned().collect();
                // An action whose only key is wrong keeps its usual ones.
                let is_mended = (1..items.len()).contains(&others.len());
                *items = others;
                is_mended
            }
            _ => false,
        };
        if is_mended {
            return true;
        }
        if is_here {
            culprit = Some(key.clone());
        }
    }
    culprit.is_some_and(|key| table.remove(&key).is_some())
}
