//! Runs a game to its first hit, steps back to the frame before, and saves the overlay as a PNG.
//!
//! `cargo run -p pocketbox-session --example first_hit -- [ROM PROFILE]`

use std::error::Error;
use std::fs::{self, File};

use bus::Buttons;
use hitbox::Profile;
use overlay::{Compositor, Marks, Overlay, Palette, Size, View};
use session::{Session, Setup};

fn main() -> Result<(), Box<dyn Error>> {
    let (rom, profile) = match std::env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [rom, profile] => (fs::read(rom)?, fs::read(profile)?),
        _ => (assets::CARTRIDGE.into(), assets::PROFILES[0].text.into()),
    };
    let mut setup = Setup::from_rom(rom)?;
    setup.profiles.push(Profile::parse(&profile)?.into());
    let mut session = Session::new(setup);

    let buttons = |frame| match frame {
        ..90 => Buttons::NONE,
        90..95 => Buttons::START,
        _ => Buttons::RIGHT,
    };
    let hit = (0..3600).find(|&frame| session.run_frame(buttons(frame)).onsets.hit);
    let hit = hit.ok_or("nothing was hit in a minute")?;
    session.rewind_by(1);

    let view = View {
        picture: session.machine().picture(),
        blend_with: None,
        scene: Some(session.scene()),
        overlay: Overlay::Game,
    };
    let mut compositor = Compositor::new(Palette::GREY);
    let view = view.marked(Some(session.tracker().findings()), Marks::default());
    let image = compositor.compose_marked(&view, Size::scaled(4));
    image.write_png(File::create("before-the-hit.png")?)?;
    println!("before-the-hit.png is the picture before the hit in frame {hit}");
    Ok(())
}
