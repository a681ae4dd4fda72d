//! The settings dialog. Every change takes effect, and is saved, at once.

use std::path::Path;

use egui::{Context, Slider, Ui};
use overlay::Palette;

use super::desk::Desk;
use super::dialog;
use crate::window::command::{Command, Dialog};
use crate::window::settings::{Number, Settings};

const SWATCH_WIDTH: f32 = 24.0;

/// Shows the dialog, if it is open. `path` is the file that keeps the settings, if any does.
pub fn show(context: &Context, desk: &mut Desk, path: Option<&Path>) {
    dialog::show(context, desk, Dialog::Settings, "Settings", |ui, desk| {
        let mut settings = desk.player.settings.clone();
        controls(ui, &mut settings, path);
        if settings != desk.player.settings {
            desk.send(Command::Configure(settings.into()));
        }
    });
}

fn controls(ui: &mut Ui, settings: &mut Settings, path: Option<&Path>) {
    let Settings {
        video,
        sound,
        play,
        capture,
        ..
    } = settings;
    ui.strong("Picture");
    palette(ui, &mut video.palette);
    slider(ui, &mut video.scale, "×", "Window size");
    slider(ui, &mut video.interface_size, "%", "Menus and text");
    ui.checkbox(
        &mut video.whole_number_scaling,
        "Scale by whole numbers only",
    );
    ui.checkbox(&mut video.frame_blending, "Blend frames, as the LCD did");
    ui.checkbox(
        &mut video.hide_menu,
        "Hide the menu bar until the mouse moves",
    );
    ui.checkbox(
        &mut video.vsync,
        "Wait for the display (from the next start)",
    );

    heading(ui, "Sound");
    slider(ui, &mut sound.volume, "%", "Volume");
    slider(ui, &mut sound.latency_ms, " ms", "Shortest queue");

    heading(ui, "Play");
    slider(ui, &mut play.fast_forward, "×", "Fast-forward");
    slider(ui, &mut play.slow_motion, "×", "Slow motion");
    ui.checkbox(
        &mut play.allow_opposite_directions,
        "Allow Left and Right together",
    );

    ui.checkbox(
        &mut play.emulated_clock,
        "A cartridge's clock follows the game, not real time",
    );

    heading(ui, "Screenshots and animations");
    slider(ui, &mut capture.scale, "×", "Size");
    ui.checkbox(&mut capture.apng, "Record APNG rather than GIF");

    ui.separator();
    ui.weak(match path {
        Some(path) => format!("Kept in {}", path.display()),
        None => "There is no usable settings file, so changes last until you quit.".to_owned(),
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.separator();
    ui.strong(text);
}

fn slider<const MIN: u32, const MAX: u32, const DEFAULT: u32>(
    ui: &mut Ui,
    number: &mut Number<MIN, MAX, DEFAULT>,
    unit: &str,
    label: &str,
) {
    let slider = Slider::new(&mut number.0, MIN..=MAX).update_while_editing(false);
    ui.add(slider.suffix(unit).text(label));
}

/// The named palettes, and the four colours to make one's own from.
fn palette(ui: &mut Ui, palette: &mut Palette) {
    ui.horizontal_wrapped(|ui| {
        for (name, named) in Palette::NAMED {
            ui.selectable_value(palette, named, name);
        }
        ui.spacing_mut().interact_size.x = SWATCH_WIDTH;
        for colour in &mut palette.0 {
            ui.color_edit_button_srgb(colour);
        }
    });
}
