//! The files of a program's source.

use std::cmp::Reverse;
use std::sync::Arc;

/// A `.c` or `.h` file that has code.
#[derive(Clone, Debug)]
pub struct SourceFile {
    name: String,
    lines: Option<Arc<[String]>>,
}

impl SourceFile {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            lines: None,
        }
    }

    pub(super) fn with_text(&self, text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let lines = text.split_terminator(['\r', '\n']);
        Self {
            name: self.name.clone(),
            lines: Some(lines.map(str::to_owned).collect()),
        }
    }

    /// Its name, with no folder: the compiler records none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether `path` can be this file. The compiler writes `_` for each odd character of a name.
    pub fn is_named(&self, path: &str) -> bool {
        let plain = |byte: u8| match byte.is_ascii_alphanumeric() {
            true => byte.to_ascii_lowercase(),
            false => b'_',
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        name.bytes().map(plain).eq(self.name.bytes().map(plain))
    }

    /// Its text, if [`Symbols::with_sources`](crate::Symbols::with_sources) was given it.
    pub fn lines(&self) -> Option<&[String]> {
        self.lines.as_deref()
    }

    /// The text of a line, counted from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        let index = usize::try_from(number).ok()?.checked_sub(1)?;
        self.lines()?.get(index).map(String::as_str)
    }

    /// The number that one of its lines has in an `edited` copy. Of several with the same text, it
    /// is the one with most of the same lines around it, and then the nearest.
    pub fn line_after_edit(&self, number: u32, edited: &Self) -> Option<u32> {
        const AROUND: i32 = 8;
        let text = self.line(number)?.trim();
        let likeness = |candidate: u32| {
            let is_same = |&step: &i32| {
                let [old, new] = [(self, number), (edited, candidate)]
                    .map(|(file, at)| file.line(at.checked_add_signed(step)?).map(str::trim));
                old == new
            };
            let same = (-AROUND..=AROUND).filter(is_same).count();
            (same, Reverse(candidate.abs_diff(number)))
        };
        let alike = (1..).zip(edited.lines()?).filter(|it| it.1.trim() == text);
        alike.map(|it| it.0).max_by_key(|&it| likeness(it))
    }
}
