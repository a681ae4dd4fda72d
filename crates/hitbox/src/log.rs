//! The hitbox log: one line of JSON for each picture.

// `object!` names each field's type after the field.
#![allow(non_camel_case_types)]

use serde::{Serialize, Serializer};

use crate::{Findings, Impact, Point, Scene, Source};

/// Writes lines, and keeps the last one for as long as its scene is on show.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogLines {
    /// Without its frame; empty when stale.
    last: Vec<u8>,
}

impl LogLines {
    pub fn scene_changed(&mut self) {
        self.last.clear();
    }

    pub fn write(&mut self, frame: u64, scene: &Scene, findings: &Findings, out: &mut Vec<u8>) {
        if self.last.is_empty() {
            serde_json::to_writer(&mut self.last, &line(scene, findings))
                .expect("it is plain data");
        }
        let frame_number = &mut itoa::Buffer::new();
        let start = [r#"{"frame":"#, frame_number.format(frame), ","];
        start
            .iter()
            .for_each(|text| out.extend_from_slice(text.as_bytes()));
        out.extend_from_slice(&self.last[1..]);
        out.push(b'\n');
    }
}

/// A struct with just these fields, in this order, as a JSON object.
macro_rules! object {
    ($($key:ident: $value:expr),+ $(,)?) => {{
        #[derive(Serialize)]
        struct Object<$($key),+> { $($key: $key),+ }
        Object { $($key: $value),+ }
    }};
}

fn line<'a>(scene: &'a Scene, findings: &'a Findings) -> impl Serialize + 'a {
    let label = |entity: usize| scene.entities[entity].label.as_str();
    let objects = scene.objects.iter().map(|drawn| {
        let (slot, object) = (drawn.slot, drawn.object);
        object! { slot: slot, x: object.left(), y: object.top(), tile: object.tile, flags: object.flags }
    });
    let boxes = scene.entities.iter().flat_map(|entity| {
        scene.boxes_of(entity).iter().map(|hitbox| {
            let (name, rect) = (entity.label.as_str(), hitbox.rect);
            object! { entity: name, x1: rect.x1, y1: rect.y1, x2: rect.x2, y2: rect.y2 }
        })
    });
    let contacts = scene.contacts.iter().map(move |it| {
        let (a, b) = (label(it.a), label(it.b));
        object! { a: a, b: b, r#box: it.boxes, pixel: it.pixel, hit: it.hit, game: it.game }
    });
    let tunnels = scene
        .tunnels
        .iter()
        .map(move |it| object! { a: label(it.a.entity), b: label(it.b.entity) });
    let entities = scene.entities.iter().enumerate().map(|(index, entity)| {
        let source: Source = findings.entities[index].source;
        object! {
            name: entity.label.as_str(), slots: List(scene.slots_of(index)),
            x: entity.position.x, y: entity.position.y, dx: entity.step.x, dy: entity.step.y,
            source: source,
        }
    });
    let zones = findings.zones.iter().map(|zone| {
        let (name, rect) = (zone.name.as_str(), zone.rect);
        object! { name: name, kind: zone.kind, x1: rect.x1, y1: rect.y1, x2: rect.x2, y2: rect.y2 }
    });
    let meeting = move |entity, zone: &'a str, kind| object! { entity: label(entity), zone: zone, kind: kind };
    let touches = findings
        .touches
        .iter()
        .map(move |it| meeting(it.entity, &it.zone, it.kind));
    let wall_tunnels = findings
        .wall_tunnels
        .iter()
        .map(move |it| meeting(it.sweep.entity, &it.zone, it.kind));
    object! {
        profile: scene.profile.as_deref(),
        objects: List(objects),
        boxes: List(boxes),
        contacts: List(contacts),
        tunnels: List(tunnels),
        entities: List(entities),
        zones: List(zones),
        touches: List(touches),
        wall_tunnels: List(wall_tunnels),
        rebounds: List(findings.impacts().iter().flat_map(rebounds)),
    }
}

/// Those of the two whose move after the hit has just become known.
fn rebounds(impact: &Impact) -> impl Iterator<Item: Serialize> + Clone {
    let [a, b] = impact.parties.each_ref().map(|party| party.entity.as_str());
    let pair = |step: Point| [step.x, step.y];
    impact
        .parties
        .iter()
        .filter(|party| party.is_news)
        .map(move |party| {
            object! {
                entity: party.entity.as_str(), a: a, b: b, frame: impact.frame,
                before: pair(party.before), after: party.after.map(pair),
            }
        })
}

/// The items of an iterator as a JSON array.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
