//! ZGB and CrossZGB: one array of sprites, each with a type and a size, and one test for any two.

use super::array::Array;
use super::kinds::{ANY_KIND, Partners};
use super::map::Map;
use super::rule::Rule;
use super::survey::Survey;
use super::text;
use crate::Cancelled;
use crate::draft::{Certainty, Draft};
use crate::job::Job;
use crate::table::{Table, address, list};
use crate::tally::grouped;
use crate::write::notation::place;

/// A profile has at most this many members, and each type may fill the whole array.
const MAX_MEMBERS: usize = 512;

/// None unless the game tests two sprites by their sizes.
pub(super) fn describe(
    job: &Job,
    survey: &Survey,
    array: Array,
) -> Result<Option<Draft>, Cancelled> {
    let is_the_engines = |rule: &Rule| {
        let [a, b] = &rule.geometry.shapes;
        a.is_sized() && a == b
    };
    let rule = survey.rules().into_iter().find(is_the_engines);
    let found = (
        rule,
        survey.kind_field.offset(),
        survey.rounds.end(),
        &survey.drawing.pools[..],
    );
    let (Some(rule), Some(kind_field), Some(round_end), [pool]) = found else {
        return Ok(None);
    };
    let mut draft = Draft::default();
    draft.note(
        Certainty::Measured,
        format!(
            "the engine works like ZGB: every sprite's box is in RAM, and {} tests two",
            rule.routine
        ),
    );
    let sprites = text::pool("sprite", pool, array.count, 0)
        .key("base", address(array.first))
        .key("stride", array.stride)
        .key("boxes", text::boxes(&rule.geometry.shapes[0], 0));
    draft.tables.push(sprites.into());

    let partners = Partners::find(job, &rule, kind_field, round_end, survey.stages)?;
    add_pairs(&mut draft, &rule, &partners, kind_field, array);
    // A game that judges the tiles with code of its own has them tried like any other's.
    if let Some(map) = survey.map.finish().filter(|map| !map.tables.is_empty()) {
        add_level(&mut draft, &map);
    }
    Ok(Some(draft))
}

/// Types that get one table: each that was played alone, and the others by whom they meet.
fn classes(partners: &Partners, room: usize) -> Vec<Vec<u8>> {
    let like_any = partners.of.get(&ANY_KIND);
    let group = |keeps_played_apart: bool| {
        let classes = partners.of.iter().filter_map(|(&kind, others)| {
            let alone = (keeps_played_apart && partners.played.contains(&kind)).then_some(kind);
            (alone.is_some() || Some(others) != like_any)
                .then_some(((alone.is_none(), alone, others), kind))
        });
        grouped(classes).into_values().collect::<Vec<_>>()
    };
    let mut classes = Some(group(true))
        .filter(|all| all.len() <= room)
        .unwrap_or_else(|| group(false));
    classes.truncate(room);
    classes
}

fn add_pairs(draft: &mut Draft, rule: &Rule, partners: &Partners, kind_field: i16, array: Array) {
    let room = MAX_MEMBERS / usize::from(array.count) - 1;
    // Each name, with a type that stands for it.
    let mut names = Vec::new();
    for kinds in classes(partners, room) {
        let name = format!("type{}{}", kinds[0], if kinds.len() > 1 { "+" } else { "" });
        let active = format!(
            "{{ at = {}, is = {} }}",
            text::field(kind_field),
            list(&kinds)
        );
        let table = Table::entity(&name)
            .quoted("of", "sprite")
            .key("active", active);
        draft.tables.push(table.into());
        names.push((name, kinds[0]));
    }
    names.push(("sprite".into(), ANY_KIND));
    for (index, (name, kind)) in names.iter().enumerate() {
        let meets = |other: &u8| {
            let meets = |a, b| partners.of.get(a).is_some_and(|others| others.contains(b));
            meets(kind, other) || meets(kind, &ANY_KIND) || meets(other, &ANY_KIND)
        };
        let others = names[index..].iter().filter(|(_, other)| meets(other));
        let others: Vec<_> = others.map(|(name, _)| name.as_str()).collect();
        if others.is_empty() {
            continue;
        }
        draft.note(
            Certainty::Measured,
            format!("{name} is tested against {}", others.join(", ")),
        );
        let table = Table::new("[[pair]]")
            .quoted("a", name)
            .key("b", format_args!("{others:?}"))
            .key_if("within", rule.geometry.within)
            .key("test", place(&rule.routine));
        draft.tables.push(table.into());
    }
}

/// The first table marks solid tiles, and a second those that stop a fall. CrossZGB has one, with
/// a bit for each.
fn add_level(draft: &mut Draft, map: &Map) {
    const STOPS_A_FALL: u8 = 0x80;
    draft.note(
        Certainty::Measured,
        "the level is the engine's map, with a table of solid tiles",
    );
    let with_table = |name, table| text::map(name, map, 2).key("flags", address(table));
    let solid = Table::zone("wall", "solid").quoted("map", "level");
    let ledge = Table::zone("ledge", "one-way");
    let mut tables = vec![
        with_table("level", map.tables[0]),
        solid.key("cells", "{ mask = 1 }"),
    ];
    match map.tables.get(1) {
        Some(&table) => tables.extend([with_table("floors", table), ledge.quoted("map", "floors")]),
        None => tables.push(
            ledge
                .quoted("map", "level")
                .key("cells", format!("{{ is = 0x{STOPS_A_FALL:02X} }}")),
        ),
    }
    draft.tables.extend(tables.into_iter().map(String::from));
}
