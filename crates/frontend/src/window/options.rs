//! The window's command line.

use std::path::PathBuf;

use overlay::{Overlay, Palette};

use crate::game::Sources;

/// The command line of the window. What is left out comes from the settings.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PlayOptions {
    /// The game and the files that go with it.
    #[command(flatten)]
    pub game: Sources,
    /// What to draw over the game [default: off, or game for the bundled cartridge]
    #[arg(long, value_enum)]
    pub overlay: Option<Overlay>,
    /// grey, green, pocket, or four hex colours with commas between, lightest first
    #[arg(long)]
    pub palette: Option<Palette>,
    /// The window's size, as a multiple of 160x144
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    pub scale: Option<u32>,
    /// Buttons to press, until you press one yourself
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Start from a state; --input counts from there
    #[arg(long, value_name = "FILE")]
    pub load_state: Option<PathBuf>,
    /// Reload the ROM, symbols and profile when they change, and replay to the same frame
    #[arg(long)]
    pub watch: bool,
    /// Write the buttons that you press to an input file, which `run` can replay
    #[arg(long, value_name = "FILE")]
    pub record_input: Option<PathBuf>,
}
