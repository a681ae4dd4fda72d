//! `pocketbox bench`: all that playing does short of the devices, timed.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use bus::{CONTINUE, DOTS_PER_FRAME, DOTS_PER_SECOND, Flow};
use overlay::{Compositor, Image, Marks, Overlay, Palette, Size};
use session::Session;

use super::playback::{self, Needs, Observer, Playback};
use super::{a_png_file, print};
use crate::disk::check_writable;
use crate::game;
use crate::record::save_screenshot;

const EXAMPLES: &str = "\
Examples:
  pocketbox bench --frames 3000
  pocketbox bench game.gb --frames 3000 --input moves.txt --screenshot last.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    playback: playback::Options,

    /// Write the last picture, to see what was measured
    #[arg(long, value_name = "FILE.png", value_parser = a_png_file())]
    screenshot: Option<PathBuf>,

    /// Track hitboxes and draw them too
    #[arg(long, default_value_t)]
    overlay: Overlay,
}

pub fn execute(options: &Options) -> Result<()> {
    let screenshot = options.screenshot.as_deref();
    let needs = Needs {
        hitboxes: options.overlay != Overlay::Off,
        sound: true,
    };
    let mut playback = Playback::open(&options.playback, needs, screenshot.as_slice())?;
    screenshot.map(check_writable).transpose()?;
    let mut devices = Devices {
        compositor: Compositor::new(Palette::GREY),
        overlay: options.overlay,
        samples: Vec::new(),
    };

    let start = Instant::now();
    let frames = playback.play(&mut devices)?.frames;
    let seconds = start.elapsed().as_secs_f64().max(f64::MIN_POSITIVE);

    if let Some(path) = screenshot {
        save_screenshot(path, devices.draw(&playback.game.session))?;
    }
    let rate = frames as f64 / seconds;
    let speed = rate * DOTS_PER_FRAME as f64 / DOTS_PER_SECOND as f64;
    let details = format!("{frames} frames in {seconds:.3} s, {speed:.1} times real time");
    print(format!("{rate:.1} frames per second ({details})\n"))
}

/// Takes what a screen and a speaker would.
struct Devices {
    compositor: Compositor,
    overlay: Overlay,
    samples: Vec<i16>,
}

impl Devices {
    fn draw(&mut self, session: &Session) -> &Image {
        self.compositor.compose_marked(
            &game::view(session, self.overlay, Marks::default()),
            Size::scaled(1),
        )
    }
}

impl Observer for Devices {
    /// The window measures it on another thread, so it is no part of a frame's cost.
    fn minds_the_version(&self) -> bool {
        false
    }

    fn frame(&mut self, session: &mut Session) -> Result<Flow> {
        // `black_box` keeps the compiler from leaving out work that nobody looks at.
        black_box(self.draw(session));
        self.samples.clear();
        session.take_samples(&mut self.samples);
        black_box(&self.samples);
        Ok(CONTINUE)
    }
}
