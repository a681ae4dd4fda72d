//! The menu bar.

use std::time::SystemTime;

use egui::{Align, Button, Layout, MenuBar, RichText, Ui};
use overlay::Overlay;

use super::WARNING;
use crate::window::input::Action;
use crate::window::player::{Motion, Player};

/// A narrower bar folds its menus into one.
const MENUS_WIDTH: f32 = 240.0;

/// The menus, and at the far end what the game is doing.
pub fn show(ui: &mut Ui, player: &mut Player) {
    MenuBar::new().ui(ui, |ui| {
        if ui.available_width() >= MENUS_WIDTH {
            menus(ui, player);
        } else {
            ui.menu_button("Menu", |ui| menus(ui, player));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            status(ui, player)
        });
    });
}

fn menus(ui: &mut Ui, player: &mut Player) {
    use Action::*;
    ui.menu_button("File", |ui| {
        items(ui, player, &[&[Open]]);
        ui.menu_button("Recent", |ui| recent(ui, player));
        let captures = [Screenshot, RecordAnimation, RecordButtons];
        items(ui, player, &[&[Watch], &captures, &[Quit]]);
    });
    ui.menu_button("Game", |ui| {
        items(
            ui,
            player,
            &[&[Pause, StepForward, StepBack, SlowMotion], &[Reset]],
        );
    });
    ui.menu_button("States", |ui| {
        items(ui, player, &[&[SaveState, LoadState], &[Undo, Redo], &[]]);
        slots(ui, player);
    });
    ui.menu_button("Overlay", |ui| {
        overlays(ui, player);
        let stops = [PauseOnHit, PauseOnTunnel];
        items(
            ui,
            player,
            &[&[], &stops, &[Contacts, Inspector], &[StarterProfile]],
        );
    });
    ui.menu_button("Options", |ui| {
        items(ui, player, &[&[Fullscreen, Mute], &[Settings, Keys]]);
    });
}

/// Menu items in groups, with a line between.
fn items(ui: &mut Ui, player: &mut Player, groups: &[&[Action]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &action in *group {
            let is_on = player.is_on(action).unwrap_or(false);
            if item(
                ui,
                action.label(),
                is_on,
                player.settings.keys.label(action),
            ) {
                player.act(action);
            }
        }
    }
}

fn item(ui: &mut Ui, label: &str, is_on: bool, key: String) -> bool {
    let label = if is_on {
        format!("{label}  ✔")
    } else {
        label.to_owned()
    };
    ui.add(Button::new(label).shortcut_text(key)).clicked()
}

fn recent(ui: &mut Ui, player: &mut Player) {
    if player.settings.recent.is_empty() {
        ui.weak("None yet");
    }
    for rom in player.settings.recent.clone() {
        let name = rom.file_name().unwrap_or_default().to_string_lossy();
        if ui
            .button(name)
            .on_hover_text(rom.to_string_lossy())
            .clicked()
        {
            player.open(&rom);
        }
    }
}

fn slots(ui: &mut Ui, player: &mut Player) {
    for (slot, action) in Action::SLOTS.into_iter().enumerate() {
        let contents = player
            .game
            .slot_file(slot)
            .map_or("empty".to_owned(), |(saved, _)| age(saved));
        let label = format!("{}: {contents}", action.label());
        if item(
            ui,
            &label,
            slot == player.slot,
            player.settings.keys.label(action),
        ) {
            player.act(action);
        }
    }
}

fn age(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

fn overlays(ui: &mut Ui, player: &mut Player) {
    for (overlay, label) in [
        (Overlay::Off, "Off"),
        (Overlay::Game, "The game's hitboxes"),
        (Overlay::Sprites, "Hardware sprites"),
    ] {
        let is_next = player.overlay.next() == overlay;
        let key = is_next.then(|| player.settings.keys.label(Action::Overlay));
        if item(
            ui,
            label,
            player.overlay == overlay,
            key.unwrap_or_default(),
        ) {
            player.overlay = overlay;
        }
    }
}

fn status(ui: &mut Ui, player: &mut Player) {
    let mut say = |text: RichText| ui.add(egui::Label::new(text).truncate());
    for (action, mark) in [
        (Action::RecordAnimation, "REC"),
        (Action::RecordButtons, "REC buttons"),
        (Action::Mute, "Muted"),
    ] {
        if player.is_on(action) == Some(true) {
            say(RichText::new(mark).color(WARNING));
        }
    }
    let text = match player.motion() {
        Motion::Paused => format!("Paused at frame {}", player.game.frame()),
        Motion::Rewinding => "Rewinding".to_owned(),
        Motion::Fast(times) => format!("Speed ×{times}"),
        Motion::Slow(times) => format!("Speed 1/{times}"),
        Motion::Normal if player.game.session.sources().rom.is_none() => {
            format!("{} opens a ROM", player.settings.keys.label(Action::Open))
        }
        Motion::Normal => return,
    };
    say(text.into());
}
