//! Where to put two bodies so that one is at a given offset from the other.

use std::collections::BTreeSet;

use hitbox::Point;

use super::bench::{Bench, Changes};
use crate::cast::{Cast, Sighting};
use crate::coordinate::{AXES, Coordinate, along, wrapped};

/// Far enough from 0 and from 128 that sums of positions and sizes do not wrap, signed or not.
const OPEN_GROUND: i32 = 80;

#[derive(Clone)]
pub(super) struct Staging {
    /// For each of the two and each axis: its coordinate, and the pixels that it stays at.
    bodies: [[Option<(Coordinate, i32)>; 2]; 2],
    /// The offset of the second's origin from the first's, while they do.
    offset: [i32; 2],
    /// A coordinate of one of the two, another that goes with it, and how far apart they are.
    parts: Vec<(Coordinate, Coordinate, i32)>,
    /// The variables that are held at 0.
    speeds: BTreeSet<u16>,
}

impl Staging {
    /// Leaves the two where the game has them.
    pub fn new(cast: &Cast, pair: [&Sighting; 2], speeds: BTreeSet<u16>, bench: &Bench) -> Self {
        let bodies = pair.map(|sighting| {
            sighting.body.map(|coordinate| {
                let coordinate = coordinate?;
                Some((coordinate, coordinate.pixels(|address| bench.peek(address))))
            })
        });
        let offset = AXES.map(|axis| {
            let pixels = bodies.map(|body| body[axis].map_or(0, |(_, pixels)| pixels));
            let placements = pair.map(|sighting| sighting.placements[axis]);
            let [a, b] = [0, 1].map(|side| {
                along(pair[side].origin, axis) + wrapped(pixels[side] - placements[side].pixels)
            });
            // Things that were drawn at different times may have been drawn with different scrolls.
            let [scroll_a, scroll_b] = placements.map(|placed| placed.scroll());
            let shares_camera = placements[0].camera == placements[1].camera;
            b - a
                + if shares_camera {
                    wrapped(scroll_b - scroll_a)
                } else {
                    0
                }
        });
        let parts = bodies
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(|(whole, pixels)| {
                let apart =
                    move |part: Coordinate| part.pixels(|address| bench.peek(address)) - pixels;
                cast.parts_of(whole)
                    .map(move |part| (whole, part, apart(part)))
            });
        Self {
            bodies,
            offset,
            parts: parts.collect(),
            speeds,
        }
    }

    /// Takes both away from the edges of their numbers' range along some axes, and then `further`
    /// still.
    pub fn in_the_open(&self, axes: &[usize], further: Point) -> Self {
        let mut bodies = self.bodies;
        for &axis in axes {
            if let [Some((a, pixels)), Some(_)] = self.bodies.map(|body| body[axis]) {
                let open = OPEN_GROUND * i32::from(a.scale.signum());
                let target = if !a.is_wide() || pixels.abs() < OPEN_GROUND {
                    open
                } else {
                    pixels
                };
                for (_, place) in bodies.iter_mut().filter_map(|body| body[axis].as_mut()) {
                    *place += target - pixels + along(further, axis);
                }
            }
        }
        Self {
            bodies,
            ..self.clone()
        }
    }

    /// The variables that give an offset, by moving along each axis the one of the two that
    /// `movers` names, if it can move.
    pub fn changes(&self, movers: [usize; 2], offset: Point) -> Changes {
        let mut changes = Changes::from_iter(self.speeds.iter().map(|&speed| (speed, 0)));
        for (axis, mover) in AXES.into_iter().zip(movers) {
            let mover = if self.bodies[mover][axis].is_some() {
                mover
            } else {
                1 - mover
            };
            let step = along(offset, axis) - self.offset[axis];
            let mut steps = [0; 2];
            steps[mover] = [-step, step][mover];
            for (body, step) in self.bodies.iter().zip(steps) {
                if let Some((coordinate, pixels)) = body[axis] {
                    changes.extend(coordinate.bytes(pixels + step));
                    for &(_, part, apart) in self.parts.iter().filter(|part| part.0 == coordinate) {
                        changes.extend(part.bytes(pixels + step + apart));
                    }
                }
            }
        }
        changes
    }
}
