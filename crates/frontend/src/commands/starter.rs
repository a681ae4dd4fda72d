//! `pocketbox starter`: a first profile, from what is on screen.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::playback::{self, Needs, Playback};
use super::{as_file, print};
use crate::disk::{escaped, profile};

const EXAMPLES: &str = "\
Examples:
  pocketbox starter game.gb --frames 600 --input moves.txt
  pocketbox starter game.gb --load-state game.state1 --frames 60 --output -";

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
    let mut playback = Playback::open(&options.playback, Needs::HITBOXES, &[])?;
    playback.play(&mut ())?;

    let (game, sources) = (&playback.game, &playback.game.files.sources);
    ensure!(
        !game.session.scene().objects.is_empty(),
        "{}: no object is on screen; try more --frames, or --input to get past the title",
        sources.rom_name()
    );
    let beside_rom = sources.beside_rom(profile::EXTENSION);
    match as_file(options.output.as_deref().or(beside_rom.as_deref())) {
        Some(path) => {
            profile::write_new(path, &game.starter_profile())?;
            print(escaped(format!("wrote {}\n", path.display())))
        }
        None => print(game.starter_profile()),
    }
}
