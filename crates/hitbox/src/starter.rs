//! Writes a first profile from what is on screen.

use bus::Machine;
use ppu::DrawnObject;

use crate::pixels::opaque_bounds;
use crate::profile::notation::Name;
use crate::{Rect, Scene, Symbols, Tracker};

/// A profile with an entity for each group of objects, and boxes tight to their art.
///
/// It is a start to edit: its comments say what to do next.
pub fn starter_profile(name: &str, scene: &Scene, machine: &Machine) -> String {
    let mut text = format!(
        "# A starter profile. Name the entities, delete those that do not collide, and replace\n\
         # the boxes, which only fit the art, with the game's own.\n\
         \nversion = 1\nname = \"{}\"\n\n[when]\n{}\n",
        usable_name(name),
        condition(machine),
    );
    // Another profile's entities need not have any art, so the objects are grouped anew.
    let regrouped;
    let scene = if scene.profile.is_some() {
        regrouped = Tracker::new(Vec::new(), &Symbols::default(), machine);
        regrouped.scene()
    } else {
        scene
    };

    let mut taken = Vec::new();
    let mut names = Vec::new();
    for (index, entity) in scene.entities.iter().enumerate() {
        let mut art: Vec<&DrawnObject> = scene.art_of(index).collect();
        art.sort_by_key(|drawn| drawn.slot);
        art.dedup_by_key(|drawn| drawn.slot);
        art.retain(|drawn| !taken.contains(&drawn.slot));
        let is_in_sight = art
            .iter()
            .any(|drawn| Rect::of_object(drawn).overlaps(Rect::SCREEN));
        if let Some(table) = entity_table(&entity.label, &art).filter(|_| is_in_sight) {
            text += &table;
            taken.extend(art.iter().map(|drawn| drawn.slot));
            names.push(entity.label.as_str());
        }
    }
    if names.is_empty() {
        text += "\n# No objects were on screen, so this is only an example.\n[[entity]]\n\
                 name = \"hero\"\nslots = 0\nboxes = { x = [0, 7], y = [0, 7] }\n";
    }
    let (a, b) = (
        names.first().unwrap_or(&"hero"),
        names.get(1).unwrap_or(&"enemy"),
    );
    text + &format!(
        "\n# With no pairs, everything collides with everything.\n\
         # [[pair]]\n# a = \"{a}\"\n# b = \"{b}\"\n"
    )
}

fn usable_name(name: &str) -> String {
    let name: String = name.chars().filter(|&c| Name::allows(c)).collect();
    match &name[..name.floor_char_boundary(Name::MAX_BYTES)] {
        "" => "game".to_owned(),
        name => name.to_owned(),
    }
}

fn condition(machine: &Machine) -> String {
    let cartridge = machine.cartridge();
    if let Some(title) = &cartridge.header().title {
        return format!("title = {}", toml::Value::from(title.as_str()));
    }
    let (last, crc32) = (cartridge.rom().len() - 1, cartridge.rom_crc());
    format!(
        "# The header has no title. This matches one build; delete the # to use it.\n\
         # rom = {{ from = 0, to = {last:#X}, crc32 = {crc32:#010X} }}"
    )
}

fn entity_table(name: &str, art: &[&DrawnObject]) -> Option<String> {
    let cells = Rect::around(art.iter().map(|drawn| Rect::of_object(drawn)))?;
    let opaque = Rect::around(art.iter().filter_map(|drawn| opaque_bounds(drawn)))?;
    let Rect { x1, y1, x2, y2 } = opaque.moved(crate::Point::default() - cells.corner());
    let list = |number: fn(&DrawnObject) -> u8| {
        let numbers: Vec<String> = art.iter().map(|drawn| number(drawn).to_string()).collect();
        numbers.join(", ")
    };
    Some(format!(
        "\n# Seen at ({}, {}), with tiles {}.\n[[entity]]\nname = \"{name}\"\nslots = [{}]\n\
         anchor = \"corner\"\nboxes = {{ x = [{x1}, {x2}], y = [{y1}, {y2}] }}\n",
        cells.x1,
        cells.y1,
        list(|drawn| drawn.object.tile),
        list(|drawn| drawn.slot),
    ))
}
