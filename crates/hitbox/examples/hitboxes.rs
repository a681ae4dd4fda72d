//! Runs a ROM with no window and prints its hitboxes.
//!
//! `cargo run -p pocketbox-hitbox --example hitboxes -- [GAME.gb]`

use std::error::Error;

use bus::{Buttons, Cartridge, Machine};
use hitbox::{Profile, Symbols, Tracker};

const FRAMES: u64 = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let rom = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(path)?,
        None => assets::CARTRIDGE.to_vec(),
    };
    let mut machine = Machine::new(Cartridge::new(rom)?);

    let built_in = assets::PROFILES.iter().filter(|profile| profile.automatic);
    let profiles = built_in.map(|profile| Profile::parse(profile.text.as_bytes()));
    let mut tracker = Tracker::new(
        profiles.collect::<Result<_, _>>()?,
        &Symbols::default(),
        &machine,
    );

    for frame in 0..FRAMES {
        let is_at_title = (200..210).contains(&frame);
        machine.set_buttons(if is_at_title {
            Buttons::START
        } else {
            Buttons::NONE
        });
        machine.run_frame(&mut tracker);

        let scene = tracker.scene();
        for contact in scene.contacts.iter().filter(|contact| contact.hit) {
            let [a, b] = [contact.a, contact.b].map(|index| &scene.entities[index].label);
            println!("frame {frame}: {a} hits {b}");
        }
    }

    let scene = tracker.scene();
    println!("profile: {}", scene.profile.as_deref().unwrap_or("none"));
    for entity in &scene.entities {
        for hitbox in scene.boxes_of(entity) {
            println!("{}: {:?}", entity.label, hitbox.rect);
        }
    }
    Ok(())
}
