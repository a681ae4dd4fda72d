//! The menu bar.

use std::time::SystemTime;

use egui::{Align, Button, Layout, MenuBar, RichText, Ui};
use inspector::ATTENTION;
use overlay::Overlay;

use super::desk::Desk;
use crate::window::command::Command;
use crate::window::input::Action;
use crate::window::transport::Motion;

/// A narrower bar folds its menus into one.
const MENUS_WIDTH: f32 = 240.0;

/// The menus, and at the far end what the game is doing.
pub fn show(ui: &mut Ui, desk: &mut Desk) {
    MenuBar::new().ui(ui, |ui| {
        if ui.available_width() >= MENUS_WIDTH {
            menus(ui, desk);
        } else {
            ui.menu_button("Menu", |ui| menus(ui, desk));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, desk));
    });
}

fn menus(ui: &mut Ui, desk: &mut Desk) {
    use Action::*;
    ui.menu_button("File", |ui| {
        items(ui, desk, &[&[Open]]);
        ui.menu_button("Recent", |ui| recent(ui, desk));
        let captures = [Screenshot, RecordAnimation, RecordButtons];
        items(ui, desk, &[&[Watch], &captures, &[Quit]]);
    });
    ui.menu_button("Game", |ui| {
        items(
            ui,
            desk,
            &[&[Pause, StepForward, StepBack, SlowMotion], &[Reset]],
        );
    });
    ui.menu_button("States", |ui| {
        items(ui, desk, &[&[SaveState, LoadState], &[Undo, Redo], &[]]);
        slots(ui, desk);
    });
    ui.menu_button("Overlay", |ui| {
        overlays(ui, desk);
        ui.separator();
        let marks = Action::MARKS.map(|(action, _)| action);
        ui.menu_button("Marks", |ui| items(ui, desk, &[&marks]));
        items(ui, desk, &[&[Legend]]);
        let stops = [PauseOnHit, PauseOnTunnel, PauseOnZone];
        items(
            ui,
            desk,
            &[
                &[],
                &stops,
                &[Contacts, Inspector],
                &[Learn, SaveLearned, StarterProfile],
            ],
        );
    });
    ui.menu_button("Options", |ui| {
        items(ui, desk, &[&[Fullscreen, Mute], &[Settings, Keys]]);
    });
}

/// Menu items in groups, with a line between.
fn items(ui: &mut Ui, desk: &mut Desk, groups: &[&[Action]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &action in *group {
            let is_on = desk.player.is_on(action);
            if item(ui, action.label(), is_on, desk.key(action)) {
                desk.act(action);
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

fn recent(ui: &mut Ui, desk: &mut Desk) {
    if desk.player.settings.recent.is_empty() {
        ui.weak("None yet");
    }
    for rom in &desk.player.settings.recent {
        let name = rom.file_name().unwrap_or_default().to_string_lossy();
        if ui
            .button(name)
            .on_hover_text(rom.to_string_lossy())
            .clicked()
        {
            desk.send(Command::Open(rom.clone()));
        }
    }
}

fn slots(ui: &mut Ui, desk: &mut Desk) {
    for (slot, action) in Action::SLOTS.into_iter().enumerate() {
        let contents = desk
            .player
            .play
            .slot_file(slot)
            .map_or("empty".to_owned(), |(saved, _)| age(saved));
        let label = format!("{}: {contents}", action.label());
        if item(ui, &label, slot == desk.player.play.slot, desk.key(action)) {
            desk.act(action);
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

fn overlays(ui: &mut Ui, desk: &mut Desk) {
    let is_guessing = desk.player.play.game.session.scene().profile.is_none();
    let boxes = if is_guessing {
        "Guessed hitboxes"
    } else {
        "The game's hitboxes"
    };
    for (overlay, label) in [
        (Overlay::Off, "Off"),
        (Overlay::Game, boxes),
        (Overlay::Sprites, "Hardware sprites"),
    ] {
        let is_next = desk.player.overlay.next() == overlay;
        let key = is_next.then(|| desk.key(Action::Overlay));
        if item(
            ui,
            label,
            desk.player.overlay == overlay,
            key.unwrap_or_default(),
        ) {
            desk.send(Command::ShowOverlay(overlay));
        }
    }
}

fn status(ui: &mut Ui, desk: &mut Desk) {
    let mut say = |text: RichText| ui.add(egui::Label::new(text).truncate());
    for (action, mark) in [
        (Action::RecordAnimation, "REC"),
        (Action::RecordButtons, "REC buttons"),
        (Action::Mute, "Muted"),
    ] {
        if desk.player.is_on(action) {
            say(RichText::new(mark).color(ATTENTION));
        }
    }
    let learning = desk.player.play.learning_progress();
    if let Some(percent) = learning {
        say(RichText::new(format!("Learning {percent}%")).color(ATTENTION));
    }
    let hint = desk
        .player
        .hint_at_learning()
        .filter(|_| learning.is_none());
    for text in describe_motion(desk).into_iter().chain(hint) {
        say(text.into());
    }
}

fn describe_motion(desk: &Desk) -> Option<String> {
    Some(match desk.player.motion() {
        // The picture on show is that of the last frame to end, as in the contacts and the log.
        Motion::Paused => match desk.player.play.frame().checked_sub(1) {
            Some(frame) => format!("Paused after frame {frame}"),
            None => "Paused".to_owned(),
        },
        Motion::Rewinding => "Rewinding".to_owned(),
        Motion::Fast(times) => format!("Speed ×{times}"),
        Motion::Slow(times) => format!("Speed 1/{times}"),
        Motion::Normal if desk.player.play.sources().rom.is_none() => {
            format!("{} opens a ROM", desk.key(Action::Open))
        }
        Motion::Normal => return None,
    })
}
