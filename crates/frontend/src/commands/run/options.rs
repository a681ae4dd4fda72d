//! The options of `pocketbox run`.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use overlay::{Mark, Marks, Overlay, Palette};

use super::checks;
use super::peek::Peek;
use crate::commands::playback::{self, Needs};
use crate::commands::{a_png_file, as_file, only_a_file};
use crate::record::Format;

const MAX_SCALE: i64 = 32;

const EXAMPLES: &str = "\
Examples:
  pocketbox run --frames 600 --overlay game --scale 3 --record demo.gif
  pocketbox run game.gb --frames 3600 --input moves.txt --until-hit --save-state hit.state
  pocketbox run game.gb --load-state hit.state --frames 0 --overlay game --screenshot hit.png
  pocketbox run test.gb --frames 1500 --until-breakpoint --peek FF82:1 --report -
  pocketbox run game.gb --frames 600 --break move.c:15 --print balls[1].x --report -
  pocketbox run game.gb --frames 3600 --input moves.txt --always !crashed --expect score==3";

const STOPPING: &str = "Stopping early";
const PICTURES: &str = "Pictures";
const OUTPUTS: &str = "Other outputs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    pub playback: playback::Options,

    /// Cartridge RAM to load and store; without this, no save is touched
    #[arg(long, value_name = "FILE")]
    #[arg(value_parser = only_a_file())]
    pub battery: Option<PathBuf>,

    /// Stop at `LD B,B`
    #[arg(long, help_heading = STOPPING)]
    pub until_breakpoint: bool,

    /// Stop after the first frame with a hit
    #[arg(long, help_heading = STOPPING)]
    pub until_hit: bool,

    /// Write the last finished picture
    #[arg(long, value_name = "FILE.png", help_heading = PICTURES)]
    #[arg(value_parser = a_png_file())]
    pub screenshot: Option<PathBuf>,

    /// Write an animation
    #[arg(long, value_name = "FILE.png|FILE.gif", help_heading = PICTURES)]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| Format::of(&path).map(|_| path)))]
    pub record: Option<PathBuf>,

    /// What pictures show on top
    #[arg(long, default_value_t, help_heading = PICTURES)]
    pub overlay: Overlay,

    /// The marks of the game overlay [default: all but arrows and trails]
    #[arg(
        long,
        value_name = "MARK,...",
        value_delimiter = ',',
        ignore_case = true
    )]
    #[arg(help_heading = PICTURES)]
    marks: Option<Vec<Mark>>,

    /// Pictures are 160x144 times this
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = PICTURES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_SCALE))]
    pub scale: u32,

    /// grey, green, pocket, or four colours such as e0f8d0,88c070,346856,081820
    #[arg(long, default_value_t, help_heading = PICTURES)]
    pub palette: Palette,

    /// Mix each recorded picture with the one before, which steadies flicker
    #[arg(long, requires = "record", help_heading = PICTURES)]
    pub blend: bool,

    /// Write one JSON line of objects, boxes and contacts for each picture
    #[arg(long, value_name = "FILE|-", help_heading = OUTPUTS)]
    pub hitbox_log: Option<PathBuf>,

    /// Write the sound, as 16-bit stereo at 48 kHz
    #[arg(long, value_name = "FILE", help_heading = OUTPUTS)]
    #[arg(value_parser = only_a_file())]
    pub wav: Option<PathBuf>,

    /// Write a state after the run
    #[arg(long, value_name = "FILE", help_heading = OUTPUTS)]
    #[arg(value_parser = only_a_file())]
    pub save_state: Option<PathBuf>,

    /// Write JSON: frames run, why it stopped, registers, serial output and peeks
    #[arg(long, value_name = "FILE|-", help_heading = OUTPUTS)]
    pub report: Option<PathBuf>,

    /// Add memory to the report: a hex address or a symbol, and a decimal length; repeatable
    #[arg(long, value_name = "ADDR:LEN", help_heading = OUTPUTS)]
    pub peek: Vec<Peek>,

    /// Add to the report, for each pair in the last picture, the moves that would be a hit
    #[arg(long, help_heading = OUTPUTS)]
    pub reach: bool,
    #[command(flatten)]
    pub checks: checks::Options,
}

impl Options {
    /// A state needs everything, so that any output can resume from it exactly.
    pub fn needs(&self) -> Needs {
        let has_state = self.save_state.is_some();
        let has_pictures = self.screenshot.is_some() || self.record.is_some();
        let has_overlay = has_pictures && self.overlay != Overlay::Off;
        Needs {
            hitboxes: has_state
                || has_overlay
                || self.until_hit
                || self.reach
                || self.hitbox_log.is_some()
                || self.checks.is_used(),
            sound: has_state || self.wav.is_some(),
        }
    }

    pub fn marks(&self) -> Marks {
        self.marks.clone().map(Marks::from_iter).unwrap_or_default()
    }

    /// Whether an overlay was asked for, and nothing at all will come of the run.
    pub fn overlay_goes_nowhere(&self) -> bool {
        self.overlay != Overlay::Off && self.hitbox_log.is_none() && self.writes_only_the_log()
    }

    pub fn writes_only_the_log(&self) -> bool {
        let others = [&self.report, &self.battery];
        self.files().into_iter().chain(others).all(Option::is_none) && !self.checks.is_used()
    }

    /// The outputs that cannot be printed.
    fn files(&self) -> [&Option<PathBuf>; 4] {
        [&self.screenshot, &self.record, &self.wav, &self.save_state]
    }

    /// Every file that the run writes, apart from the battery save.
    pub fn outputs(&self) -> Vec<&Path> {
        let printable = [&self.hitbox_log, &self.report].map(|path| as_file(path.as_deref()));
        let paths = self
            .files()
            .map(Option::as_deref)
            .into_iter()
            .chain(printable);
        paths.flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    #[test]
    fn a_run_does_only_the_work_that_its_options_need() {
        for (line, hitboxes, sound) in [
            (
                "--screenshot s --record r.gif --report r --load-state s",
                false,
                false,
            ),
            (
                "--overlay game --profile p --until-breakpoint",
                false,
                false,
            ),
            ("--overlay sprites --screenshot s", true, false),
            ("--overlay game --record r.gif", true, false),
            ("--hitbox-log l", true, false),
            ("--until-hit", true, false),
            ("--reach", true, false),
            ("--wav w", false, true),
            ("--save-state s", true, true),
        ] {
            let words = ["run", "--frames", "1"].into_iter().chain(line.split(' '));
            let matches = Options::augment_args(Command::new("run")).get_matches_from(words);
            let options = Options::from_arg_matches(&matches).unwrap();
            assert_eq!(options.needs(), Needs { hitboxes, sound }, "{line}");
        }
    }
}
