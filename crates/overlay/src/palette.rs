//! The colours that the LCD's four shades are shown in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The red, green and blue of each shade, lightest first.
///
/// As text it is a name, or four hex colours such as `e0f8d0,88c070,346856,081820`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Palette(pub [[u8; 3]; 4]);

impl Palette {
    /// Even steps from white to black, as test suites draw their pictures.
    pub const GREY: Self = Self::from_hex([0xFFFFFF, 0xAAAAAA, 0x555555, 0x000000]);
    /// The original Game Boy's green.
    pub const GREEN: Self = Self::from_hex([0x9BBC0F, 0x77A112, 0x306230, 0x0F380F]);
    /// The Game Boy Pocket's olive grey.
    pub const POCKET: Self = Self::from_hex([0xC4CFA1, 0x8B956D, 0x4D533C, 0x1F1F1F]);
    /// The palettes that have names.
    pub const NAMED: [(&str, Self); 3] = [
        ("grey", Self::GREY),
        ("green", Self::GREEN),
        ("pocket", Self::POCKET),
    ];

    const fn from_hex([a, b, c, d]: [u32; 4]) -> Self {
        Self([rgb(a), rgb(b), rgb(c), rgb(d)])
    }
}

/// The red, green and blue of `0xRRGGBB`.
pub(crate) const fn rgb(hex: u32) -> [u8; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

impl Default for Palette {
    fn default() -> Self {
        Self::GREY
    }
}

impl FromStr for Palette {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_ascii_lowercase().replace("gray", "grey");
        if let Some(&(_, palette)) = Self::NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(palette);
        }
        let colours: Option<Vec<u32>> = text.split(',').map(parse_colour).collect();
        let four = colours.and_then(|colours| colours.try_into().ok());
        four.map(Self::from_hex).ok_or_else(|| {
            let names = Self::NAMED.map(|(name, _)| name).join(", ");
            format!("expected {names}, or four colours such as e0f8d0,88c070,346856,081820")
        })
    }
}

fn parse_colour(text: &str) -> Option<u32> {
    let digits = text.trim().trim_start_matches('#');
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)
}

impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, _)) = Self::NAMED.iter().find(|(_, known)| known == self) {
            return f.write_str(name);
        }
        let colours = self.0.map(|[r, g, b]| format!("{r:02x}{g:02x}{b:02x}"));
        f.write_str(&colours.join(","))
    }
}

impl TryFrom<String> for Palette {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Palette> for String {
    fn from(palette: Palette) -> Self {
        palette.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_colours_survive_a_round_trip() {
        for text in ["grey", "green", "pocket", "e0f8d0,88c070,346856,081820"] {
            assert_eq!(text.parse::<Palette>().unwrap().to_string(), text);
        }
        assert_eq!("#FFFFFF, #aaaaaa,555555,000000".parse(), Ok(Palette::GREY));
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "blue", "ffffff,aaaaaa,555555", "+fffff,aaa,555,000"] {
            assert!(text.parse::<Palette>().is_err(), "{text}");
        }
    }
}
