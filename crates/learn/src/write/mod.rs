//! Stage 7: writes anchors, boxes and rules as the tables of a profile.

mod entity;
pub(crate) mod notation;
mod pair;
mod poses;

use std::collections::BTreeMap;

use hitbox::{Profile, Rect, Symbols};

pub(crate) use notation::symbol_of;

use crate::anchor::{Anchor, By, Camera};
use crate::boxes::Boxes;
use crate::cast::Cast;
use crate::draft::Draft;
use crate::rules::{self, Cue, Rule};
use entity::Entity;
use notation::Addresses;
use poses::Poses;

pub(crate) struct Writer<'a> {
    pub cast: &'a Cast,
    pub symbols: &'a Symbols,
    pub camera: Camera,
}

impl Writer<'_> {
    /// A profile that only finds the kinds, and names each by its number.
    pub fn sketch(&self, anchors: &BTreeMap<usize, Anchor>) -> Option<Profile> {
        let addresses = Addresses::new(self.symbols);
        let poses = Poses {
            usual: vec![Rect::default()],
            others: Vec::new(),
        };
        let tables = anchors.iter().flat_map(|(&kind, anchor)| {
            self.entity(kind, &kind.to_string(), anchor, None, &poses, &addresses)
                .tables()
        });
        let draft = self.finish(tables.collect(), anchors.values(), &addresses);
        draft
            .profile("sketch")?
            .inspect_err(|error| log::debug!("{error}"))
            .ok()
    }

    /// Every kind in `rules` must have an anchor and a name.
    pub fn draft(
        &self,
        rules: &[Rule],
        anchors: &BTreeMap<usize, Anchor>,
        names: &BTreeMap<usize, String>,
    ) -> Draft {
        let boxes = Boxes::solve(self.cast, rules);
        let (by_boxes, by_regions): (Vec<_>, Vec<_>) = rules
            .iter()
            .partition(|rule| boxes.add_up_to(self.cast, rule));
        let poses = boxes
            .of_kind
            .keys()
            .map(|&kind| (kind, Poses::new(kind, &boxes, &by_regions)));
        let poses: BTreeMap<_, _> = poses.collect();
        let addresses = Addresses::new(self.symbols);
        let entities = poses.iter().map(|(kind, poses)| {
            let cue = boxes.cues.get(kind).copied();
            (
                *kind,
                self.entity(*kind, &names[kind], &anchors[kind], cue, poses, &addresses),
            )
        });
        let entities: BTreeMap<_, _> = entities.collect();
        let pair = |rule: &Rule| rule.kinds.map(|kind| &entities[&kind]);

        let timing = rules::long_ticks(self.cast).map(|ticks| {
            let [least, most] = ticks.frames;
            let last = ticks.drawn_last.and_then(|kind| entities.get(&kind));
            let last =
                last.map(|entity| format!("\ndrawn_last = {}", notation::quoted(entity.name)));
            format!(
                "[timing]\ntick_frames = [{least}, {most}]{}",
                last.unwrap_or_default()
            )
        });
        let mut tables = Vec::from_iter(timing.filter(|_| !rules.is_empty()));
        tables.extend(entities.values().flat_map(Entity::tables));
        tables.extend(by_boxes.iter().map(|rule| pair::by_boxes(rule, pair(rule))));
        tables.extend(
            by_regions
                .iter()
                .flat_map(|rule| pair::by_regions(rule, pair(rule))),
        );
        self.finish(
            tables,
            entities.values().map(|entity| entity.anchor),
            &addresses,
        )
    }

    fn entity<'a>(
        &self,
        kind: usize,
        name: &'a str,
        anchor: &'a Anchor,
        cue: Option<Cue>,
        poses: &'a Poses,
        addresses: &'a Addresses<'a>,
    ) -> Entity<'a> {
        let looks = self
            .cast
            .sightings_of(kind)
            .map(|(_, sighting)| sighting.look)
            .collect();
        Entity {
            name,
            anchor,
            cue,
            poses,
            looks,
            addresses,
        }
    }

    fn finish<'a>(
        &self,
        mut tables: Vec<String>,
        mut anchors: impl Iterator<Item = &'a Anchor>,
        addresses: &Addresses,
    ) -> Draft {
        let needs_camera =
            anchors.any(|anchor| matches!(anchor.by, By::Memory { scrolls: true, .. }));
        let camera = needs_camera
            .then(|| addresses.axes(self.camera.axes) + entity::sample(self.camera.moment));
        tables.extend(addresses.table());
        Draft {
            camera,
            tables,
            ..Draft::default()
        }
    }
}
