//! The key to the overlay's marks.

use egui::{
    Color32, ColorImage, Context, Pos2, Rect, RichText, TextureHandle, TextureOptions, pos2,
};
use overlay::LegendItem;

use super::desk::Desk;
use super::dialog;
use crate::window::command::Dialog;
use crate::window::input::Action;

/// The key's lines with their pictures, made when it is first opened.
#[derive(Default)]
pub struct Samples(Option<Vec<(LegendItem, TextureHandle)>>);

/// Shows the key, if it is open.
pub fn show(context: &Context, desk: &mut Desk, samples: &mut Samples) {
    dialog::show(
        context,
        desk,
        Dialog::Legend,
        Action::Legend.label(),
        |ui, desk| {
            for (item, texture) in samples.0.get_or_insert_with(|| load(context)) {
                let switch = Action::MARKS.into_iter().find(|it| Some(it.1) == item.mark);
                let is_off = switch.is_some_and(|(action, _)| !desk.player.is_on(action));
                let text = match is_off {
                    true => RichText::new(format!("{} Now off.", item.meaning)).weak(),
                    false => RichText::new(item.meaning),
                };
                ui.horizontal(|ui| {
                    // `Ui::image` feathers past the texture's edge, which SDL refuses.
                    let (_, place) = ui.allocate_space(texture.size_vec2());
                    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                    ui.painter()
                        .image(texture.id(), place, whole, Color32::WHITE);
                    ui.add(egui::Label::new(text).wrap());
                });
            }
        },
    );
}

fn load(context: &Context) -> Vec<(LegendItem, TextureHandle)> {
    let with_texture = |item: LegendItem| {
        let size = item.sample.size();
        let size = [size.width as usize, size.height as usize];
        let image = ColorImage::from_rgba_unmultiplied(size, item.sample.rgba());
        let texture = context.load_texture(item.meaning, image, TextureOptions::NEAREST);
        (item, texture)
    };
    overlay::legend().into_iter().map(with_texture).collect()
}
