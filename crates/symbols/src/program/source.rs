//! The files of a program's source.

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
}
