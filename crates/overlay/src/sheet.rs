//! The audit's sheet: every pose that was seen, enlarged, with its boxes and its figures.

use hitbox::{Point, PoseReport, Rect};

use super::canvas::{Canvas, Ink, rect_at};
use super::font::Font;
use super::style::{DARK, FILL, LIGHT, MUTED, entity_ink, font_at};
use super::{Image, Size};
use crate::palette::Palette;

const COLUMNS: usize = 8;
/// Keeps the sheet of a game with no profile, and so endless poses, to a size that opens.
const MAX_POSES: usize = 256;
/// The side of the square that a pose is fitted into.
const STAGE: i32 = 144;
const MAX_ZOOM: i32 = 8;
const GAP: i32 = 12;
const CAPTION_LINES: i32 = 3;
/// Two tints, so that transparent pixels differ from white ones and the grid can be counted.
const CHEQUERS: [Ink; 2] = [Ink::new(0xDDE6F0), Ink::new(0xCFDAE8)];

/// Draws the poses under a heading, each entity on rows of its own while there are few.
pub fn pose_sheet(heading: &str, poses: &[PoseReport]) -> Image {
    let font = font_at(4);
    let shown = &poses[..poses.len().min(MAX_POSES)];
    let heading = match poses.len() {
        0 => format!("{heading}: no entity was seen"),
        count if count > shown.len() => format!("{heading}: {MAX_POSES} of {count} poses"),
        _ => heading.to_owned(),
    };
    let places = places(shown);
    let pitch = Point::new(
        STAGE + GAP,
        STAGE + CAPTION_LINES * line_height(font) + 2 * GAP,
    );
    let origin = Point::new(GAP, font.height() + 2 * GAP);
    let columns = places
        .iter()
        .map(|place| place.column + 1)
        .max()
        .unwrap_or(0);
    let rows = places.last().map_or(0, |place| place.row + 1);

    let mut image = Image::new(Size {
        width: (origin.x + (columns * pitch.x).max(font.width(&heading) + GAP)) as u32,
        height: (origin.y + rows * pitch.y) as u32,
    });
    let mut canvas = Canvas(&mut image);
    canvas.fill(canvas.bounds(), DARK);
    canvas.text(Point::new(GAP, GAP), &heading, font, LIGHT);
    for (pose, place) in shown.iter().zip(places) {
        let corner = origin + Point::new(place.column * pitch.x, place.row * pitch.y);
        let ink = entity_ink(place.entity);
        draw_pose(&mut canvas, rect_at(corner, STAGE, STAGE), pose, ink);
        draw_caption(
            &mut canvas,
            corner + Point::new(0, STAGE + GAP / 2),
            pose,
            font,
            ink,
        );
    }
    image
}

struct Place {
    entity: usize,
    column: i32,
    row: i32,
}

fn places(poses: &[PoseReport]) -> Vec<Place> {
    let mut places = Vec::new();
    let mut next = 0_usize;
    for (entity, group) in poses.chunk_by(|a, b| a.entity == b.entity).enumerate() {
        if next % COLUMNS + group.len() > COLUMNS {
            next = next.next_multiple_of(COLUMNS);
        }
        places.extend((next..next + group.len()).map(|cell| Place {
            entity,
            column: (cell % COLUMNS) as i32,
            row: (cell / COLUMNS) as i32,
        }));
        next += group.len();
    }
    places
}

fn draw_pose(canvas: &mut Canvas, stage: Rect, pose: &PoseReport, ink: Ink) {
    let bounds = pose.bounds.grown(1);
    let zoom = (STAGE / bounds.width().max(bounds.height())).clamp(1, MAX_ZOOM);
    let spare = |length: i32| (STAGE - length * zoom).max(0) / 2;
    let origin = stage.corner() + Point::new(spare(bounds.width()), spare(bounds.height()));
    let area_of = |rect: Rect| {
        let offset = rect.corner() - bounds.corner();
        let corner = origin + Point::new(offset.x * zoom, offset.y * zoom);
        rect_at(corner, rect.width() * zoom, rect.height() * zoom).intersection(stage)
    };
    let mut dot = |Point { x, y }, ink| {
        if let Some(area) = area_of(Rect::new(x, y, x, y)) {
            canvas.fill(area, ink);
        }
    };

    let reach = STAGE / zoom;
    for (x, y) in (-reach..reach).flat_map(|x| (-reach..reach).map(move |y| (x, y))) {
        dot(
            bounds.corner() + Point::new(x, y),
            CHEQUERS[(x + y) as usize % 2],
        );
    }
    for &(point, shade) in &pose.art {
        dot(point, Ink::of(Palette::GREY.0[usize::from(shade)]));
    }
    let boxes = || pose.boxes.iter().copied().filter_map(area_of);
    boxes().for_each(|area| canvas.fill(area, ink.at(FILL)));
    boxes().for_each(|area| canvas.outline(area, zoom.min(2), ink));
}

fn draw_caption(canvas: &mut Canvas, corner: Point, pose: &PoseReport, font: Font, ink: Ink) {
    let lines = [
        (format!("{} {}", pose.entity, pose.pose), ink),
        (format!("art covered {:.0}%", 100.0 * pose.covered), LIGHT),
        (format!("boxes empty {:.0}%", 100.0 * pose.empty), MUTED),
    ];
    let room = (STAGE / font.width("m")) as usize;
    for (row, (text, ink)) in (0..).zip(lines) {
        let text: String = text.chars().take(room).collect();
        canvas.text(
            corner + Point::new(0, row * line_height(font)),
            &text,
            font,
            ink,
        );
    }
}

fn line_height(font: Font) -> i32 {
    font.height() + 2
}
