//! The `[[entity]]` tables of one kind.

use std::collections::BTreeSet;

use hitbox::Point;

use super::notation::{Addresses, list, numbers, one_or_list, quoted, rect, rects, two};
use super::poses::{Pose, Poses, USUAL};
use crate::anchor::{Anchor, By, Moment};
use crate::cast::{Body, Look};
use crate::rules::{Cue, State};
use crate::tally::grouped;

pub(super) struct Entity<'a> {
    pub name: &'a str,
    pub anchor: &'a Anchor,
    pub cue: Option<Cue>,
    pub poses: &'a Poses,
    /// Every look that it was seen in.
    pub looks: BTreeSet<Look>,
    pub addresses: &'a Addresses<'a>,
}

impl Entity<'_> {
    pub fn tables(&self) -> Vec<String> {
        match &self.anchor.by {
            By::Slots { bodies, .. } => {
                let table = |(body, slots): &(Body, Vec<u8>)| {
                    self.table(
                        format!("slots = {}\n", numbers(slots.iter().copied())),
                        *body,
                    )
                };
                match self.array_by_slots(bodies) {
                    Some(array) => vec![array],
                    None => bodies.iter().map(table).collect(),
                }
            }
            By::Tiles { tiles, objects } => {
                let keys = format!(
                    "tiles = {}\nobjects = {objects}\n",
                    numbers(tiles.iter().copied())
                );
                vec![self.table(keys, [None; 2])]
            }
            By::Memory {
                arrays,
                moment,
                scrolls,
                tiles,
                art,
                snaps,
                ..
            } => arrays
                .iter()
                .map(|array| {
                    let mut keys = String::new();
                    if array.count > 1 {
                        keys += &format!("count = {}\nstride = {}\n", array.count, array.stride);
                    }
                    keys += &self.addresses.axes(array.first);
                    keys += if *scrolls { "" } else { "camera = false\n" };
                    keys += sample(*moment);
                    keys += &format!(
                        "tiles = {}\nart = {}\ndrawn = true\n",
                        numbers(tiles.iter().copied()),
                        rect(art)
                    );
                    keys += if *snaps { "snap = true\n" } else { "" };
                    self.table(keys, array.first)
                })
                .collect(),
        }
    }

    /// One table for several bodies, if they have as many slots each and their cues are evenly spaced.
    fn array_by_slots(&self, bodies: &[(Body, Vec<u8>)]) -> Option<String> {
        let [(first, own), _, ..] = bodies else {
            return None;
        };
        let cues = Vec::from_iter(bodies.iter().filter_map(|it| self.cue?.address(it.0)));
        let strides = cues
            .array_windows()
            .map(|[one, next]| next.checked_sub(*one));
        let strides: BTreeSet<u16> = strides.collect::<Option<_>>()?;
        let is_even = strides.len() <= 1 && bodies.iter().all(|it| it.1.len() == own.len());
        is_even.then(|| {
            let stride = String::from_iter(strides.first().map(|it| format!("stride = {it}\n")));
            let slots = numbers(bodies.iter().flat_map(|it| it.1.clone()));
            self.table(
                format!("count = {}\n{stride}slots = {slots}\n", bodies.len()),
                *first,
            )
        })
    }

    /// Whether only its known looks collide.
    pub fn is_guarded(&self) -> bool {
        matches!(self.anchor.by, By::Slots { are_lent: true, .. })
    }

    fn table(&self, anchor_keys: String, body: Body) -> String {
        let mut table = format!("[[entity]]\nname = {}\n{anchor_keys}", quoted(self.name));
        if self.anchor.offset != Point::default() {
            table += &format!("offset = {}\n", two(self.anchor.offset));
        }
        if !self.is_guarded() {
            table += &format!("boxes = {}\n", rects(&self.poses.usual));
        }
        let poses = self.pose_lines(body);
        if !poses.is_empty() {
            table += &format!("pose = {}\n", list(poses));
        }
        table + "estimated = true\n"
    }

    /// The first pose that matches wins, so those that ask for a byte go before those that do not.
    fn pose_lines(&self, body: Body) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(address) = self.cue.and_then(|cue| cue.address(body)) {
            for (index, pose) in self.poses.others.iter().enumerate() {
                let when = format!(
                    "when = {{ at = {}, is = {} }}",
                    self.addresses.address(address),
                    numbers(bytes(pose))
                );
                lines.extend(self.lines_by_look(|_| Some(index), Some(&when), Some(index)));
                if !self.is_guarded() {
                    lines.push(self.line(Some(index), vec![when]));
                }
            }
        }
        lines.extend(self.lines_by_look(|look| self.poses.index_of(State::Look(look)), None, None));
        lines
    }

    /// A line for each group of looks that are alike, but for those that need none beyond `plain`.
    fn lines_by_look(
        &self,
        pose_of: impl Fn(Look) -> Option<usize>,
        when: Option<&String>,
        plain: Option<usize>,
    ) -> Vec<String> {
        let groups = grouped(
            self.looks
                .iter()
                .map(|&look| ((pose_of(look), self.alignment(look)), look)),
        );
        let mut lines = Vec::new();
        for ((pose, alignment), looks) in groups {
            if pose == plain && alignment.is_none() && !self.is_guarded() {
                continue;
            }
            for condition in self.conditions(&looks) {
                let keys = [Some(condition), when.cloned(), alignment.clone()];
                lines.push(self.line(pose, keys.into_iter().flatten().collect()));
            }
        }
        lines
    }

    /// The key that a look needs for the tracker to find its origin or its objects.
    fn alignment(&self, look: Look) -> Option<String> {
        if let By::Memory { other_art, .. } = &self.anchor.by {
            return other_art
                .get(&look)
                .map(|art| format!("art = {}", rect(art)));
        }
        let offset = *self.anchor.offsets.get(&look)? - self.anchor.offset;
        (offset != Point::default()).then(|| format!("offset = {}", two(offset)))
    }

    /// Keys that pick out these looks and no other. Flips are named only where they matter.
    fn conditions(&self, looks: &[Look]) -> Vec<String> {
        let by_flips = grouped(looks.iter().map(|look| {
            let rivals = self
                .looks
                .iter()
                .filter(|other| other.tile == look.tile && !looks.contains(other));
            let matters = |axis: usize| {
                rivals
                    .clone()
                    .any(|other| other.flips[axis] != look.flips[axis])
            };
            (
                [0, 1].map(|axis| matters(axis).then_some(look.flips[axis])),
                look.tile,
            )
        }));
        let condition = |(flips, tiles): ([Option<bool>; 2], Vec<u8>)| {
            let flips = ["flip_x", "flip_y"].into_iter().zip(flips);
            let flips: String = flips
                .filter_map(|(key, flip)| Some(format!(", {key} = {}", flip?)))
                .collect();
            format!("tiles = {}{flips}", numbers(BTreeSet::from_iter(tiles)))
        };
        by_flips.into_iter().map(condition).collect()
    }

    fn line(&self, pose: Option<usize>, keys: Vec<String>) -> String {
        let pose = pose.map(|index| &self.poses.others[index]);
        let (name, boxes) =
            pose.map_or((USUAL, &self.poses.usual), |pose| (&pose.name, &pose.boxes));
        let boxes = one_or_list(boxes.iter().map(rect));
        format!(
            "{{ name = {}, {}, boxes = {boxes} }}",
            quoted(name),
            keys.join(", ")
        )
    }
}

pub(super) fn sample(moment: Moment) -> &'static str {
    match moment {
        Moment::Dma => "",
        Moment::PreviousDma => "sample = \"previous-dma\"\n",
    }
}

fn bytes(pose: &Pose) -> impl Iterator<Item = u8> {
    pose.states.iter().filter_map(|state| match state {
        State::Byte(byte) => Some(*byte),
        State::Look(_) => None,
    })
}
