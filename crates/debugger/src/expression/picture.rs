//! What an expression can ask of the picture on show: entities, hits and touches.

use hitbox::{Contact, Touch, Tracker, ZoneKind};

use super::names::suggest;
use super::syntax::{Node, Result};
use crate::Value;

/// These stand for any zone of their kind.
const KINDS: [(&str, ZoneKind); 4] = [
    ("solid", ZoneKind::Solid),
    ("one-way", ZoneKind::OneWay),
    ("hazard", ZoneKind::Hazard),
    ("trigger", ZoneKind::Trigger),
];

/// The name of an entity or a zone, with the node that it came from.
pub(super) type Named<'a> = (&'a Node, String);

/// `enemy` stands for `enemy[0]`, `enemy[1]` and so on.
fn is_called(label: &str, name: &str) -> bool {
    label
        .strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

/// Whether some picture could have an entity of this name.
pub(super) fn is_entity(name: &str, tracker: &Tracker) -> bool {
    let base = name.split('[').next().unwrap_or(name);
    let is_group = base
        .strip_prefix("obj")
        .is_some_and(|slot| slot.parse::<u8>().is_ok());
    is_group || tracker.entity_names().any(|known| known == base)
}

fn unknown(kind: &str, name: &str, mut known: Vec<&str>) -> String {
    known.sort_unstable();
    known.dedup();
    let advice = suggest(name, known.iter().copied()).unwrap_or_else(|| match known.is_empty() {
        true => "the game has no profile that names any".to_owned(),
        false => format!("the profile has {}", known.join(", ")),
    });
    format!("no {kind} is called `{}` ({advice})", name.escape_debug())
}

/// `ball.x` and the like. None if entities have no such field.
pub(super) fn field(label: &str, field: &str, tracker: &Tracker) -> Option<Value> {
    let index = ["x", "y", "dx", "dy"].iter().position(|it| *it == field)?;
    Some(match tracker.scene().entity(label) {
        Some(it) => Value::integer([it.position.x, it.position.y, it.step.x, it.step.y][index]),
        None => Value::unavailable(Value::WIDE, format!("`{label}` is not in the picture")),
    })
}

/// `hit(player, ball)` and the like. An argument that is left out stands for any.
pub(super) fn call(
    node: &Node,
    function: &str,
    names: &[Named],
    tracker: &Tracker,
) -> Result<Value> {
    let scene = tracker.scene();
    let fits =
        |argument: usize, label: &str| names.get(argument).is_none_or(|it| is_called(label, &it.1));
    let fits_entity = |argument, index: usize| fits(argument, &scene.entities[index].label);
    let is_pair =
        |a, b| fits_entity(0, a) && fits_entity(1, b) || fits_entity(0, b) && fits_entity(1, a);
    let any_contact = |verdict: fn(&Contact) -> bool| {
        (scene.contacts.iter()).any(|it| verdict(it) && is_pair(it.a, it.b))
    };
    let (entities, zones, is_true) = match function {
        "hit" => (2, 0, any_contact(|contact| contact.hit)),
        "overlap" => (2, 0, any_contact(|contact| contact.boxes)),
        "tunnel" => (
            2,
            0,
            (scene.tunnels.iter()).any(|it| is_pair(it.a.entity, it.b.entity)),
        ),
        "visible" => (1, 0, (0..scene.entities.len()).any(|it| fits_entity(0, it))),
        "touch" | "touches" => {
            let is_meant = |touch: &Touch| {
                fits(1, &touch.zone)
                    || KINDS
                        .iter()
                        .any(|&(name, kind)| kind == touch.kind && fits(1, name))
            };
            let mut touches = tracker.findings().touches.iter();
            (
                1,
                1,
                touches.any(|it| fits_entity(0, it.entity) && is_meant(it)),
            )
        }
        _ => {
            let known = "hit, overlap, tunnel, touch, visible and bank";
            return node.error(format!(
                "there is no function `{function}` (there are {known})"
            ));
        }
    };
    if let Some((extra, _)) = names.get(entities + zones) {
        return extra.error(format!("this is one argument too many for `{function}`"));
    }
    let mut named = names.iter().take(entities);
    if let Some((node, name)) = named.find(|(_, name)| !is_entity(name, tracker)) {
        return node.error(unknown("entity", name, tracker.entity_names().collect()));
    }
    let mut known = tracker.zone_names().chain(KINDS.map(|(name, _)| name));
    if let Some((node, zone)) = names
        .get(entities)
        .filter(|(_, zone)| !known.any(|it| it == zone))
    {
        return node.error(unknown("zone", zone, tracker.zone_names().collect()));
    }
    Ok(Value::integer(is_true))
}
