//! Symbol files: the `.sym` of RGBDS, GBDK and WLA DX, and GBDK's `.noi`.

use crate::Place;

/// The labels of a file, in its order. None if it has content, but not one label.
pub(crate) fn labels(text: &str) -> Option<Vec<(Place, &str)>> {
    let mut labels = Vec::new();
    let mut in_labels = true;
    let mut has_content = false;
    for line in text.trim_start_matches('\u{FEFF}').split(['\r', '\n']) {
        let line = line.split(';').next().unwrap_or_default().trim();
        if line.starts_with('[') && line.ends_with(']') {
            // WLA's other sections hold lines that look like labels.
            in_labels = matches!(line, "[labels]" | "[symbols]");
        } else if in_labels {
            has_content |= !line.is_empty();
            labels.extend(parse_line(line));
        }
    }
    (!has_content || !labels.is_empty()).then_some(labels)
}

fn parse_line(line: &str) -> Option<(Place, &str)> {
    let mut words = line.split_whitespace();
    let (bank, address, name) = match (words.next()?, words.next()?) {
        ("DEF", name) => {
            let value = number(words.next()?.strip_prefix("0x")?)?;
            (value >> 16, value & 0xFFFF, name)
        }
        // RGBDS writes a constant as a bare number, so a line with no bank is no address.
        (place, name) => {
            let (bank, address) = place.split_once(':')?;
            (number(bank)?, number(address)?, name)
        }
    };
    let place = Place::in_bank(bank.try_into().ok()?, address.try_into().ok()?);
    let is_area_size_or_start = name.starts_with("l__") || name.starts_with("s__");
    let is_label = !is_area_size_or_start && name != ".__.ABS." && !name.contains(char::is_control);
    is_label.then_some((place, name))
}

fn number(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}
