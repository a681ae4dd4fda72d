//! The speeds of a pair, plotted around their hit.

use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, pos2, remap, vec2};
use hitbox::{ContactRecord, Point};

const HEIGHT: f32 = 96.0;
/// How many frames are shown before the hit, and after it.
const SPAN: f32 = 30.0;

fn speed(step: Point) -> f32 {
    (step.x as f32).hypot(step.y as f32)
}

/// Those that the overlay gives the two, unless it gives them the same.
fn colours(kinds: [usize; 2]) -> [Color32; 2] {
    let [a, b] = kinds
        .map(overlay::entity_colour)
        .map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    [a, if a == b { Color32::WHITE } else { b }]
}

/// Draws a line for each of the two, and an upright one at the hit.
pub fn speed_plot(ui: &mut Ui, record: &ContactRecord) {
    let (hit, colours) = (record.event.frame, colours(record.kinds));
    ui.horizontal_wrapped(|ui| {
        ui.colored_label(colours[0], record.event.a.as_str());
        ui.colored_label(colours[1], record.event.b.as_str());
        ui.weak(format!("pixels a tick, around frame {hit}"));
    });
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let (area, quiet) = (response.rect.shrink(4.0), ui.visuals().weak_text_color());
    painter.rect_filled(response.rect, 2.0, ui.visuals().extreme_bg_color);
    painter.vline(area.center().x, area.y_range(), Stroke::new(1.0, quiet));

    let speeds = record.moves.iter().flatten().map(|&(_, step)| speed(step));
    let top = speeds.fold(1.0, f32::max).ceil();
    for (number, corner, anchor) in [
        (top, area.left_top(), Align2::LEFT_TOP),
        (0.0, area.left_bottom(), Align2::LEFT_BOTTOM),
    ] {
        painter.text(corner, anchor, number, FontId::monospace(10.0), quiet);
    }
    for (moves, colour) in record.moves.iter().zip(colours) {
        let point = |&(frame, step): &(u64, Point)| {
            let after = frame.wrapping_sub(hit).cast_signed() as f32;
            pos2(
                remap(after, -SPAN..=SPAN, area.x_range()),
                remap(speed(step), 0.0..=top, area.bottom()..=area.top()),
            )
        };
        painter.line(moves.iter().map(point).collect(), Stroke::new(1.5, colour));
    }
}
