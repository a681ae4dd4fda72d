//! The one way to turn a file into text, and to make text safe to show.

use std::path::Path;

use anyhow::{Result, bail};

use super::read::read_bytes;

/// The whole of a text file that has at most `limit` bytes: UTF-8, or UTF-16 with a byte order
/// mark. The mark is dropped, and a lone CR ends a line too.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    read(path, limit, false)
}

/// Like [`read_text`], for a file that is never written back and whose meaning is all in ASCII.
/// A comment in another encoding does no harm there.
pub fn read_loose_text(path: &Path, limit: u64) -> Result<String> {
    read(path, limit, true)
}

fn read(path: &Path, limit: u64, is_loose: bool) -> Result<String> {
    let bytes = read_bytes(path, limit)?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = with_line_feeds(&text);
    let is_refused = is_malformed && !is_loose;
    // UTF-16 with no mark has a NUL in its first letter. Later ones may be a linker's stray bytes.
    let is_bad = |&(at, letter): &(usize, char)| match letter {
        '\0' => at < 2 || !is_loose,
        other => is_refused && other == char::REPLACEMENT_CHARACTER,
    };
    if let Some((position, _)) = text.char_indices().find(is_bad) {
        let line = 1 + text[..position].matches('\n').count();
        bail!(
            "{}:{line}: not {} text; save it as UTF-8",
            path.display(),
            encoding.name()
        );
    }
    Ok(text)
}

/// CRLF stays, so that a file that is written back keeps its line ends.
fn with_line_feeds(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        whole.push(if piece.starts_with('\n') { '\r' } else { '\n' });
        whole.push_str(piece);
    }
    whole
}

/// Text from a file, made safe to show: control characters could take over a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}

/// A message for the terminal, which may hold a file's name. Its control characters are spelled
/// out, apart from the ends of its lines.
pub fn escaped(message: impl ToString) -> String {
    let mut safe = String::new();
    for letter in message.to_string().chars() {
        match letter.is_control() && letter != '\n' {
            true => safe.extend(letter.escape_default()),
            false => safe.push(letter),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_as(bytes: &[u8], is_loose: bool) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read(file.path(), 100, is_loose).map_err(|error| error.to_string())
    }

    #[test]
    fn every_encoding_with_a_mark_and_every_line_end_is_read() {
        let marked = "\u{FEFF}é\r\nb\rc\n";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        for bytes in [
            marked.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] as [Vec<u8>; 3]
        {
            assert_eq!(read_as(&bytes, false).unwrap(), "é\r\nb\nc\n");
        }
    }

    #[test]
    fn what_is_not_text_gives_its_line() {
        for (bytes, is_loose) in [(&b"a\nb\n\xE9"[..], false), (b"a\rb\rc\0", false)] {
            let error = read_as(bytes, is_loose).unwrap_err();
            assert!(error.contains(":3: not UTF-8 text"), "{error}");
        }
        assert!(
            read_as(b"5\0 \0a\0", true)
                .unwrap_err()
                .contains(":1: not UTF-8 text")
        );
        assert_eq!(read_as(b"# caf\xE9", true).unwrap(), "# caf\u{FFFD}");
    }
}
