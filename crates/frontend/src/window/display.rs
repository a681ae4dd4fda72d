//! The SDL window: its size and title, the picture's texture, and egui on top.

use std::time::Duration;

use anyhow::{Context, Error, Result};
use egui::{Rect, Vec2, vec2};
use egui_sdl2::EguiCanvas;
use overlay::{Image, Overlay, Size};
use sdl2::event::Event;
use sdl2::keyboard::{Keycode, Scancode};
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::render::{Texture, WindowCanvas};
use sdl2::video::{FullscreenType, WindowPos};
use sdl2::{Sdl, VideoSubsystem};

use super::icon;
use super::layout::SCREEN;
use super::settings::Video;

const BORDER: Color = Color::RGB(12, 12, 14);
const BYTES_PER_PIXEL: usize = 4;
/// The texture only grows, and in steps, so that dragging the window's edge makes few of them.
const TEXTURE_STEP: u32 = 512;
/// The density for which one point is one pixel.
const USUAL_DPI: f32 = 96.0;

/// What decides the window's size, in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The multiple of the console's screen.
    pub scale: u32,
    /// The room that the menu bar and side panels take.
    pub margins: Vec2,
}

/// The window.
pub struct Display {
    egui: EguiCanvas,
    canvas: WindowCanvas,
    texture: Option<Texture>,
    shape: Shape,
    /// The window's units to a point, where the system leaves dense displays to the program.
    density: f32,
    is_fullscreen: bool,
    /// How much smaller than its shape the window is, to fit on the desktop.
    shortfall: Vec2,
}

impl Display {
    /// Opens the window.
    pub fn open(sdl: &Sdl, title: &str, settings: &Video, shape: Shape) -> Result<Self> {
        let video = sdl.video().map_err(Error::msg)?;
        let density = density(&video);
        let size = SCREEN * shape.scale as f32 * density + shape.margins * zoom(settings, density);
        let mut window = video.window(title, size.x as u32, size.y as u32);
        let mut window = window
            .position_centered()
            .resizable()
            .allow_highdpi()
            // SDL may make the window anew for the renderer, which would flash.
            .hidden()
            .build()?;
        window.set_minimum_size(SCREEN.x as u32, SCREEN.y as u32)?;
        window.set_icon(icon::draw()?);
        let mut canvas = match settings.vsync {
            true => window.into_canvas().present_vsync().build()?,
            false => window.into_canvas().build()?,
        };
        canvas.window_mut().show();
        log::debug!(
            "video: {}, {}",
            video.current_video_driver(),
            canvas.info().name
        );
        let egui = EguiCanvas::new(&canvas);
        egui.ctx
            .options_mut(|options| options.zoom_with_keyboard = false);
        Ok(Self {
            egui,
            canvas,
            texture: None,
            shape,
            density,
            is_fullscreen: false,
            shortfall: Vec2::ZERO,
        })
    }

    /// False if SDL found no display, and draws nowhere.
    pub fn is_visible(&self) -> bool {
        let driver = self.canvas.window().subsystem().current_video_driver();
        !["offscreen", "dummy"].contains(&driver)
    }

    /// The interface's context.
    pub fn context(&self) -> &egui::Context {
        &self.egui.ctx
    }

    /// Passes an event on to the interface.
    pub fn handle(&mut self, mut event: Event) {
        // SDL gives the pointer in the window's units, and egui-sdl2 takes it for pixels.
        if let Event::MouseMotion { x, y, .. }
        | Event::MouseButtonDown { x, y, .. }
        | Event::MouseButtonUp { x, y, .. } = &mut event
        {
            let ratio = egui_sdl2::state::native_pixels_per_point(self.canvas.window());
            [*x, *y] = [*x, *y].map(|units| (units as f32 * ratio) as i32);
        }
        let _ = self.egui.on_event(&self.canvas, &with_known_key(event));
    }

    /// Brings the window into line with the settings.
    pub fn follow(&mut self, title: &str, settings: &Video, shape: Shape) -> Result<()> {
        // A slider must not run away from under the pointer that drags it.
        if !self.egui.ctx.egui_is_using_pointer() {
            self.egui.ctx.set_zoom_factor(zoom(settings, self.density));
            self.reshape(shape, zoom(settings, self.density))?;
        }
        let window = self.canvas.window_mut();
        if window.title() != title {
            window.set_title(title)?;
        }
        // Left on, an input method would take the game's keys for typing.
        let typing = window.subsystem().text_input();
        match (self.egui.ctx.text_edit_focused(), typing.is_active()) {
            (true, false) => typing.start(),
            (false, true) => typing.stop(),
            _ => {}
        }
        if std::mem::replace(&mut self.is_fullscreen, settings.fullscreen) != settings.fullscreen {
            let kind = if settings.fullscreen {
                FullscreenType::Desktop
            } else {
                FullscreenType::Off
            };
            window
                .set_fullscreen(kind)
                .map_err(Error::msg)
                .context("cannot change to or from fullscreen")?;
        }
        Ok(())
    }

    /// Runs the interface, and says how soon it wants to be run again.
    pub fn run_interface(&mut self, interface: impl FnMut(&mut egui::Ui)) -> Duration {
        self.egui.state.sync_window_size(self.canvas.window());
        self.egui.run_ui(interface);
        self.egui.repaint_delay()
    }

    /// The size to make the picture for `place`, in points, unless it would not be seen.
    pub fn picture_size(&self, place: Rect, overlay: Overlay) -> Option<Size> {
        let (width, height) = self.in_pixels(place).size();
        // Thin outlines need the window's resolution. A bare picture the GPU can stretch.
        let size = match overlay {
            Overlay::Off => Size::scaled(1),
            _ => Size { width, height },
        };
        (!self.canvas.window().is_minimized()).then_some(size)
    }

    /// Shows `picture` at `place`, in points, with the interface over it.
    pub fn present(&mut self, picture: Option<&Image>, place: Rect) -> Result<()> {
        self.canvas.set_draw_color(BORDER);
        self.canvas.clear();
        if let Some(picture) = picture {
            self.draw_picture(picture, self.in_pixels(place))?;
        }
        self.egui.paint(&mut self.canvas);
        self.canvas.present();
        Ok(())
    }

    fn in_pixels(&self, place: Rect) -> sdl2::rect::Rect {
        let place = place * self.egui.run_output.pixels_per_point;
        let [x, y, width, height] =
            [place.min.x, place.min.y, place.width(), place.height()].map(f32::round);
        sdl2::rect::Rect::new(x as i32, y as i32, width as u32, height as u32)
    }

    fn draw_picture(&mut self, image: &Image, target: sdl2::rect::Rect) -> Result<()> {
        let size = image.size();
        let is_large_enough = |texture: &mut Texture| {
            let room = texture.query();
            room.width >= size.width && room.height >= size.height
        };
        let texture = match self.texture.take_if(is_large_enough) {
            Some(texture) => texture,
            None => {
                let [width, height] =
                    [size.width, size.height].map(|side| side.next_multiple_of(TEXTURE_STEP));
                self.canvas
                    .create_texture_streaming(PixelFormatEnum::RGBA32, width, height)?
            }
        };
        let texture = self.texture.insert(texture);
        let used = sdl2::rect::Rect::new(0, 0, size.width, size.height);
        texture.update(used, image.rgba(), size.width as usize * BYTES_PER_PIXEL)?;
        self.canvas.copy(texture, used, target).map_err(Error::msg)
    }

    /// A new scale sets the size afresh. A panel adds to it, so that the picture keeps its own.
    fn reshape(&mut self, shape: Shape, zoom: f32) -> Result<()> {
        let window = self.canvas.window_mut();
        if shape == self.shape || self.is_fullscreen {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.shape, shape);
        if window.is_maximized() {
            return Ok(());
        }
        let (width, height) = window.size();
        let room = match shape.scale == before.scale {
            true => vec2(width as f32, height as f32) + self.shortfall - before.margins * zoom,
            false => SCREEN * shape.scale as f32 * self.density,
        };
        let wanted = (room + shape.margins * zoom).max(SCREEN);
        let index = window.display_index();
        let desktop = index.and_then(|index| window.subsystem().display_usable_bounds(index));
        let (x, y) = window.position();
        let mut place = sdl2::rect::Rect::new(x, y, wanted.x as u32, wanted.y as u32);
        if let Ok(desktop) = desktop {
            place = kept_within(place, desktop);
        }
        self.shortfall = wanted.floor() - vec2(place.width() as f32, place.height() as f32);
        window.set_size(place.width(), place.height())?;
        if (place.x(), place.y()) != (x, y) {
            window.set_position(
                WindowPos::Positioned(place.x()),
                WindowPos::Positioned(place.y()),
            );
        }
        Ok(())
    }
}

/// `place`, made no larger than `desktop`, and moved back from its right and bottom edges.
fn kept_within(mut place: sdl2::rect::Rect, desktop: sdl2::rect::Rect) -> sdl2::rect::Rect {
    place.set_width(place.width().min(desktop.width()));
    place.set_height(place.height().min(desktop.height()));
    place.set_right(place.right().min(desktop.right()));
    place.set_bottom(place.bottom().min(desktop.bottom()));
    place
}

/// egui-sdl2 drops the keys that it has no name for, and with them the news that Ctrl was let go,
/// which would leave the wheel zooming. So those come as the release of a key that nothing uses.
fn with_known_key(mut event: Event) -> Event {
    if let Event::KeyDown { keycode, .. } | Event::KeyUp { keycode, .. } = &mut event
        && *keycode == Some(Keycode::KP_ENTER)
    {
        *keycode = Some(Keycode::RETURN);
    }
    match event {
        Event::KeyDown {
            keycode: Some(key),
            timestamp,
            window_id,
            keymod,
            ..
        }
        | Event::KeyUp {
            keycode: Some(key),
            timestamp,
            window_id,
            keymod,
            ..
        } if egui_sdl2::state::into_egui_key(key).is_none() => Event::KeyUp {
            keycode: Some(Keycode::F12),
            scancode: Some(Scancode::F12),
            repeat: false,
            timestamp,
            window_id,
            keymod,
        },
        other => other,
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.egui.destroy();
    }
}

/// X11 does not scale windows itself, so there a dense display is known only by its DPI.
fn density(video: &VideoSubsystem) -> f32 {
    match video.display_dpi(0) {
        Ok((_, dpi, _)) if video.current_video_driver() == "x11" => {
            (dpi / USUAL_DPI + 0.25).floor().clamp(1.0, 3.0)
        }
        _ => 1.0,
    }
}

fn zoom(settings: &Video, density: f32) -> f32 {
    settings.interface_size.0 as f32 / 100.0 * density
}

#[cfg(test)]
mod tests {
    use egui_sdl2::state::into_egui_key;
    use sdl2::keyboard::Mod;
    use sdl2::rect::Rect;

    use super::*;

    #[test]
    fn a_window_that_grows_stays_on_the_desktop() {
        let desktop = Rect::new(0, 0, 1400, 900);
        let grown = |width| kept_within(Rect::new(100, 50, width, 700), desktop);
        assert_eq!(grown(1200), Rect::new(100, 50, 1200, 700));
        assert_eq!(grown(1350), Rect::new(50, 50, 1350, 700));
        assert_eq!(grown(1960), Rect::new(0, 50, 1400, 700));
    }

    #[test]
    fn the_interface_hears_of_ctrl_being_let_go_and_of_the_keypads_enter() {
        let heard = |key| {
            let released = Event::KeyUp {
                timestamp: 0,
                window_id: 1,
                keycode: Some(key),
                scancode: Some(Scancode::A),
                keymod: Mod::NOMOD,
                repeat: false,
            };
            match with_known_key(released) {
                Event::KeyUp { keycode, .. } => into_egui_key(keycode?),
                _ => None,
            }
        };
        assert!(heard(Keycode::LCTRL).is_some());
        assert_eq!(heard(Keycode::KP_ENTER), Some(egui::Key::Enter));
    }
}
