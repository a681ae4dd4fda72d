//! The forty objects as the picture on show had them, and how many each line was asked to draw.

use bus::{Frame, HEIGHT, Object};
use debugger::video::{OBJECTS_PER_LINE, TILE_SIDE, object_at, object_shade, objects_by_line};
use egui::{Align2, Color32, RichText, ScrollArea, Sense, Stroke, TextureHandle, Ui, pos2, vec2};
use hitbox::{Entity, Rect, Scene};

use crate::canvas::{Canvas, GREYS, Sheet};
use crate::desk::Desk;
use crate::traps;
use crate::widgets::{ATTENTION, NAMED, SELECTED, fixed_font};

const TRANSPARENT: Color32 = Color32::from_rgb(104, 168, 214);
const PICTURE_SCALE: f32 = 2.0;
/// Where the text of a row starts, past its picture.
const TEXT_LEFT: f32 = 26.0;
const CHART_HEIGHT: f32 = 40.0;
/// The count at the top of the chart.
const CHART_TOP: f32 = 15.0;

#[derive(Default)]
pub struct Objects {
    selected: Option<u8>,
    /// It was picked on screen, so its row may be out of sight.
    wants_scroll: bool,
    sheet: Sheet,
}

impl Objects {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        budget(ui, desk.session.machine().picture());
        ui.horizontal(|ui| self.offer_to_watch(ui, desk));

        let (machine, scene) = (desk.session.machine(), desk.session.scene());
        let picture = machine.picture();
        let size = [TILE_SIDE * Object::SLOTS, picture.object_height().into()];
        let texture = self.sheet.paint(ui, size, |x, y| {
            let shade = object_shade(machine, picture.oam_entry(x / TILE_SIDE), x % TILE_SIDE, y);
            shade.map_or(TRANSPARENT, |shade| GREYS[usize::from(shade)])
        });
        ui.horizontal(|ui| {
            ui.add_space(TEXT_LEFT);
            ui.label(
                RichText::new("slot    x    y  tile  flags    entity")
                    .monospace()
                    .color(NAMED),
            );
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for slot in 0..Object::SLOTS as u8 {
                let is_selected = self.selected == Some(slot);
                let response = row(ui, texture, picture, scene, slot, is_selected);
                if is_selected && std::mem::take(&mut self.wants_scroll) {
                    response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                }
                if response.clicked() {
                    self.selected = (!is_selected).then_some(slot);
                }
            }
        });
    }

    fn offer_to_watch(&self, ui: &mut Ui, desk: &mut Desk) {
        let scene = desk.session.scene();
        let Some(entity) = self.selected.and_then(|slot| owner(scene, slot)).cloned() else {
            ui.weak("Click a row, or an object on screen.");
            return;
        };
        let label = format!(
            "Break when the position of {} is next written",
            entity.label
        );
        if ui.button(label).clicked() {
            traps::watch_entity(desk, entity);
        }
    }

    /// Outlines the selected object on screen, wherever the picture used its slot.
    pub fn mark(&self, screen: &Canvas, desk: &Desk) {
        let objects = desk.session.machine().picture().objects().iter();
        for drawn in objects.filter(|drawn| Some(drawn.slot) == self.selected) {
            screen.outline(Rect::of_object(drawn).grown(1), SELECTED);
        }
    }

    /// Selects the object that was clicked on screen, and says whether there was one.
    pub fn pick(&mut self, screen: &Canvas, desk: &Desk) -> bool {
        let Some(pixel) = screen.hovered().filter(|_| screen.response.clicked()) else {
            return false;
        };
        self.selected = object_at(desk.session.machine().picture(), pixel);
        self.wants_scroll = self.selected.is_some();
        self.wants_scroll
    }
}

fn owner(scene: &Scene, slot: u8) -> Option<&Entity> {
    let mut owned = scene.objects.iter().zip(&scene.owners);
    let index = owned.find_map(|(drawn, owner)| owner.filter(|_| drawn.slot == slot))?;
    scene.entities.get(index)
}

fn row(
    ui: &mut Ui,
    sheet: &TextureHandle,
    picture: &Frame,
    scene: &Scene,
    slot: u8,
    is_selected: bool,
) -> egui::Response {
    let size = vec2(TILE_SIDE as f32, sheet.size_vec2().y) * PICTURE_SCALE;
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), size.y + 4.0), Sense::CLICK);
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (painter, visuals) = (ui.painter(), ui.visuals());
    if is_selected {
        painter.rect_filled(rect, 0.0, visuals.selection.bg_fill);
    }
    let [left, right] = [slot, slot + 1].map(|slot| f32::from(slot) / Object::SLOTS as f32);
    let part = egui::Rect::from_x_y_ranges(left..=right, 0.0..=1.0);
    let place = egui::Rect::from_min_size(rect.min + vec2(2.0, 2.0), size);
    painter.image(sheet.id(), place, part, Color32::WHITE);

    let object = picture.oam_entry(slot.into());
    let uses = || picture.objects().iter().filter(|drawn| drawn.slot == slot);
    let (colour, remark) = if uses().any(|drawn| drawn.dropped_rows != 0) {
        (ATTENTION, " (lost)")
    } else if uses().any(|drawn| Rect::of_object(drawn).overlaps(Rect::SCREEN)) {
        (
            visuals.strong_text_color(),
            if uses().count() > 1 { " (reused)" } else { "" },
        )
    } else {
        (visuals.weak_text_color(), "")
    };
    let (x, y, tile, flags) = (object.left(), object.top(), object.tile, flags(object));
    let entity = owner(scene, slot).map_or("", |entity| &entity.label);
    let text = format!("{slot:4} {x:4} {y:4}   ${tile:02X}  {flags}  {entity}{remark}");
    let start = rect.left_center() + vec2(TEXT_LEFT, 0.0);
    painter.text(start, Align2::LEFT_CENTER, text, fixed_font(ui), colour);
    response.on_hover_text("Flags: Behind the background, Y flip, X flip, and the palette")
}

fn flags(object: Object) -> String {
    let letter = |is_set, letter| if is_set { letter } else { '-' };
    let behind = letter(object.is_behind_background(), 'B');
    let (y, x) = (letter(object.flips_y(), 'Y'), letter(object.flips_x(), 'X'));
    format!("{:02X} {behind}{y}{x}{}", object.flags, object.palette())
}

/// A bar for each line, from the top of the screen at the left.
fn budget(ui: &mut Ui, picture: &Frame) {
    let counts = objects_by_line(picture);
    let most = counts.iter().copied().max().unwrap_or_default();
    match counts
        .iter()
        .filter(|&&count| count > OBJECTS_PER_LINE)
        .count()
    {
        0 => ui.label(format!(
            "Objects on lines 0 to 143: at most {most} of the {OBJECTS_PER_LINE} allowed"
        )),
        over => ui.colored_label(
            ATTENTION,
            format!("Objects on lines 0 to 143: up to {most}; {over} lines lose some"),
        ),
    };
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), CHART_HEIGHT), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
    let x_of = |line: usize| rect.left() + rect.width() * line as f32 / HEIGHT as f32;
    let y_of = |count: u8| rect.bottom() - rect.height() * f32::from(count) / CHART_TOP;
    let mut line = 0;
    for run in counts.chunk_by(|a, b| a == b) {
        let colour = if run[0] > OBJECTS_PER_LINE {
            ATTENTION
        } else {
            NAMED
        };
        let top_left = pos2(x_of(line), y_of(run[0]));
        line += run.len();
        painter.rect_filled(
            egui::Rect::from_min_max(top_left, pos2(x_of(line), rect.bottom())),
            0.0,
            colour,
        );
    }
    painter.hline(
        rect.x_range(),
        y_of(OBJECTS_PER_LINE),
        Stroke::new(1.0, Color32::GRAY),
    );
    let chart = Canvas::over(ui, response, [HEIGHT, 1]);
    if let Some(pixel) = chart.hovered() {
        let text = format!("Line {}: {} objects", pixel.x, counts[pixel.x as usize]);
        chart.response.on_hover_text_at_pointer(text);
    }
}
