//! The one compositor: a picture and its hitboxes, drawn at any size for window and files alike.

#![forbid(unsafe_code)]

mod boxes;
mod canvas;
mod font;
mod image;
mod labels;
mod legend;
mod level;
mod marks;
mod memory;
mod motion;
mod painter;
mod palette;
mod sheet;
mod style;
#[cfg(test)]
mod tests;

use std::fmt;

use hitbox::{Findings, Point, Scene};
use ppu::{Frame, HEIGHT, RgbPalette, WIDTH};

pub use self::image::{Image, Pixel, Size};
pub use self::legend::{LegendItem, legend};
pub use self::marks::{Mark, Marks};
use self::memory::{Memory, Recipe};
use self::painter::{Painter, Subject};
pub use self::palette::Palette;
pub use self::sheet::pose_sheet;
use self::style::Style;
pub use self::style::entity_colour;

/// What is drawn on top of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Overlay {
    /// Nothing
    #[default]
    Off,
    /// The profile's boxes and zones, or with no profile, guesses from the art
    Game,
    /// A box for each hardware object
    Sprites,
}

impl Overlay {
    /// The one that the overlay key goes on to.
    #[must_use]
    pub fn next(self) -> Self {
        match self {
            Self::Off => Self::Game,
            Self::Game => Self::Sprites,
            Self::Sprites => Self::Off,
        }
    }
}

impl fmt::Display for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Off => "off",
            Self::Game => "game",
            Self::Sprites => "sprites",
        })
    }
}

/// What to draw.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The LCD's picture.
    pub picture: &'a Frame,
    /// The picture before it, to mix in as the slow LCD did. It steadies games that flicker.
    pub blend_with: Option<&'a Frame>,
    /// The hitboxes that belong to `picture`.
    pub scene: Option<&'a Scene>,
    /// Which of them to show.
    pub overlay: Overlay,
}

impl<'a> View<'a> {
    /// With the `findings` that belong to its scene, and a choice of marks.
    pub fn marked(self, findings: Option<&'a Findings>, marks: Marks) -> MarkedView<'a> {
        MarkedView {
            view: self,
            findings,
            marks,
        }
    }
}

/// A view, and what else to draw on it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct MarkedView<'a> {
    /// The picture and its scene.
    pub view: View<'a>,
    /// Its zones and motion.
    pub findings: Option<&'a Findings>,
    /// Which marks to draw.
    pub marks: Marks,
}

/// Draws views. One that equals the last is not drawn again.
pub struct Compositor {
    colours: Palette,
    palette: RgbPalette,
    /// The picture at the game's own resolution.
    screen: Image,
    /// The picture to blend with.
    earlier: Image,
    /// The picture at any other resolution.
    stretched: Image,
    /// What the last image shows.
    memory: Option<Memory>,
}

impl Compositor {
    /// A compositor that shows shades in these colours.
    pub fn new(palette: Palette) -> Self {
        Self {
            colours: palette,
            palette: RgbPalette::new(palette.0),
            screen: Image::default(),
            earlier: Image::default(),
            stretched: Image::default(),
            memory: None,
        }
    }

    /// Changes the colours.
    pub fn set_palette(&mut self, palette: Palette) {
        if palette != self.colours {
            *self = Self::new(palette);
        }
    }

    /// Draws `view` so that it fills an image of `size`.
    pub fn compose(&mut self, view: &View, size: Size) -> &Image {
        self.compose_marked(&view.marked(None, Marks::default()), size)
    }

    /// The same, with zones and motion.
    pub fn compose_marked(&mut self, marked: &MarkedView, size: Size) -> &Image {
        let (view, nothing) = (&marked.view, Findings::default());
        let subject = view
            .scene
            .filter(|_| view.overlay != Overlay::Off)
            .map(|scene| {
                let findings = marked.findings.unwrap_or(&nothing);
                Subject::new(
                    scene,
                    findings,
                    marked.marks,
                    view.overlay == Overlay::Sprites,
                )
            });
        let recipe = Recipe {
            picture: view.picture,
            blend_with: view.blend_with,
            size,
            subject: subject.as_ref(),
        };
        if !self
            .memory
            .as_ref()
            .is_some_and(|memory| memory.is_of(&recipe))
        {
            self.draw(&recipe);
            self.memory = Some(Memory::of(&recipe));
        }
        if size == self.screen.size() {
            &self.screen
        } else {
            &self.stretched
        }
    }

    fn draw(&mut self, recipe: &Recipe<'_>) {
        let size = recipe.size;
        colour(recipe.picture, &self.palette, &mut self.screen);
        if let Some(earlier) = recipe.blend_with {
            colour(earlier, &self.palette, &mut self.earlier);
            let channels = self.screen.pixels_mut().as_flattened_mut().iter_mut();
            for (channel, &earlier) in channels.zip(self.earlier.rgba()) {
                *channel = channel.midpoint(earlier);
            }
        }
        let image = if size == self.screen.size() {
            &mut self.screen
        } else {
            stretch(&self.screen, size, &mut self.stretched);
            &mut self.stretched
        };

        if let Some(subject) = recipe.subject {
            paint(&mut Painter::new(image), subject);
        }
    }
}

/// From the back to the front.
fn paint(painter: &mut Painter<'_>, subject: &Subject<'_>) {
    painter.level(subject);
    if subject.shows(Mark::Trails) {
        painter.trails(subject);
    }
    painter.boxes(subject);
    painter.arrows(subject);
    painter.words(subject);
}

fn colour(picture: &Frame, palette: &RgbPalette, image: &mut Image) {
    image.resize(Size::scaled(1));
    if let Some(bytes) = image.pixels_mut().as_flattened_mut().first_chunk_mut() {
        picture.write_rgba(palette, bytes);
    }
}

/// Enlarges with sharp pixels, on the same grid as the overlay.
fn stretch(screen: &Image, size: Size, image: &mut Image) {
    image.resize(size);
    let style = Style::new(size);
    let edges: [Point; WIDTH + 1] =
        std::array::from_fn(|at| style.corner_of(Point::new(at as i32, at as i32)));
    let (width, pixels) = (size.width as usize, image.pixels_mut());
    for y in 0..HEIGHT {
        let rows = &mut pixels[edges[y].y as usize * width..edges[y + 1].y as usize * width];
        let Some((first, rest)) = rows.split_at_mut_checked(width) else {
            continue;
        };
        for (x, &pixel) in screen.row(y).iter().enumerate() {
            first[edges[x].x as usize..edges[x + 1].x as usize].fill(pixel);
        }
        for row in rest.chunks_exact_mut(width.max(1)) {
            row.copy_from_slice(first);
        }
    }
}
