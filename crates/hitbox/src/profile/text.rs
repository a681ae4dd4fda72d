//! A profile's text as people type it, made into the TOML that it means.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

/// The tables whose keys are names that the author chose.
const NAMED_BY_AUTHOR: [&str; 5] = ["symbols", "shapes", "maps", "only", "ignore"];
/// The keys whose text is one of a few words.
const CHOICES: [&str; 8] = [
    "type",
    "returns",
    "sample",
    "anchor",
    "convention",
    "kind",
    "side",
    "source",
];

/// The same text with LF for a lone CR, and with keys and choices in lower case. Every byte stays
/// where it was, so a position in one is a position in the other.
pub(super) fn standard(text: &str) -> String {
    let mut text = with_line_feeds(text);
    let (table, errors) = DeTable::parse_recoverable(&text);
    // TOML's own words, such as `TRUE` and `0XFF`, are errors in any other case.
    let is_toml_word = |span: &Range<usize>| {
        let word = text.get(span.clone()).unwrap_or_default();
        ["true", "false", "0x"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(word))
    };
    let mut spans: Vec<_> = errors
        .iter()
        .filter_map(|it| it.span())
        .filter(is_toml_word)
        .collect();
    find_words(table.get_ref(), false, &mut spans);
    for span in spans {
        if let Some(word) = text.get_mut(span) {
            word.make_ascii_lowercase();
        }
    }
    text
}

fn with_line_feeds(text: &str) -> String {
    let lines: Vec<String> = text
        .split("\r\n")
        .map(|line| line.replace('\r', "\n"))
        .collect();
    lines.join("\r\n")
}

/// Adds the keys and choices in `table` to `spans`.
fn find_words(table: &DeTable<'_>, is_named_by_author: bool, spans: &mut Vec<Range<usize>>) {
    for (key, value) in table {
        let is_among = |known: &[&str]| {
            !is_named_by_author
                && known
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(key.get_ref()))
        };
        if !is_named_by_author {
            spans.push(key.span());
        }
        if is_among(&CHOICES) && value.get_ref().is_str() {
            spans.push(value.span());
        }
        find_words_in(value.get_ref(), is_among(&NAMED_BY_AUTHOR), spans);
    }
}

fn find_words_in(value: &DeValue<'_>, is_named_by_author: bool, spans: &mut Vec<Range<usize>>) {
    match value {
        DeValue::Table(table) => find_words(table, is_named_by_author, spans),
        DeValue::Array(items) => {
            for item in items.iter() {
                find_words_in(item.get_ref(), is_named_by_author, spans);
            }
        }
        _ => {}
    }
}
