//! A profile's tables as text.

/// A TOML table that is written a key at a time.
pub(crate) struct Table(String);

impl Table {
    /// `header` has its brackets.
    pub fn new(header: &str) -> Self {
        Self(format!("{header}\n"))
    }

    pub fn entity(name: &str) -> Self {
        Self::new("[[entity]]").quoted("name", name)
    }

    pub fn zone(name: &str, kind: &str) -> Self {
        Self::new("[[zone]]")
            .quoted("name", name)
            .quoted("kind", kind)
    }

    pub fn comment(self, comment: &str) -> Self {
        Self(format!("# {comment}\n{}", self.0))
    }

    pub fn key(self, key: &str, value: impl std::fmt::Display) -> Self {
        Self(format!("{}{key} = {value}\n", self.0))
    }

    pub fn quoted(self, key: &str, text: impl std::fmt::Display) -> Self {
        self.key(key, format_args!("\"{text}\""))
    }

    pub fn key_if(self, key: &str, value: Option<impl std::fmt::Display>) -> Self {
        value
            .into_iter()
            .fold(self, |table, value| table.key(key, value))
    }
}

impl From<Table> for String {
    fn from(table: Table) -> Self {
        table.0
    }
}

pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

pub(crate) fn address(address: u16) -> String {
    format!("\"0x{address:04X}\"")
}
