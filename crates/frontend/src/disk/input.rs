//! Input files: on each line, a frame and the buttons held from then on.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bus::Buttons;

use super::{MIB, cannot_write, create, printable, read_loose_text};

const MAX_FILE_SIZE: u64 = 64 * MIB;
const MAX_LINE_LENGTH: usize = 64 << 10;
/// How much of a wrong word an error repeats.
const MAX_QUOTE_LENGTH: usize = 40;

/// Follows `#` in the optional comment that gives the version. Without it, a file is version 1.
const VERSION_PREFIX: &str = "pocketbox input ";
const VERSION: u64 = 1;

/// The buttons for every frame of a run. The default presses nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    // Two lists, since pairs would be nearly half padding and a script may have a million.
    frames: Vec<u64>,
    buttons: Vec<Buttons>,
}

impl InputScript {
    /// Reads a file. A mistake is reported with its line.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_loose_text(path, MAX_FILE_SIZE)?, path)
    }

    /// The buttons held during `frame`.
    pub fn buttons_at(&self, frame: u64) -> Buttons {
        let begun = self.frames.partition_point(|&start| start <= frame);
        self.buttons[..begun].last().copied().unwrap_or_default()
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut script = Self::default();
        for (number, line) in (1u64..).zip(text.lines()) {
            let added = script.add_line(line);
            added.with_context(|| format!("{}:{number}", path.display()))?;
        }
        Ok(script)
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        ensure!(
            line.len() <= MAX_LINE_LENGTH,
            "the line is longer than the limit of {MAX_LINE_LENGTH} bytes"
        );
        // Files that are joined together each bring their byte order mark.
        let line = line.trim_start_matches('\u{FEFF}');
        let (line, comment) = line.split_once('#').unwrap_or((line, ""));
        let line = line.trim();
        if line.is_empty() {
            return check_version(comment);
        }
        let Some((frame, buttons)) = line.split_once(char::is_whitespace) else {
            let found = quote(line);
            bail!("expected a frame and buttons, such as `240 right+a` or `250 -`; found {found}");
        };
        let frame: u64 = frame
            .parse()
            .map_err(|_| anyhow!("{} is not a frame number", quote(frame)))?;
        if let Some(last) = self.frames.last().filter(|&&last| frame < last) {
            bail!("frame {frame} comes after frame {last}; lines must be in order");
        }
        self.buttons.push(parse_buttons(buttons.trim())?);
        self.frames.push(frame);
        Ok(())
    }
}

fn check_version(comment: &str) -> Result<()> {
    let comment = comment.trim().to_ascii_lowercase();
    let stated = comment.strip_prefix(VERSION_PREFIX);
    match stated.and_then(|version| version.parse::<u64>().ok()) {
        Some(version) if version > VERSION => {
            bail!("input format {version} needs a newer Pocketbox; this one reads {VERSION}")
        }
        _ => Ok(()),
    }
}

fn parse_buttons(text: &str) -> Result<Buttons> {
    if text == "-" {
        return Ok(Buttons::NONE);
    }
    let mut held = Buttons::NONE;
    for word in text.split('+').map(str::trim) {
        let mut named = Buttons::NAMED.iter();
        let Some(&(_, button)) = named.find(|(name, _)| name.eq_ignore_ascii_case(word)) else {
            let names = Buttons::NAMED.map(|(name, _)| name).join(", ");
            let word = quote(word);
            bail!("{word} is not a button; join any of {names} with `+`, or write `-` for none");
        };
        held |= button;
    }
    Ok(held)
}

fn format_buttons(held: Buttons) -> String {
    let named = Buttons::NAMED.iter();
    let names: Vec<_> = named
        .filter_map(|&(name, button)| held.contains(button).then_some(name))
        .collect();
    match names.is_empty() {
        true => "-".to_owned(),
        false => names.join("+"),
    }
}

fn quote(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTE_LENGTH).collect();
    format!("`{}`", printable(&start))
}

/// Writes an input file as the game is played. It is unbuffered, so a crash loses nothing.
pub struct InputWriter {
    path: PathBuf,
    file: File,
    held: Buttons,
}

impl InputWriter {
    /// Starts the file.
    pub fn create(path: &Path) -> Result<Self> {
        let mut writer = Self {
            path: path.to_owned(),
            file: create(path)?,
            held: Buttons::NONE,
        };
        writer.write_line(format!("# {VERSION_PREFIX}{VERSION}"))?;
        Ok(writer)
    }

    /// Notes the buttons held during `frame`. Only a change takes a line.
    pub fn record(&mut self, frame: u64, buttons: Buttons) -> Result<()> {
        if buttons == self.held {
            return Ok(());
        }
        self.held = buttons;
        self.write_line(format!("{frame} {}", format_buttons(buttons)))
    }

    /// Ends the file with a comment that says how many frames to replay.
    pub fn finish(mut self, frames: u64) -> Result<()> {
        self.write_line(format!("# replay with --frames {frames}"))
    }

    fn write_line(&mut self, line: String) -> Result<()> {
        let written = self.file.write_all((line + "\n").as_bytes());
        written.with_context(|| cannot_write(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(text: impl AsRef<[u8]>) -> Result<InputScript, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let name = file.path().display().to_string();
        InputScript::read(file.path()).map_err(|error| format!("{error:#}").replace(&name, "f"))
    }

    #[test]
    fn version_1_holds_buttons_until_the_next_line() {
        let script = parse("# pocketbox input 1\n200 start\n210 -\n240 right+a # go\n").unwrap();
        let (none, start) = (Buttons::NONE, Buttons::START);
        assert_eq!(
            [0, 199, 200, 209, 210, u64::MAX].map(|frame| script.buttons_at(frame)),
            [none, none, start, start, none, Buttons::RIGHT | Buttons::A]
        );
    }

    #[test]
    fn windows_files_capitals_and_spaces_make_no_difference() {
        let odd = parse(b"\xEF\xBB\xBF  5\tUp + B\r\n\r\n# caf\xE9\r\n6 -");
        let clean = parse("5 up+b\n6 -\n");
        assert_eq!(odd, clean);
        assert_eq!(parse("# moves\r5 up+b\r6 -\r"), clean);
    }

    #[test]
    fn the_last_line_for_a_frame_wins() {
        assert_eq!(parse("5 a\n5 b").unwrap().buttons_at(5), Buttons::B);
    }

    #[test]
    fn mistakes_give_their_line_and_cause() {
        for (text, expected) in [
            ("\n5 jump", "f:2: `jump` is not a button"),
            ("5 a+", "f:1: `` is not a button"),
            ("5 a b", "f:1: `a b` is not a button"),
            ("5", "f:1: expected a frame and buttons"),
            ("-1 a", "f:1: `-1` is not a frame number"),
            ("99999999999999999999 a", "f:1: `99999999999999999999` is"),
            ("9 a\n5 b", "f:2: frame 5 comes after frame 9"),
            ("# pocketbox input 2", "f:1: input format 2 needs a newer"),
            ("5\0 \0a\0", "f:1: not UTF-8 text"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_read_or_refused_in_printable_words(
            text in r"(([0-9]{1,22}|[ \t+#-]|a|start|pocketbox input |(?s:.)){0,6}\r?\n){0,4}",
            bytes in prop::collection::vec(any::<u8>(), 0..40),
        ) {
            for error in [parse(text), parse(bytes)].into_iter().filter_map(Result::err) {
                prop_assert!(error.starts_with("f:") && !error.contains(char::is_control));
            }
        }

        #[test]
        fn what_is_written_is_read_back(held in prop::collection::vec(any::<u8>(), 0..40)) {
            let file = tempfile::NamedTempFile::new().unwrap();
            let frames = || (0..).zip(held.iter().copied().map(Buttons::from_bits));
            let mut writer = InputWriter::create(file.path()).unwrap();
            frames().for_each(|(frame, buttons)| writer.record(frame, buttons).unwrap());
            writer.finish(held.len() as u64).unwrap();
            let script = InputScript::read(file.path()).unwrap();
            prop_assert!(frames().all(|(frame, buttons)| script.buttons_at(frame) == buttons));
        }
    }
}
