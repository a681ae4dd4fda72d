//! `pocketbox learn`: a profile, measured from the running game.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use learn::Effort;

use super::measuring::measure;
use super::playback::{self, Needs, Playback};
use super::{Failure, as_file, print};
use crate::disk::{check_writable, escaped, profile};

const EXAMPLES: &str = "\
Examples:
  pocketbox learn game.gb --frames 3000 --input moves.txt
  pocketbox learn game.gb --load-state game.state1 --frames 1200 --output -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    playback: playback::Options,

    /// Where to write it; never an existing file [default: beside the ROM, where it is found]
    #[arg(long, short, value_name = "FILE|-")]
    output: Option<PathBuf>,
}

pub fn execute(options: &Options) -> Result<()> {
    let needs = Needs {
        hitboxes: false,
        sound: false,
    };
    let playback = Playback::open(&options.playback, needs, &[])?;
    let (game, play) = (&playback.game, playback.to_play()?);
    let beside_rom = game.files.sources.beside_rom(profile::EXTENSION);
    let file = as_file(options.output.as_deref().or(beside_rom.as_deref()));
    // Before the work, which would otherwise be lost.
    if let Some(path) = file {
        profile::check_is_new(path)?;
        check_writable(path)?;
    }

    let (name, symbols) = (&game.files.name, game.session.symbols());
    let learned = measure(|progress| learn::learn(&play, name, symbols, Effort::Full, progress))?;
    let findings: String = learned
        .findings
        .iter()
        .map(|it| format!("{it}\n"))
        .collect();
    let Some(learned) = learned.profile else {
        let rom = game.files.sources.rom_name();
        return Err(Failure::Check(format!(
            "{rom}: nothing was learned\n{}",
            findings.trim_end()
        ))
        .into());
    };
    match file {
        Some(path) => {
            profile::write_new(path, learned.text())?;
            print(escaped(format!("{findings}wrote {}\n", path.display())))
        }
        None => {
            // Standard output is the profile's alone.
            io::stderr().write_all(findings.as_bytes()).ok();
            print(learned.text())
        }
    }
}
