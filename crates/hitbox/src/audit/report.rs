//! An audit's figures: serialise them for JSON, display them for text.

use std::fmt;

use serde::Serialize;

use crate::{ContactEvent, Point, Rect};

/// What an [`Audit`](crate::Audit) found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AuditReport {
    /// None if no profile ever applied, so that the entities are groups of objects.
    pub profile: Option<String>,
    /// How many pictures were looked at.
    pub pictures: u64,
    /// How many ticks they showed.
    pub ticks: u64,
    /// Each entity in each pose seen.
    pub poses: Vec<PoseReport>,
    /// Each pair that collides and had a contact or tunnel.
    pub pairs: Vec<PairReport>,
    /// The sums over all pairs.
    pub totals: Counts,
}

/// How one pose's boxes fit its art. Coordinates are offsets from the entity's position.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PoseReport {
    /// The entity's name.
    pub entity: String,
    /// The pose's name, or the tile of the first object.
    pub pose: String,
    /// How many times it was seen.
    pub pictures: u64,
    /// How many opaque pixels it has.
    pub art_pixels: usize,
    /// How many pixels are in its boxes.
    pub box_pixels: usize,
    /// The share of the art that is in a box, from 0 to 1.
    pub covered: f64,
    /// The share of the boxes that has no art, from 0 to 1.
    pub empty: f64,
    /// Its boxes.
    pub boxes: Vec<Rect>,
    /// The bounds of art and boxes together.
    pub bounds: Rect,
    /// Each opaque pixel, with its shade from 0 (lightest) to 3.
    #[serde(skip)]
    pub art: Vec<(Point, u8)>,
}

/// The counts of one pair.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PairReport {
    /// One entity's name.
    pub a: String,
    /// The other's.
    pub b: String,
    /// Their counts.
    #[serde(flatten)]
    pub counts: Counts,
}

/// In how many ticks each thing happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// The profile's rule counted a hit.
    pub hits: u64,
    /// Boxes overlapped and pixels did not.
    pub box_without_pixel: u64,
    /// Pixels overlapped and boxes did not.
    pub pixel_without_box: u64,
    /// Boxes passed through each other.
    pub tunnels: u64,
    /// A probe heard the game say otherwise than the rule. None if no probe gave a verdict.
    pub game_disagrees: Option<u64>,
}

impl Counts {
    pub(super) fn add(&mut self, event: &ContactEvent) {
        self.hits += u64::from(event.hit);
        self.box_without_pixel += u64::from(event.boxes && !event.pixel);
        self.pixel_without_box += u64::from(event.pixel && !event.boxes);
        self.tunnels += u64::from(event.tunnel);
        if let Some(game) = event.game {
            *self.game_disagrees.get_or_insert(0) += u64::from(game != event.hit);
        }
    }
}

impl fmt::Display for AuditReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.profile {
            Some(name) => write!(f, "Profile {name}")?,
            None => write!(
                f,
                "No profile, so boxes are fitted to the art, and are guesses"
            )?,
        }
        writeln!(f, ": {} pictures, {} ticks\n", self.pictures, self.ticks)?;

        let percent = |share: f64| format!("{:.0}%", share * 100.0);
        let poses = self.poses.iter().map(|pose| {
            let (entity, name, seen) = (pose.entity.clone(), pose.pose.clone(), pose.pictures);
            let boxes = pose.boxes.len().to_string();
            [
                entity,
                name,
                seen.to_string(),
                boxes,
                percent(pose.covered),
                percent(pose.empty),
            ]
        });
        table(
            f,
            [
                "entity",
                "pose",
                "pictures",
                "boxes",
                "art covered",
                "boxes empty",
            ],
            poses,
        )?;

        writeln!(f, "\nTicks with each kind of contact:")?;
        let pairs = self
            .pairs
            .iter()
            .map(|pair| (pair.a.as_str(), pair.b.as_str(), pair.counts));
        let rows = pairs
            .chain([("total", "", self.totals)])
            .map(|(a, b, counts)| {
                [
                    a.to_owned(),
                    b.to_owned(),
                    counts.hits.to_string(),
                    counts.box_without_pixel.to_string(),
                    counts.pixel_without_box.to_string(),
                    counts.tunnels.to_string(),
                    counts
                        .game_disagrees
                        .map_or("no probe".to_owned(), |n| n.to_string()),
                ]
            });
        let heads = [
            "a",
            "b",
            "hits",
            "box, no pixel",
            "pixel, no box",
            "tunnels",
            "game disagrees",
        ];
        table(f, heads, rows)
    }
}

/// Two columns of names, aligned left, then figures, aligned right.
pub(super) fn table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    heads: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<[String; N]> = [heads.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|at| {
        rows.iter()
            .map(|row| row[at].chars().count())
            .max()
            .unwrap_or(0)
    });
    for row in &rows {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            match column {
                0 => write!(f, "{cell:<width$}")?,
                1 => write!(f, "  {cell:<width$}")?,
                _ => write!(f, "  {cell:>width$}")?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}
