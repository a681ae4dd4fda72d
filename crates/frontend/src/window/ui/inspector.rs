//! The inspector's place in the window, and the buttons that run and step the game.

use std::ops::RangeInclusive;
use std::path::Path;

use egui::{Button, Panel, Response, Ui, Vec2, vec2};
use inspector::{Inspector, Request, Subject};

use super::desk::Desk;
use crate::window::command::Command;
use crate::window::input::Action;
use crate::window::layout::SCREEN;
use crate::window::player::Player;

/// The widths that suit one panel, and two side by side.
const ONE_PANEL: RangeInclusive<f32> = 420.0..=600.0;
const TWO_PANELS: RangeInclusive<f32> = 800.0..=1200.0;
const COMFORTABLE_HEIGHT: f32 = 576.0;

/// What the inspector adds to the size of the window.
pub fn margins(player: &Player) -> Vec2 {
    let picture_height = SCREEN.y * player.settings.video.scale.0 as f32;
    let lacking = (COMFORTABLE_HEIGHT - picture_height).max(0.0);
    match player.is_inspecting() {
        true => vec2(*ONE_PANEL.start(), lacking),
        false => Vec2::ZERO,
    }
}

/// The inspector, and what was switched on when it was last drawn.
#[derive(Default)]
pub struct InspectorPane {
    inspector: Inspector,
    was_open: bool,
    showed_contacts: bool,
}

impl InspectorPane {
    /// Shows the panels at the right, if the inspector is open.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (is_open, session) = (desk.player.is_inspecting(), &desk.player.play.game.session);
        let was_open = std::mem::replace(&mut self.was_open, is_open);
        let showed_contacts =
            std::mem::replace(&mut self.showed_contacts, desk.player.shows_contacts);
        if !is_open {
            return;
        }
        if showed_contacts != self.showed_contacts || !was_open && showed_contacts {
            self.inspector.reveal_contacts();
        }

        // It was a step that opened it.
        if !was_open && session.debugger().cause(session.machine()).is_some() {
            self.inspector.reveal_code(session);
        }
        let by_instruction = self.inspector.steps_by_instruction();
        if by_instruction != desk.player.transport.steps_by_instruction {
            desk.send(Command::StepByInstruction(by_instruction));
        }
        let (columns, width) = share_of(ui.available_size());
        let panel = Panel::right("inspector").resizable(false).exact_size(width);
        panel.show(ui, |ui| {
            toolbar(ui, desk);
            consult(desk, |subject| self.inspector.panels(ui, columns, subject));
        });
    }

    /// Lets the inspector mark the picture and take its clicks, if it is open.
    pub fn show_over_picture(&mut self, ui: &Ui, picture: &Response, desk: &mut Desk) {
        if desk.player.is_inspecting() {
            consult(desk, |subject| {
                self.inspector.over_picture(ui, picture, subject)
            });
        }
    }
}

/// Has `look` show the inspector the game, and passes on what it asks for.
fn consult(desk: &mut Desk, look: impl FnOnce(Subject) -> Vec<Request>) {
    let game = &desk.player.play.game;
    let profile_file = game.profile_file().map(Path::to_string_lossy);
    let mut subject = Subject::new(&game.session, desk.player.transport.is_paused);
    subject.profile_file = profile_file.as_deref();
    let requests = look(subject).into_iter();
    desk.commands.extend(requests.map(Command::Inspector));
}

/// How many panels there is room for, and their width: what the picture can spare.
fn share_of(room: Vec2) -> (usize, f32) {
    let within = |width: f32, range: RangeInclusive<f32>| width.clamp(*range.start(), *range.end());
    let spare = (room.x - room.y * SCREEN.x / SCREEN.y).floor();
    // The second panel is worth a smaller picture, once that still has half the window.
    match spare.max(room.x / 2.0) >= *TWO_PANELS.start() {
        true => (2, within(spare, TWO_PANELS)),
        false => (1, within(spare, ONE_PANEL).min(room.x)),
    }
}

fn toolbar(ui: &mut Ui, desk: &mut Desk) {
    let run_or_pause = if desk.player.transport.is_paused {
        "Run"
    } else {
        "Pause"
    };
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, action) in [
            (run_or_pause, Action::Pause),
            ("Frame", Action::StepForward),
            ("Into", Action::StepInto),
            ("Over", Action::StepOver),
            ("Out", Action::StepOut),
            ("Back into", Action::BackInto),
            ("Back over", Action::BackOver),
            ("Backwards", Action::RunBackwards),
        ] {
            let button = Button::new(name).shortcut_text(desk.key(action));
            let response = ui.add(button.min_size(vec2(72.0, 20.0)));
            if response.on_hover_text(action.label()).clicked() {
                desk.act(action);
            }
        }
    });
}
