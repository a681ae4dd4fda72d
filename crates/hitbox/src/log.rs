//! The hitbox log: one line of JSON for each picture.

use crate::json::{Json, array, object};
use crate::{Findings, Impact, Point, Scene, ZoneKind};

/// Writes lines, and keeps the last one for as long as its scene is on show.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogLines {
    /// An object with all the keys but `frame`; empty when stale.
    last: Vec<u8>,
}

impl LogLines {
    pub fn scene_changed(&mut self) {
        self.last.clear();
    }

    pub fn write(&mut self, frame: u64, scene: &Scene, findings: &Findings, out: &mut Vec<u8>) {
        if self.last.is_empty() {
            line(scene, findings).put(&mut self.last);
        }
        out.extend_from_slice(br#"{"frame":"#);
        frame.put(out);
        out.push(b',');
        out.extend_from_slice(&self.last[1..]);
        out.push(b'\n');
    }
}

fn line<'a>(scene: &'a Scene, findings: &'a Findings) -> impl Json {
    let label = |entity: usize| &scene.entities[entity].label;
    let objects = scene.objects.iter().map(|drawn| {
        object! {
            "slot": drawn.slot, "x": drawn.object.left(), "y": drawn.object.top(),
            "tile": drawn.object.tile, "flags": drawn.object.flags,
        }
    });
    let boxes = scene.entities.iter().flat_map(|entity| {
        scene.boxes_of(entity).iter().map(move |hitbox| {
            let (name, it) = (&entity.label, hitbox.rect);
            object! { "entity": name, "x1": it.x1, "y1": it.y1, "x2": it.x2, "y2": it.y2 }
        })
    });
    let contacts = scene.contacts.iter().map(move |it| {
        object! {
            "a": label(it.a), "b": label(it.b),
            "box": it.boxes, "pixel": it.pixel, "hit": it.hit, "game": it.game,
        }
    });
    let tunnels = scene.tunnels.iter();
    let tunnels =
        tunnels.map(move |it| object! { "a": label(it.a.entity), "b": label(it.b.entity) });
    let entities = scene.entities.iter().enumerate().map(|(index, it)| {
        let (slots, source) = (scene.slots_of(index), findings.entities[index].source);
        object! {
            "name": &it.label, "slots": array(slots), "x": it.position.x, "y": it.position.y,
            "dx": it.step.x, "dy": it.step.y, "source": source.name(),
        }
    });
    let zones = findings.zones.iter().map(|zone| {
        object! {
            "name": &zone.name, "kind": zone.kind.name(),
            "x1": zone.rect.x1, "y1": zone.rect.y1, "x2": zone.rect.x2, "y2": zone.rect.y2,
        }
    });
    let meeting = move |entity, zone: &'a str, kind: ZoneKind| {
        object! { "entity": label(entity), "zone": zone, "kind": kind.name() }
    };
    let touches = findings
        .touches
        .iter()
        .map(move |it| meeting(it.entity, &it.zone, it.kind));
    let wall_tunnels = findings.wall_tunnels.iter();
    let wall_tunnels = wall_tunnels.map(move |it| meeting(it.sweep.entity, &it.zone, it.kind));
    object! {
        "profile": scene.profile.as_ref(),
        "objects": array(objects),
        "boxes": array(boxes),
        "contacts": array(contacts),
        "tunnels": array(tunnels),
        "entities": array(entities),
        "zones": array(zones),
        "touches": array(touches),
        "wall_tunnels": array(wall_tunnels),
        "rebounds": array(findings.impacts().iter().flat_map(rebounds)),
    }
}

/// Those of the two whose move after the hit has just become known.
fn rebounds(impact: &Impact) -> impl Iterator<Item: Json> {
    let [a, b] = impact.parties.each_ref().map(|party| &party.entity);
    let pair = |step: Point| array([step.x, step.y]);
    let news = impact.parties.iter().filter(|party| party.is_news);
    news.map(move |party| {
        object! {
            "entity": &party.entity, "a": a, "b": b, "frame": impact.frame,
            "before": pair(party.before), "after": party.after.map(pair),
        }
    })
}
