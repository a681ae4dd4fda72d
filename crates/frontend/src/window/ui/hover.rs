//! The numbers of whatever lies under the pointer.

use egui::{PopupAnchor, Response, RichText, Tooltip};
use hitbox::{Findings, Point, Reach, Rect, Scene, Source, Tracker};
use overlay::Overlay;

use crate::window::layout::pixel_at;
use crate::window::player::Player;

/// Shows them beside the pointer, if it is over the picture and the overlay is on.
pub fn show(picture: &Response, player: &Player) {
    let Some(pointer) = picture.hover_pos() else {
        return;
    };
    let tracker = player.play.game.session.tracker();
    let (scene, pixel) = (tracker.scene(), pixel_at(pointer, picture.rect));
    let lines = match player.overlay {
        Overlay::Off => return,
        Overlay::Game => match scene.entity_at(pixel) {
            Some(index) => [
                describe_entity(scene, index),
                describe_findings(tracker, index),
                Vec::from_iter(player.hint_at_learning()),
            ]
            .concat(),
            None => describe_zones(tracker.findings(), pixel),
        },
        Overlay::Sprites => describe_objects(scene, pixel),
    };
    if !lines.is_empty() {
        let (context, id) = (picture.ctx.clone(), picture.id);
        let tooltip = Tooltip::always_open(context, picture.layer_id, id, PopupAnchor::Pointer);
        let text = egui::Label::new(RichText::new(lines.join("\n")).monospace()).extend();
        tooltip.gap(24.0).show(|ui| ui.add(text));
    }
}

fn describe_entity(scene: &Scene, index: usize) -> Vec<String> {
    let entity = &scene.entities[index];
    let mut lines = vec![
        entity.label.to_string(),
        format!("at     {}, {}", entity.position.x, entity.position.y),
        format!("moved  {:+}, {:+}", entity.step.x, entity.step.y),
    ];
    lines.extend(entity.ghost.map(|at| format!("tested {}, {}", at.x, at.y)));
    lines.extend(entity.pose.map(|pose| format!("pose   {pose}")));
    for hitbox in scene.boxes_of(entity) {
        let Rect { x1, y1, x2, y2 } = hitbox.rect;
        let (width, height) = (hitbox.rect.width(), hitbox.rect.height());
        lines.push(format!("box    {x1}..{x2}, {y1}..{y2} ({width}x{height})"));
    }
    let slots: Vec<_> = scene.slots_of(index).map(|slot| slot.to_string()).collect();
    if !slots.is_empty() {
        lines.push(format!("slots  {}", slots.join(" ")));
    }
    for contact in scene
        .contacts
        .iter()
        .filter(|c| c.a == index || c.b == index)
    {
        let other = scene.entities[contact.a + contact.b - index].label;
        let verdicts = [
            ("box", contact.boxes),
            ("pixel", contact.pixel),
            ("hit", contact.hit),
            ("game", contact.game == Some(true)),
        ];
        let names: Vec<_> = verdicts
            .iter()
            .filter(|(_, holds)| *holds)
            .map(|(name, _)| *name)
            .collect();
        lines.push(format!("with   {other}: {}", names.join(", ")));
    }
    lines
}

/// Its nearest misses, the zones that it touches, and where its boxes come from.
fn describe_findings(tracker: &Tracker, index: usize) -> Vec<String> {
    const MOST_MISSES: usize = 3;
    let others = 0..tracker.scene().entities.len();
    let mut misses: Vec<Reach> = others
        .filter_map(|other| tracker.reach_between(index, other))
        .collect();
    misses.retain(|reach| reach.miss.is_some_and(|miss| miss != Point::default()));
    misses.sort_by_key(|reach| reach.miss.map(Point::reach));
    let mut lines: Vec<_> = misses
        .iter()
        .take(MOST_MISSES)
        .map(|reach| describe_miss(reach, index))
        .collect();

    let findings = tracker.findings();
    let touches = findings
        .touches
        .iter()
        .filter(|touch| touch.entity == index);
    lines.extend(touches.map(|touch| format!("on     {} ({})", touch.zone, touch.kind)));
    let basis = findings.entities[index];
    let source = match basis.source {
        Source::Sprites => "a guess from the art",
        Source::Learned if basis.is_estimated => "measured as a sum; this share of it is estimated",
        Source::Learned => "measured from the game",
        _ => "from the profile",
    };
    lines.push(format!("boxes  {source}"));
    lines
}

/// Says how the entity with this index would have had to move.
fn describe_miss(reach: &Reach, index: usize) -> String {
    let miss = reach.miss.unwrap_or_default();
    let (other, step) = match reach.entities[1] == index {
        true => (reach.a, miss),
        false => (reach.b, Point::default() - miss),
    };
    let ways = [(step.x, "left", "right"), (step.y, "up", "down")]
        .into_iter()
        .filter(|way| way.0 != 0);
    let ways: Vec<_> = ways
        .map(|(by, less, more)| format!("{} {}", by.abs(), if by < 0 { less } else { more }))
        .collect();
    format!("misses {other}: {} would hit", ways.join(" and "))
}

fn describe_zones(findings: &Findings, pixel: Point) -> Vec<String> {
    // The edge of the picture stands for a zone that lies just beyond it.
    let is_under = |rect: Rect| {
        rect.contains(pixel) || (!rect.overlaps(Rect::SCREEN) && rect.grown(4).contains(pixel))
    };
    let under = findings.zones.iter().filter(|zone| is_under(zone.rect));
    let describe = |zone: &hitbox::Zone| {
        let Rect { x1, y1, x2, y2 } = zone.rect;
        format!("{} ({}) {x1}..{x2}, {y1}..{y2}", zone.name, zone.kind)
    };
    under.map(describe).collect()
}

fn describe_objects(scene: &Scene, pixel: Point) -> Vec<String> {
    let under = scene
        .objects
        .iter()
        .filter(|drawn| Rect::of_object(drawn).contains(pixel));
    let describe = |drawn: &ppu::DrawnObject| {
        let (slot, object) = (drawn.slot, drawn.object);
        let (x, y, tile, flags) = (object.left(), object.top(), object.tile, object.flags);
        let lost = if drawn.dropped_rows == 0 {
            ""
        } else {
            ", over the limit of ten"
        };
        format!("slot {slot} at {x}, {y}: tile ${tile:02X}, flags ${flags:02X}{lost}")
    };
    under.map(describe).collect()
}

#[cfg(test)]
mod tests {
    use hitbox::{Contact, Entity, Hitbox};

    use super::*;

    #[test]
    fn a_near_miss_is_told_from_the_side_of_the_one_under_the_pointer() {
        let text =
            "version = 1\nname = 'a'\nsource = 'learned'\nshapes.s = { x = [0, 7], y = [0, 7] }
                    entity = [{ name = 'car', offset = [0, 0], boxes = 's' },
                              { name = 'ball', offset = [10, 8], boxes = 's' }]";
        let mut machine = bus::Machine::new(bus::Cartridge::new(vec![0; 0x8000]).unwrap());
        let profile = hitbox::Profile::parse(text.as_bytes()).unwrap();
        let mut tracker = Tracker::new(vec![profile], &Default::default(), &machine);
        (0..3).for_each(|_| _ = machine.run_frame(&mut tracker));
        let source = "boxes  measured from the game";
        assert_eq!(
            describe_findings(&tracker, 0),
            ["misses ball: 3 right and 1 down would hit", source]
        );
        assert_eq!(
            describe_findings(&tracker, 1),
            ["misses car: 3 left and 1 up would hit", source]
        );
    }

    #[test]
    fn an_entity_gives_its_numbers_and_contacts() {
        let entity = |label: &str, boxes| Entity {
            label: label.try_into().unwrap(),
            position: Point::new(10, 20),
            step: Point::new(-2, 0),
            boxes,
            ..Entity::default()
        };
        let rect = Rect::new(10, 26, 25, 30);
        let scene = Scene {
            entities: vec![entity("ball", 0..0), entity("car", 0..1)],
            boxes: vec![Hitbox { rect, source: None }],
            contacts: vec![Contact {
                a: 1,
                boxes: true,
                hit: true,
                ..Contact::default()
            }],
            ..Scene::default()
        };
        assert_eq!(
            [25, 26].map(|x| scene.entity_at(Point::new(x, 30))),
            [Some(1), None]
        );
        assert_eq!(
            describe_entity(&scene, 1),
            [
                "car",
                "at     10, 20",
                "moved  -2, +0",
                "box    10..25, 26..30 (16x5)",
                "with   ball: box, hit"
            ]
        );
    }
}
