//! What egui draws: the menu bar, the panels and the notices. It reads the player, changes
//! nothing, and returns commands.

mod contacts;
mod desk;
mod dialog;
mod hover;
mod inspector;
mod keys;
mod legend;
mod menu;
mod open;
mod quit;
mod settings;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{CentralPanel, Color32, Context, Key, Panel, Rect, Sense, Ui, vec2};

use self::desk::Desk;
use self::dialog::{MARGIN, MENU_HEIGHT};
use self::inspector::InspectorPane;
use self::open::Chooser;
use super::command::Command;
use super::display::Shape;
use super::input::Action;
use super::layout::fit_picture;
use super::player::Player;
use ::inspector::ATTENTION;

const CONTACTS_WIDTH: f32 = 340.0;
/// How long the pointer, and a menu bar that hides, stay after the mouse last moved.
const POINTER_SECONDS: f32 = 2.0;
const NOTICE_PLATE: Color32 = Color32::from_rgb(40, 44, 52);

/// The shape that the window needs for the picture and all that is beside it.
pub fn shape(player: &Player) -> Shape {
    let video = &player.settings.video;
    let room_for = |is_shown, size| if is_shown { size } else { 0.0 };
    let own = vec2(
        room_for(has_own_contacts(player), CONTACTS_WIDTH),
        room_for(!video.hide_menu, MENU_HEIGHT),
    );
    Shape {
        scale: video.scale.0,
        margins: own + inspector::margins(player),
    }
}

/// While the inspector is open, the contacts are one of its panels instead.
fn has_own_contacts(player: &Player) -> bool {
    player.shows_contacts && !player.is_inspecting()
}

/// The little that the interface remembers for itself.
pub struct Interface {
    settings_path: Option<PathBuf>,
    inspector: InspectorPane,
    chooser: Option<Chooser>,
    legend: legend::Samples,
    wants_pointer: bool,
}

impl Interface {
    /// Sets the look.
    pub fn new(context: &Context, settings_path: Option<&Path>) -> Self {
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.popup_shadow = egui::Shadow::NONE;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
            style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        });
        Self {
            settings_path: settings_path.map(Path::to_owned),
            inspector: InspectorPane::default(),
            chooser: None,
            legend: legend::Samples::default(),
            wants_pointer: true,
        }
    }

    /// False once the pointer has lain idle over the picture.
    pub fn wants_pointer(&self) -> bool {
        self.wants_pointer
    }

    /// Draws it all, adds what was asked for to `commands`, and says where the picture goes.
    pub fn show(&mut self, ui: &mut Ui, player: &Player, commands: &mut Vec<Command>) -> Rect {
        let desk = &mut Desk { player, commands };
        let context = &ui.ctx().clone();
        let is_menu_open = egui::Popup::is_any_open(context);
        if !is_menu_open && ui.input(|input| input.key_pressed(Key::Escape)) {
            escape(desk);
        }
        let still_for = ui.input(|input| input.pointer.time_since_last_movement());
        let is_pointing = still_for < POINTER_SECONDS;
        if is_pointing {
            context.request_repaint_after(Duration::from_secs_f32(POINTER_SECONDS - still_for));
        }

        menu_bar(ui, desk, is_pointing || is_menu_open);
        if has_own_contacts(player) {
            let panel = Panel::right("contacts")
                .resizable(false)
                .exact_size(CONTACTS_WIDTH);
            panel.show(ui, |ui| contacts::show(ui, desk));
        }
        self.inspector.show(ui, desk);
        let picture = CentralPanel::no_frame().show(ui, |ui| {
            let whole_numbers = player.settings.video.whole_number_scaling;
            let picture = fit_picture(ui.max_rect(), ui.pixels_per_point(), whole_numbers);
            let response = ui.allocate_rect(picture, Sense::CLICK | Sense::DRAG);
            self.inspector.show_over_picture(ui, &response, desk);
            self.wants_pointer = is_pointing || player.transport.is_paused || !response.hovered();
            if self.wants_pointer {
                hover::show(&response, player);
            }
            picture
        });

        keys::show(context, desk);
        legend::show(context, desk, &mut self.legend);
        settings::show(context, desk, self.settings_path.as_deref());
        open::show(context, desk, &mut self.chooser);
        quit::show(context, desk);
        notices(ui, player, picture.response.rect);
        picture.inner
    }
}

/// Closes whatever is in the way, and failing that, leaves fullscreen.
fn escape(desk: &mut Desk) {
    match desk.player.dialogs.first() {
        Some(&dialog) => desk.send(Command::Close(dialog)),
        None if desk.player.settings.video.fullscreen => desk.act(Action::Fullscreen),
        None => {}
    }
}

/// In a window the bar has room of its own. Otherwise it lies over the picture when `is_wanted`.
fn menu_bar(ui: &mut Ui, desk: &mut Desk, is_wanted: bool) {
    let has_own_room = desk.player.settings.video.has_fixed_menu();
    let strip = Rect::from_min_size(ui.max_rect().min, vec2(ui.available_width(), MENU_HEIGHT));
    let is_hovered = ui
        .input(|input| input.pointer.hover_pos())
        .is_some_and(|at| strip.contains(at));
    let mut bar = |ui: &mut Ui| {
        let panel = Panel::top("menu").resizable(false).exact_size(MENU_HEIGHT);
        panel
            .show_separator_line(false)
            .show(ui, |ui| menu::show(ui, desk));
    };
    if has_own_room {
        bar(ui);
    } else if is_wanted || is_hovered {
        let area = egui::Area::new("floating menu".into()).fixed_pos(strip.min);
        area.show(ui.ctx(), |ui| {
            ui.set_max_size(strip.size());
            bar(ui);
        });
    }
}

/// They lie on the picture, and so under any menu or dialog.
fn notices(ui: &Ui, player: &Player, room: Rect) {
    let painter = ui.painter_at(room);
    let padding = vec2(MARGIN, MARGIN / 2.0);
    let mut corner = room.left_top() + vec2(MARGIN, MARGIN);
    corner.y = corner.y.max(MENU_HEIGHT + MARGIN);
    for notice in player.notices.iter() {
        let colour = if notice.is_warning {
            ATTENTION
        } else {
            Color32::WHITE
        };
        let font = egui::FontId::proportional(14.0);
        let text = painter.layout(
            notice.text.clone(),
            font,
            colour,
            room.width() - MARGIN * 4.0,
        );
        let plate = Rect::from_min_size(corner, text.size() + padding * 2.0);
        painter.rect_filled(plate, 0.0, NOTICE_PLATE);
        painter.galley(corner + padding, text, colour);
        corner.y = plate.bottom() + MARGIN / 2.0;
    }
}
