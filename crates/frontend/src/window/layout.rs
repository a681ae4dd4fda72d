//! Where the picture goes in the window.

use egui::{Pos2, Rect, Vec2, vec2};

/// The console's screen, in its own pixels.
pub const SCREEN: Vec2 = vec2(ppu::WIDTH as f32, ppu::HEIGHT as f32);

/// The largest picture that fits in the middle of `room`. Both are in points, but the picture
/// lies on whole pixels of the display, and with `whole_numbers` so does each of its own.
pub fn fit_picture(room: Rect, pixels_per_point: f32, whole_numbers: bool) -> Rect {
    let pixels = (room.size() * pixels_per_point).round();
    let scale = (pixels / SCREEN).min_elem();
    let scale = if whole_numbers && scale >= 1.0 {
        scale.floor()
    } else {
        scale
    };
    let size = (SCREEN * scale).round().max(Vec2::splat(1.0));
    let corner = (room.min * pixels_per_point).round() + ((pixels - size) / 2.0).floor();
    Rect::from_min_size(corner, size) / pixels_per_point
}

/// The pixel of the console's screen that lies under `pointer`.
pub fn pixel_at(pointer: Pos2, picture: Rect) -> hitbox::Point {
    let pixel = ((pointer - picture.min) / picture.size() * SCREEN).floor();
    hitbox::Point::new(pixel.x as i32, pixel.y as i32)
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect::from_min_size(pos2(x, y), vec2(width, height))
    }

    #[test]
    fn whole_number_scaling_leaves_a_border() {
        let room = rect(0.0, 0.0, 1920.0, 1080.0);
        assert_eq!(
            fit_picture(room, 1.0, true),
            rect(400.0, 36.0, 1120.0, 1008.0)
        );
        assert_eq!(
            fit_picture(room, 1.0, false),
            rect(360.0, 0.0, 1200.0, 1080.0)
        );
    }

    #[test]
    fn on_a_dense_display_it_is_the_pixels_that_are_whole() {
        let picture = fit_picture(rect(0.0, 24.0, 600.0, 600.0), 2.0, true);
        assert_eq!(picture, rect(20.0, 72.0, 560.0, 504.0));
        assert_eq!(
            pixel_at(pos2(23.5, 575.9), picture),
            hitbox::Point::new(1, 143)
        );
    }

    #[test]
    fn a_tiny_window_still_has_a_picture() {
        assert_eq!(
            fit_picture(rect(0.0, 0.0, 80.0, 72.0), 1.0, true).width(),
            80.0
        );
        assert!(fit_picture(Rect::ZERO, 1.0, true).is_positive());
    }
}
