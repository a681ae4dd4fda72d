//! The numbers of whatever lies under the pointer.

use std::collections::BTreeSet;

use egui::{PopupAnchor, Response, RichText, Tooltip};
use hitbox::{Point, Rect, Scene};
use overlay::Overlay;

use crate::window::layout::pixel_at;
use crate::window::player::Player;

/// Shows them beside the pointer, if it is over the picture and the overlay is on.
pub fn show(picture: &Response, player: &Player) {
    let Some(pointer) = picture.hover_pos() else {
        return;
    };
    let (scene, pixel) = (
        player.play.game.session.scene(),
        pixel_at(pointer, picture.rect),
    );
    let lines = match player.overlay {
        Overlay::Off => return,
        Overlay::Game => describe_entity(scene, pixel),
        Overlay::Sprites => describe_objects(scene, pixel),
    };
    if !lines.is_empty() {
        let (context, id) = (picture.ctx.clone(), picture.id);
        let tooltip = Tooltip::always_open(context, picture.layer_id, id, PopupAnchor::Pointer);
        let text = egui::Label::new(RichText::new(lines.join("\n")).monospace()).extend();
        tooltip.gap(24.0).show(|ui| ui.add(text));
    }
}

fn describe_entity(scene: &Scene, pixel: Point) -> Vec<String> {
    let Some(index) = scene.entity_at(pixel) else {
        return Vec::new();
    };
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
    let slots: BTreeSet<_> = scene.art_of(index).map(|art| art.slot).collect();
    let slots: Vec<_> = slots.iter().map(ToString::to_string).collect();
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
        assert!(describe_entity(&scene, Point::new(26, 30)).is_empty());
        assert_eq!(
            describe_entity(&scene, Point::new(25, 30)),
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
