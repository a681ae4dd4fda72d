//! Which part of a picture shows the level, and not a status bar or the window.

use ppu::{Frame, HEIGHT, LineScroll, WIDTH};

use super::SURROUNDINGS;
use crate::follower::survey::nearest_to_zero;
use crate::{Point, Rect};

/// The heights that a status bar may have. Thinner bands are an effect, and taller ones a level.
const BAR_HEIGHTS: std::ops::RangeInclusive<i32> = 7..=48;

/// Lines that were drawn alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    /// Their part that the window does not cover, which may be empty.
    pub area: Rect,
    pub scroll: LineScroll,
}

#[derive(Clone, Debug, Default)]
pub(super) struct View {
    /// From the top down.
    bands: Vec<Band>,
    /// Where the level is, with a margin on the sides where it runs off the picture.
    pub area: Option<Rect>,
}

impl View {
    /// Looks at a new picture. A profile that knows where the level is gives that as `given`.
    pub fn find(&mut self, picture: &Frame, camera: Option<Point>, given: Option<Rect>) {
        self.bands.clear();
        for y in 0..HEIGHT {
            let x2 = picture.window_start(y).unwrap_or(WIDTH) as i32 - 1;
            let (scroll, y) = (picture.scroll(y), y as i32);
            match self.bands.last_mut() {
                Some(band) if (band.scroll, band.area.x2) == (scroll, x2) => band.area.y2 = y,
                _ => self.bands.push(Band {
                    area: Rect::new(0, y, x2, y),
                    scroll,
                }),
            }
        }
        let on_screen = given.map_or_else(
            || self.without_bars(camera),
            |it| it.intersection(Rect::SCREEN),
        );
        let extend =
            |edge: i32, screen: i32, beyond: i32| if edge == screen { beyond } else { edge };
        self.area = on_screen.map(|Rect { x1, y1, x2, y2 }| {
            let (screen, beyond) = (Rect::SCREEN, SURROUNDINGS);
            Rect::new(
                extend(x1, screen.x1, beyond.x1),
                extend(y1, screen.y1, beyond.y1),
                extend(x2, screen.x2, beyond.x2),
                extend(y2, screen.y2, beyond.y2),
            )
        });
    }

    fn without_bars(&self, camera: Option<Point>) -> Option<Rect> {
        let open = || self.bands.iter().filter(|band| band.area.width() > 0);
        let (first, last) = (open().next()?, open().next_back()?);
        let main = open().max_by_key(|band| band.area.height())?.scroll;
        // A strip that slides at its own speed is distant scenery. A bar stands still.
        let is_bar = |band: &Band| {
            let LineScroll { x, y, map, .. } = band.scroll;
            let follows_camera = camera.is_some_and(|at| (at.x as u8, at.y as u8) == (x, y));
            BAR_HEIGHTS.contains(&band.area.height())
                && band.scroll != main
                && (map != main.map || (!follows_camera && (x == 0 || y != main.y)))
        };
        let is_level = |band: &&Band| {
            let is_outermost = band.area == first.area || band.area == last.area;
            !(is_outermost && is_bar(band))
        };
        Rect::around(open().filter(is_level).map(|band| band.area))
    }

    /// How far the level has scrolled, of which the registers hold only the low bytes.
    pub fn scroll_near(&self, rough: Point) -> Option<Point> {
        let main = self.level_bands().max_by_key(|band| band.area.height())?;
        let near = |low: u8, rough: i32| rough + nearest_to_zero(i32::from(low) - rough, 256);
        let LineScroll { x, y, .. } = main.scroll;
        Some(Point::new(near(x, rough.x), near(y, rough.y)))
    }

    /// The bands, cut down to the level.
    pub fn level_bands(&self) -> impl Iterator<Item = Band> {
        self.bands.iter().filter_map(|band| {
            let area = band.area.unless_empty()?.intersection(self.area?)?;
            Some(Band { area, ..*band })
        })
    }
}
