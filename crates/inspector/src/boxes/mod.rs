//! The box editor: drag a box over the paused game, and save the profile with its comments kept.

mod drag;

use egui::{Button, DragValue, Grid, ScrollArea, Ui};
use hitbox::{BoxId, Entity, Rect, Scene};
use session::Command;

use self::drag::Drag;
use crate::canvas::Canvas;
use crate::desk::{Desk, Request};
use crate::widgets::{ATTENTION, NAMED, SELECTED};

const NO_PROFILE: &str = "No profile applies to this picture, so its boxes are only fitted to the art. \
    Write a starter profile from the menu, and then edit its boxes here.";

#[derive(Default)]
pub struct BoxEditor {
    selected: Option<BoxId>,
    drag: Option<(Editable, Drag)>,
}

/// A box on screen that the profile defines.
#[derive(Clone)]
struct Editable {
    id: BoxId,
    rect: Rect,
    entity: Entity,
}

fn editables(scene: &Scene) -> Vec<Editable> {
    let mut all = Vec::new();
    for entity in &scene.entities {
        all.extend(scene.boxes_of(entity).iter().filter_map(|hitbox| {
            Some(Editable {
                id: hitbox.source?,
                rect: hitbox.rect,
                entity: entity.clone(),
            })
        }));
    }
    all
}

impl BoxEditor {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(profile) = desk.session.tracker().profile() else {
            ui.label(NO_PROFILE);
            return;
        };
        let name = profile.name().to_owned();
        commands(ui, desk, &name);
        ui.weak(match desk.is_paused {
            true => "Drag a box or its edges on screen, or change its offsets here.",
            false => "Pause the game to drag boxes on screen.",
        });
        let grid = Grid::new("boxes")
            .striped(true)
            .min_col_width(0.0)
            .spacing([6.0, 5.0]);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            grid.show(ui, |ui| {
                for heading in ["entity, pose", "left", "right", "top", "bottom", "key"] {
                    ui.strong(heading);
                }
                ui.end_row();
                for editable in editables(desk.session.scene()) {
                    self.row(ui, desk, &editable);
                }
            });
        });
    }

    fn row(&mut self, ui: &mut Ui, desk: &mut Desk, editable: &Editable) {
        let Editable { id, rect, entity } = editable;
        let name = format!("{} {}", entity.label, entity.pose.unwrap_or_default());
        ui.selectable_value(&mut self.selected, Some(*id), name);
        let before = entity.to_offsets(*rect);
        let mut offsets = before;
        for (value, range) in [
            (&mut offsets.x1, i32::MIN..=before.x2),
            (&mut offsets.x2, before.x1..=i32::MAX),
            (&mut offsets.y1, i32::MIN..=before.y2),
            (&mut offsets.y2, before.y1..=i32::MAX),
        ] {
            ui.add(
                DragValue::new(value)
                    .range(range)
                    .speed(0.1)
                    .update_while_editing(false),
            );
        }
        let profile = desk.session.tracker().profile();
        ui.weak(profile.and_then(|it| it.box_key(*id)).unwrap_or_default());
        ui.end_row();
        if offsets != before {
            self.change(desk, *id, offsets);
        }
    }

    /// Outlines the boxes on the paused screen, and lets them be dragged.
    pub fn drag(&mut self, screen: &Canvas, desk: &mut Desk) {
        if !desk.is_paused {
            self.drag = None;
            return;
        }
        let mut boxes = editables(desk.session.scene());
        // Where boxes overlap, the selected one is taken first and drawn last.
        boxes.sort_by_key(|editable| Some(editable.id) != self.selected);
        let response = &screen.response;
        let (origin, pointer) = response
            .ctx
            .input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        let under = origin
            .or(pointer)
            .filter(|_| response.contains_pointer())
            .and_then(|at| {
                let grab =
                    |it: &Editable| Some((it.clone(), Drag::start(screen.place(it.rect), at)?));
                boxes.iter().find_map(grab)
            });
        if let Some((_, drag)) = self.drag.as_ref().or(under.as_ref()) {
            response.ctx.set_cursor_icon(drag.cursor());
        }
        if response.clicked() || response.drag_started() {
            self.selected = under.as_ref().map(|(editable, _)| editable.id);
            self.drag = under.filter(|_| response.drag_started());
        }

        let dragged = self
            .drag
            .as_ref()
            .zip(pointer)
            .map(|((editable, drag), pointer)| {
                let rect = drag.apply(editable.rect, screen.pixels_in(pointer - drag.origin));
                (editable.id, editable.entity.to_offsets(rect))
            });
        for Editable { id, rect, entity } in boxes.iter().rev() {
            let preview = dragged.filter(|(dragged, _)| dragged == id);
            let rect = preview.map_or(*rect, |(_, offsets)| entity.to_screen(offsets));
            if self.selected == Some(*id) {
                screen.outline(rect, SELECTED);
                screen.grips(rect, SELECTED);
            } else {
                screen.outline(rect, NAMED);
            }
        }
        if !response.dragged()
            && let Some((editable, _)) = self.drag.take()
            && let Some((id, offsets)) = dragged
            && offsets != editable.entity.to_offsets(editable.rect)
        {
            self.change(desk, id, offsets);
        }
    }

    fn change(&mut self, desk: &mut Desk, id: BoxId, offsets: Rect) {
        self.selected = Some(id);
        match desk
            .session
            .tracker()
            .profile()
            .map(|it| it.with_box(id, offsets))
        {
            Some(Ok(edited)) => desk.send(Command::EditProfile(edited.into())),
            Some(Err(error)) => desk.requests.push(Request::Warn(error.to_string())),
            None => {}
        }
    }
}

fn commands(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let applied = desk.session.applied_profile();
    let is_edited = applied.is_some_and(|index| desk.session.profiles()[index].is_edited());
    ui.horizontal_wrapped(|ui| {
        ui.strong(name);
        if ui.add_enabled(is_edited, Button::new("Save")).clicked() {
            desk.requests.push(Request::SaveProfile);
        }
        if ui.add_enabled(is_edited, Button::new("Undo")).clicked() {
            desk.send(Command::UndoProfileEdit);
        }
        if is_edited {
            ui.colored_label(ATTENTION, "not saved");
        }
    });
    ui.label(
        desk.profile_file
            .unwrap_or("This profile is built in. Saving makes a copy for this ROM."),
    );
}
