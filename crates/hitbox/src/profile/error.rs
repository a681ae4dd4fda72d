//! Mistakes in a profile, and finding their line, key and a hint.

use std::fmt;
use std::ops::Range;
use std::str::Utf8Error;

use toml::Spanned;
use toml::de::DeValue;

use crate::Symbols;

/// The largest file that is read.
pub(super) const MAX_BYTES: usize = 1 << 20;

/// What is wrong with a profile, and where. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileError {
    /// Counted from 1.
    pub line: usize,
    /// The path to the key, such as `entity[0].slots`. Empty if no one key is at fault.
    pub key: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: String,
}

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: ", self.line)?;
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key)?;
        }
        write!(f, "{}\n  hint: {}", self.message, self.hint)
    }
}

impl std::error::Error for ProfileError {}

impl ProfileError {
    fn new(before: &[u8], key: &str, message: &str, hint: &str) -> Self {
        Self {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            key: printable(key),
            message: printable(message),
            hint: printable(hint),
        }
    }

    pub(super) fn too_large() -> Self {
        let message = format!("a profile may have at most {} MiB", MAX_BYTES >> 20);
        Self::new(b"", "", &message, "is this the right file?")
    }

    pub(super) fn not_utf8(bytes: &[u8], error: Utf8Error) -> Self {
        let before = &bytes[..error.valid_up_to()];
        Self::new(
            before,
            "",
            "this is not UTF-8 text",
            "save the file as UTF-8",
        )
    }

    pub(super) fn no_such_box() -> Self {
        Self::new(
            b"",
            "",
            "that box is not in this profile",
            "select the box again",
        )
    }

    pub(super) fn from_toml(text: &str, error: &toml::de::Error) -> Self {
        let span = error.span().unwrap_or_default();
        let before = &text.as_bytes()[..span.start.min(text.len())];
        let message = error.message();
        let Some(root) = parse(text) else {
            let hint = "text needs quotes, brackets must close, and a key may be set only once";
            return Self::new(before, key_on_line(text, before.len()), message, hint);
        };
        let key = Key::default().containing(&root, &span).unwrap_or_default();
        // Serde puts every name in these two messages between backticks.
        let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let (key, message, hint) = match names.as_slice() {
            [wrong, known @ ..] if message.starts_with("unknown ") => {
                let what = if message.starts_with("unknown field") {
                    "key"
                } else {
                    "choice"
                };
                (
                    key,
                    format!("unknown {what} `{wrong}`"),
                    suggest(wrong, known.iter().copied()),
                )
            }
            [name] if message.starts_with("missing field") => {
                let hint = format!("add it, as in {}", example(name));
                (key.field(name), format!("`{name}` is missing"), hint)
            }
            _ => {
                let hint = format!("write it like {}", example(key.last_field()));
                (key, plain_types(message), hint)
            }
        };
        Self::new(before, &key.to_string(), &message, &hint)
    }
}

/// A fault found after parsing, whose line is not yet known.
pub(super) struct Mistake {
    key: Key,
    message: String,
    hint: String,
}

impl Mistake {
    pub fn missing_symbol(key: &Key, name: &str, symbols: &Symbols) -> Self {
        let known = symbols
            .iter()
            .map(|(name, _)| name.strip_prefix('_').unwrap_or(name));
        let hint = match closest(name, known) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "load the game's symbol file, or give the address under [symbols]".to_owned(),
        };
        let message = symbols.ambiguity(name);
        key.mistake(
            message.unwrap_or_else(|| format!("no symbol is called `{name}`")),
            hint,
        )
    }

    pub fn locate(self, text: &str) -> ProfileError {
        let (key, span) = self.key.find_in(text);
        let before = &text.as_bytes()[..span.start];
        ProfileError::new(before, &key.to_string(), &self.message, &self.hint)
    }
}

/// The path from the top of a profile to one of its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Key(Vec<Step>);

#[derive(Clone, Debug)]
enum Step {
    Field(String),
    Index(usize),
}

impl Key {
    pub(super) fn root(name: &str) -> Self {
        Self::default().field(name)
    }

    pub(super) fn field(&self, name: &str) -> Self {
        self.then(Step::Field(name.to_owned()))
    }

    pub(super) fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// The items of the list at this key, each with its own key.
    pub(super) fn each<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        items
            .enumerate()
            .map(move |(index, item)| (self.index(index), item))
    }

    /// The same, but the only item has the list's own key, as its brackets may be left out.
    pub(super) fn each_or_only<T>(self, items: &mut [T]) -> impl Iterator<Item = (Self, &mut T)> {
        let is_only = items.len() == 1;
        let key = move |index| {
            if is_only {
                self.clone()
            } else {
                self.index(index)
            }
        };
        (0..).map(key).zip(items)
    }

    pub(super) fn mistake(&self, message: impl Into<String>, hint: impl Into<String>) -> Mistake {
        Mistake {
            key: self.clone(),
            message: message.into(),
            hint: hint.into(),
        }
    }

    fn last_field(&self) -> &str {
        let field = self.0.iter().rev().find_map(|step| match step {
            Step::Field(name) => Some(name.as_str()),
            Step::Index(_) => None,
        });
        field.unwrap_or_default()
    }

    /// The key as `text` has it, and the text of its value. A short form leaves steps out.
    pub(super) fn find_in(&self, text: &str) -> (Self, Range<usize>) {
        let Some(root) = parse(text) else {
            return (self.clone(), 0..0);
        };
        let (mut written, mut value) = (Self::default(), &root);
        for step in &self.0 {
            let outer = value.get_ref();
            if !outer.is_table() && !outer.is_array() {
                break;
            }
            let inner = match step {
                Step::Field(name) => outer.get(name.as_str()),
                Step::Index(index) => outer.get(*index),
            };
            written.0.push(step.clone());
            value = inner.unwrap_or(value);
        }
        (written, value.span())
    }

    /// The innermost key under this one whose name or value holds `span`.
    fn containing(&self, value: &Spanned<DeValue<'_>>, span: &Range<usize>) -> Option<Self> {
        let holds = |outer: Range<usize>| {
            !span.is_empty() && outer.start <= span.start && span.end <= outer.end
        };
        let inner = match value.get_ref() {
            DeValue::Table(table) => table.iter().find_map(|(name, value)| {
                let key = self.field(name.get_ref());
                key.containing(value, span)
                    .or_else(|| holds(name.span()).then_some(key))
            }),
            DeValue::Array(items) => self
                .clone()
                .each(items.iter())
                .find_map(|(key, item)| key.containing(item, span)),
            _ => None,
        };
        inner.or_else(|| holds(value.span()).then(|| self.clone()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(depth, step)| match step {
                Step::Field(name) if depth == 0 => f.write_str(name),
                Step::Field(name) => write!(f, ".{name}"),
                Step::Index(index) => write!(f, "[{index}]"),
            })
    }
}

fn parse(text: &str) -> Option<Spanned<DeValue<'_>>> {
    let table = toml::de::DeTable::parse(text).ok()?;
    Some(Spanned::new(
        table.span(),
        DeValue::Table(table.into_inner()),
    ))
}

/// The best guess at a key where the text is not TOML.
fn key_on_line(text: &str, offset: usize) -> &str {
    let before = &text[..text.floor_char_boundary(offset)];
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    line.split_once('=').map_or("", |(key, _)| key.trim())
}

/// A hint for a name that is not among `known`.
pub(super) fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let all = known.clone().collect::<Vec<_>>().join(", ");
    match closest(wrong, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if all.is_empty() => "none is defined".to_owned(),
        None => format!("choose from: {all}"),
    }
}

fn closest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing takes quadratic time, and nobody mistypes a name this long.
    const LONGEST: usize = 128;
    const SIMILAR: f64 = 0.85;

    known
        .filter(|name| name.len().max(wrong.len()) <= LONGEST)
        .map(|name| {
            (
                strsim::jaro_winkler(&wrong.to_lowercase(), &name.to_lowercase()),
                name,
            )
        })
        .filter(|&(likeness, _)| likeness >= SIMILAR)
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map(|(_, name)| name)
}

/// Keeps a line of an error short and safe for a terminal, whatever the file held.
fn printable(text: &str) -> String {
    const LONGEST: usize = 300;
    let shown = |c: char| {
        if c.is_control() {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    };
    text.chars().take(LONGEST).map(shown).collect()
}

/// Turns serde's names for types into words that a profile's author knows.
fn plain_types(message: &str) -> String {
    let mut message = message
        .replace("sequence", "list")
        .replace("type: map", "type: table");
    for (rust, plain) in [
        ("u8", "a number from 0 to 255"),
        ("u16", "a number from 0 to 65535"),
        ("i16", "a number from -32768 to 32767"),
        ("u32", "a number from 0 to 0xFFFFFFFF"),
        ("i32", "a number"),
    ] {
        message = message.replace(&format!("expected {rust}"), &format!("expected {plain}"));
    }
    message
}

fn example(key: &str) -> String {
    let value = match key {
        "version" | "gravity" | "objects" | "stride" | "is" | "not" => "1",
        "count" | "scale" | "fraction_bits" | "width" | "height" | "max_step" => "8",
        "name" | "a" | "b" | "entity" | "previous" | "drawn_last" => r#""ball""#,
        "title" => r#""MY GAME""#,
        "slots" | "tiles" => r#""0-3"` or `[0, 1, 2, 3]"#,
        "boxes" => "{ x = [0, 15], y = [0, 15] }",
        "x" | "y" => r#"[0, 15]` in a box, or a position as `"ball_x"` or `0xC0A0"#,
        "offset" => "[-8, -16]",
        "at" | "high" | "active" => r#""ball_x"` or `0xC0A0"#,
        "routine" | "sample_at" => r#""check_hit"` or `0x1A6D"#,
        "when" | "ram" | "x_when" | "y_when" => r#"{ at = "scene", is = 1 }"#,
        "rom" | "vram" => "{ from = 0x8000, to = 0x817F, crc32 = 0x1C291CA3 }",
        "from" | "to" => "0x8000",
        "crc32" => "0x1C291CA3",
        "mask" => "0x0F",
        "flip_x" | "flip_y" | "edges_count" | "camera" => "true",
        "tick_frames" => "[2, 4]",
        "arguments" => r#"["x", { name = "who", type = "u16" }]"#,
        "in" | "result" => r#""a""#,
        "only" | "ignore" => "{ x = 255 }",
        "base" | "pointers" | "indices" => r#""enemies""#,
        "list" => r#"{ first = "[head]", next = "[+6]" }"#,
        "first" => r#""[head]""#,
        "next" => r#""[+6]""#,
        "live" => r#"{ indices = "in_use", length = "used" }"#,
        "region" | "art" | "sensor" | "a_boxes" | "b_boxes" => "{ x = [0, 15], y = [0, 15] }",
        "kind" => r#""solid""#,
        "limit" => "{ min_x = 8, max_x = 136 }",
        "cell" | "columns" | "rows" => "16",
        _ => return "the examples in docs/profiles.md".to_owned(),
    };
    format!("`{key} = {value}`")
}
