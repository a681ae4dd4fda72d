//! The key to the overlay: a sample of each mark, drawn as the overlay draws it, and its meaning.

use hitbox::{Point, Rect, Side, Sweep, ZoneKind};

use super::boxes::Shape;
use super::canvas::{Canvas, Ink};
use super::image::{Image, Size};
use super::marks::Mark;
use super::painter::{Closeness, Painter};
use super::style::{BOX, PIXEL, Style, entity_ink};

const SCALE: u32 = 3;
/// A sample's size in game pixels, and where in it a box goes.
const AREA: Rect = Rect::new(0, 0, 17, 9);
const BODY: Rect = Rect::new(3, 1, 14, 8);
const FLOOR: Rect = Rect::new(0, 4, 17, 20);

/// One line of the key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegendItem {
    /// How it looks.
    pub sample: Image,
    /// What it means.
    pub meaning: &'static str,
    /// The switch that it belongs to, if it can be switched off.
    pub mark: Option<Mark>,
}

/// Every mark of the `game` overlay.
pub fn legend() -> Vec<LegendItem> {
    type Draw = fn(&mut Painter<'_>);
    let items: [(Option<Mark>, &str, Draw); 17] = [
        (
            None,
            "A box that the game tests. A name with ~ has a box whose share of a measured sum is estimated.",
            |it| boxed(it, Closeness::Apart, false),
        ),
        (None, "It touches another, and there is no hit.", |it| {
            boxed(it, Closeness::Contact, false)
        }),
        (None, "A hit.", |it| boxed(it, Closeness::Hit, false)),
        (
            Some(Mark::Guesses),
            "A guess from the art. The game's own box may be quite different.",
            |it| boxed(it, Closeness::Apart, true),
        ),
        (
            None,
            "Where the game tested something that it has since moved.",
            |it| it.dashed(it.style.area_of(BODY), entity_ink(0)),
        ),
        (None, "Two boxes overlap here.", |it| {
            it.canvas.fill(it.style.area_of(BODY), BOX.at(35))
        }),
        (None, "Two things both have opaque pixels here.", |it| {
            it.canvas
                .fill(it.style.area_of(BODY.grown(-2)), PIXEL.at(70))
        }),
        (
            None,
            "A tunnel: it passed through another box or a zone.",
            |it| {
                let [from, to] = [1, 13].map(|x| Rect::new(x, 3, x + 3, 6));
                it.swept_path(Sweep {
                    entity: 0,
                    from,
                    to,
                });
            },
        ),
        (Some(Mark::Zones), "Solid, on the shaded side.", |it| {
            it.zone(FLOOR, ZoneKind::Solid, Some(Side::Top), &[])
        }),
        (
            Some(Mark::Zones),
            "One-way: solid from this side only.",
            |it| it.zone(FLOOR, ZoneKind::OneWay, Some(Side::Top), &[]),
        ),
        (Some(Mark::Zones), "A hazard.", |it| {
            it.zone(BODY, ZoneKind::Hazard, None, &[])
        }),
        (Some(Mark::Zones), "A trigger, such as a goal.", |it| {
            it.zone(BODY, ZoneKind::Trigger, None, &[])
        }),
        (
            Some(Mark::Zones),
            "A trigger or hazard just off screen.",
            |it| it.edge_marker(Rect { x2: 0, ..AREA }, Side::Left, ZoneKind::Trigger, false),
        ),
        (
            Some(Mark::Touches),
            "Something touches the zone here.",
            |it| {
                it.zone(FLOOR, ZoneKind::Solid, Some(Side::Top), &[]);
                it.touch(Rect::new(4, 4, 13, 4), FLOOR, ZoneKind::Solid);
            },
        ),
        (
            Some(Mark::Rebounds),
            "The move before a hit (grey) and after it (yellow). Its name gives both as x,y in pixels a tick.",
            |it| {
                it.rebound(Rect::new(8, 7, 9, 8), Point::new(3, 2), Point::new(3, -2));
            },
        ),
        (
            Some(Mark::Arrows),
            "Velocity: the longer, the faster.",
            |it| it.velocity(Rect::new(2, 4, 3, 5), Point::new(4, 0), entity_ink(0)),
        ),
        (
            Some(Mark::Trails),
            "Its last second, with a dot for each tick.",
            |it| {
                let moves = [(0, 2), (15, 1), (30, -1), (45, -2)]
                    .map(|(age, fall)| (age, Point::new(4, fall)));
                it.trail(Rect::new(16, 6, 17, 7), moves.into_iter(), entity_ink(0));
            },
        ),
    ];
    let item = |(mark, meaning, draw): (_, _, Draw)| {
        let (width, height) = (AREA.width() as u32 * SCALE, AREA.height() as u32 * SCALE);
        let mut sample = Image::new(Size { width, height });
        let mut painter = Painter {
            canvas: Canvas(&mut sample),
            style: Style::new(Size::scaled(SCALE)),
        };
        painter
            .canvas
            .fill(painter.canvas.bounds(), Ink::new(0xD8D8D8));
        draw(&mut painter);
        LegendItem {
            sample,
            meaning,
            mark,
        }
    };
    items.map(item).into()
}

fn boxed(painter: &mut Painter<'_>, closeness: Closeness, is_guess: bool) {
    let shape = Shape {
        area: painter.style.area_of(BODY),
        ink: entity_ink(0),
        closeness,
        is_guess,
    };
    painter.interior(&shape);
    painter.casing(&shape);
    painter.border(&shape);
}
