//! Pictures made of the console's pixels: showing them, marking them and pointing at them.

use egui::{
    Color32, ColorImage, Painter, Pos2, Rangef, Response, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, pos2, vec2,
};
use hitbox::{Point, Rect};

/// The four shades, lightest first.
pub const GREYS: [Color32; 4] = [
    Color32::from_gray(0xFF),
    Color32::from_gray(0xAA),
    Color32::from_gray(0x55),
    Color32::from_gray(0x00),
];

/// A picture is not shrunk to fit less than this.
const LEAST_HEIGHT: f32 = 384.0;

/// A texture that is painted afresh each time it is shown.
#[derive(Default)]
pub struct Sheet(Option<TextureHandle>);

impl Sheet {
    /// Fills it from the colour at each (x, y).
    pub fn paint(
        &mut self,
        ui: &Ui,
        size: [usize; 2],
        colour: impl Fn(usize, usize) -> Color32,
    ) -> &TextureHandle {
        let mut image = ColorImage::filled(size, Color32::BLACK);
        for (y, row) in image.pixels.chunks_mut(size[0]).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = colour(x, y);
            }
        }
        match self.0.take() {
            Some(mut texture) => {
                texture.set(image, TextureOptions::NEAREST);
                self.0.insert(texture)
            }
            None => self.0.insert(
                ui.ctx()
                    .load_texture("sheet", image, TextureOptions::NEAREST),
            ),
        }
    }
}

/// A picture on screen, addressed in its own pixels.
pub struct Canvas {
    pub response: Response,
    painter: Painter,
    /// The points to one of its pixels.
    scale: Vec2,
}

impl Canvas {
    /// For a picture of `size` pixels that someone else draws in `response`'s place.
    pub fn over(ui: &Ui, response: Response, [width, height]: [usize; 2]) -> Self {
        Self {
            painter: ui.painter_at(response.rect),
            scale: response.rect.size() / vec2(width as f32, height as f32),
            response,
        }
    }

    /// Adds `texture` to `ui`, as large as fits with even pixels. In a low panel it scrolls.
    pub fn add(ui: &mut Ui, texture: &TextureHandle) -> Self {
        let density = ui.pixels_per_point();
        let room = vec2(
            ui.available_width(),
            ui.available_height().max(LEAST_HEIGHT),
        );
        let fit = (room * density / texture.size_vec2()).min_elem();
        // At half the size it could have, a picture is harder to read than with uneven pixels.
        let scale = if (1.5..2.0).contains(&fit) {
            1.5
        } else {
            fit.floor().max(1.0)
        };
        let response = ui.allocate_response(texture.size_vec2() * scale / density, Sense::hover());
        let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter()
            .image(texture.id(), response.rect, whole, Color32::WHITE);
        Self::over(ui, response, texture.size())
    }

    /// Where `rect` is in the window.
    pub fn place(&self, rect: Rect) -> egui::Rect {
        let corner = vec2(rect.x1 as f32, rect.y1 as f32) * self.scale;
        let size = vec2(rect.width() as f32, rect.height() as f32) * self.scale;
        egui::Rect::from_min_size(self.response.rect.min + corner, size)
    }

    /// A distance in the window, to the nearest pixel.
    pub fn pixels_in(&self, distance: Vec2) -> Point {
        let pixels = (distance / self.scale).round();
        Point::new(pixels.x as i32, pixels.y as i32)
    }

    /// The pixel under the pointer.
    pub fn hovered(&self) -> Option<Point> {
        let distance = self.response.hover_pos()? - self.response.rect.min;
        let pixel = self.pixels_in(distance - self.scale / 2.0);
        let size = self.pixels_in(self.response.rect.size());
        Some(Point::new(
            pixel.x.clamp(0, size.x - 1),
            pixel.y.clamp(0, size.y - 1),
        ))
    }

    /// Draws a line just inside `rect`.
    pub fn outline(&self, rect: Rect, colour: Color32) {
        let stroke = Stroke::new(2.0, colour);
        self.painter
            .rect_stroke(self.place(rect), 0.0, stroke, StrokeKind::Inside);
    }

    /// Draws faint lines between cells that are `side` pixels square.
    pub fn grid(&self, side: usize) {
        let stroke = Stroke::new(1.0, Color32::from_rgba_unmultiplied(96, 140, 190, 90));
        let (area, cell) = (self.response.rect, self.scale * side as f32);
        let lines = |range: Rangef, step: f32| {
            (1..(range.span() / step).round() as usize).map(move |at| range.min + at as f32 * step)
        };
        for x in lines(area.x_range(), cell.x) {
            self.painter.vline(x, area.y_range(), stroke);
        }
        for y in lines(area.y_range(), cell.y) {
            self.painter.hline(area.x_range(), y, stroke);
        }
    }

    /// Draws a grip on the middle of each edge of `rect`.
    pub fn grips(&self, rect: Rect, colour: Color32) {
        let at = self.place(rect);
        for middle in [
            at.left_center(),
            at.right_center(),
            at.center_top(),
            at.center_bottom(),
        ] {
            let grip = egui::Rect::from_center_size(middle, Vec2::splat(7.0));
            self.painter.rect_filled(grip, 0.0, colour);
        }
    }
}
