//! Places as people type and read them.

use crate::{Place, Span, Symbols, hex};

/// Why text names no place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlaceError {
    /// It is not a symbol, nor a number that fits.
    #[error("`{0}` is neither a symbol nor a hex address such as C000 or 02:4000")]
    Unknown(String),
    /// A range ends before it starts.
    #[error("`{0}` ends before it starts")]
    Backwards(String),
}

impl Place {
    /// Reads `name`, `C000`, `$C000`, `0xC000` or `02:4000`, each with an optional `+OFFSET`.
    /// Numbers are hex. A symbol wins over a number that is spelled the same.
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self, PlaceError> {
        let parse = || {
            let (base, offset) = text.split_once('+').unwrap_or((text, "0"));
            let base = match (symbols.place(base.trim()), base.split_once(':')) {
                (Some(place), _) => place,
                (None, Some((bank, address))) => Self {
                    bank: Some(hex(bank)?),
                    address: hex(address)?,
                },
                (None, None) => hex(base)?.into(),
            };
            Some(base.beside(base.address.checked_add(hex(offset)?)?))
        };
        parse().ok_or_else(|| PlaceError::Unknown(text.trim().to_owned()))
    }

    /// The symbol exactly here. Of several, the one that looks least like the toolchain's own.
    pub fn label(self, symbols: &Symbols) -> Option<&str> {
        let oddness = |name: &&str| (name.starts_with('.'), name.find(|c| c != '_'));
        symbols.names_of(self).min_by_key(oddness)
    }

    /// The nearest symbol at or before it, as `name` or `name+$1F`.
    pub fn name(self, symbols: &Symbols) -> Option<String> {
        let start = symbols.at_or_before(self)?;
        let name = start.label(symbols)?;
        Some(match self.address - start.address {
            0 => name.to_owned(),
            offset => format!("{name}+${offset:X}"),
        })
    }

    /// Its name, or failing that, its address.
    pub fn brief(self, symbols: &Symbols) -> String {
        self.name(symbols).unwrap_or_else(|| self.to_string())
    }

    /// The address, followed by its name if it has one.
    pub fn describe(self, symbols: &Symbols) -> String {
        self.name(symbols)
            .map_or_else(|| self.to_string(), |name| format!("{self} {name}"))
    }
}

impl Span {
    /// Reads one place, or `FIRST..LAST`.
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self, PlaceError> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let (first, last) = (Place::parse(first, symbols)?, Place::parse(last, symbols)?);
        if last.address < first.address {
            return Err(PlaceError::Backwards(text.trim().to_owned()));
        }
        Ok(Self {
            first,
            last: last.address,
        })
    }
}
