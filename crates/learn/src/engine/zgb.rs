//! ZGB and CrossZGB: one array of sprites, each with a type and a size, and one test for any two.

use std::collections::{BTreeMap, BTreeSet};

use super::array::Array;
use super::kinds::{ANY_KIND, Pairs, Partners};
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
/// A test of constants that reaches further is taken for a range of sight.
const LONGEST_REACH: i32 = 24;

/// For each type, those that the engine's test is tried on.
type Acquaintances = BTreeMap<u8, BTreeSet<u8>>;

/// None unless the game tests two sprites.
pub(super) fn describe(
    job: &Job,
    survey: &Survey,
    array: Array,
) -> Result<Option<Draft>, Cancelled> {
    let drawing = survey.drawing;
    let rules = tests_of_sprites(survey, array);
    let found = (
        rules.first(),
        survey.kind_field.offset(),
        drawing.pool_of(array.first),
    );
    let (Some(main), Some(kind_field), Some(pool)) = found else {
        return Ok(None);
    };
    let mut draft = Draft::default();
    draft.note(
        Certainty::Measured,
        format!(
            "the engine works like ZGB: its sprites have types, and {} tests two",
            main.routine
        ),
    );
    let partners = Partners::find(job, &rules, kind_field, survey.stages)?;
    let is_estimated = !is_the_engines(main);
    if is_estimated {
        if partners.played.iter().all(Pairs::is_empty) {
            return Ok(None);
        }
        let text = "each sprite's box: the game has only tests of its own, which show sums";
        draft.note(Certainty::Estimated, text);
    }
    let sprites = text::pool("sprite", &drawing.pools[pool], Some(array), 0)
        .key("boxes", text::boxes(&main.geometry.shapes[0], 0))
        .key_if("estimated", is_estimated.then_some(true));
    draft.tables.push(sprites.into());

    // A game may have copied the engine's test into another bank.
    let is_shared = |rule: &Rule| is_the_engines(rule) && rule.geometry == main.geometry;
    let mut acquaintances = Acquaintances::new();
    for (index, _) in rules.iter().enumerate().filter(|(_, rule)| is_shared(rule)) {
        for &[a, b] in partners.played[index].union(&partners.staged[index]) {
            acquaintances.entry(a).or_default().insert(b);
            acquaintances.entry(b).or_default().insert(a);
        }
    }
    let played = partners.played.iter().flatten().flatten().copied();
    let room = MAX_MEMBERS / usize::from(array.count) - 1;
    let classes = classes(&acquaintances, &played.collect(), room);
    add_types(&mut draft, &classes, kind_field);
    let shared: Vec<_> = rules.iter().filter(|rule| is_shared(rule)).collect();
    add_shared_pairs(&mut draft, &shared, &acquaintances, &classes);
    for (rule, pairs) in rules.iter().zip(&partners.played) {
        if !is_shared(rule) {
            add_own_pairs(&mut draft, rule, pairs, &classes);
        }
    }
    add_level(&mut draft, survey);
    Ok(Some(draft))
}

fn is_the_engines(rule: &Rule) -> bool {
    let [a, b] = &rule.geometry.shapes;
    a.is_sized() && a == b
}

/// The engine's test, and then any of the game's own, each once.
fn tests_of_sprites(survey: &Survey, array: Array) -> Vec<Rule> {
    let is_a_touch = |rule: &Rule| {
        let mut edges = rule
            .geometry
            .shapes
            .iter()
            .flat_map(|it| it.0.iter().flatten());
        edges.all(|edge| edge.constant.abs() <= LONGEST_REACH)
    };
    let is_sprite = |member: &u16| array.members().any(|it| it == *member);
    let mut seen = BTreeSet::new();
    let mut rules = survey.rules();
    rules.retain(|rule| rule.members.iter().all(is_sprite));
    rules.retain(|rule| is_a_touch(rule) && seen.insert(rule.readers));
    rules.sort_by_key(|rule| !is_the_engines(rule));
    // GB Studio 2 has such an array too, but its members start with their position.
    if array.fields().start == 0 && !rules.iter().any(is_the_engines) {
        rules.clear();
    }
    rules
}

/// Types that get one table: each that was played alone, and the others by whom they meet.
fn classes(acquaintances: &Acquaintances, played: &BTreeSet<u8>, room: usize) -> Vec<Vec<u8>> {
    let like_any = acquaintances.get(&ANY_KIND);
    let kinds: BTreeSet<_> = acquaintances.keys().chain(played).copied().collect();
    let group = |keeps_played_apart: bool| {
        let classes = kinds.iter().filter_map(|&kind| {
            let others = acquaintances.get(&kind);
            let alone = (keeps_played_apart && played.contains(&kind)).then_some(kind);
            (alone.is_some() || others != like_any)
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

fn name_of(kinds: &[u8]) -> String {
    format!("type{}{}", kinds[0], if kinds.len() > 1 { "+" } else { "" })
}

fn add_types(draft: &mut Draft, classes: &[Vec<u8>], kind_field: i16) {
    for kinds in classes {
        let active = format!(
            "{{ at = {}, is = {} }}",
            text::field(kind_field),
            list(kinds)
        );
        let table = Table::entity(&name_of(kinds))
            .quoted("of", "sprite")
            .key("active", active);
        draft.tables.push(table.into());
    }
}

fn add_shared_pairs(
    draft: &mut Draft,
    rules: &[&Rule],
    acquaintances: &Acquaintances,
    classes: &[Vec<u8>],
) {
    // Each name, with a type that stands for it.
    let names = classes.iter().map(|kinds| (name_of(kinds), kinds[0]));
    let names: Vec<_> = names.chain([("sprite".into(), ANY_KIND)]).collect();
    let routines: BTreeSet<_> = rules.iter().map(|rule| rule.routine).collect();
    for (index, (name, kind)) in names.iter().enumerate() {
        let meets = |other: &u8| {
            let meets = |a, b| acquaintances.get(a).is_some_and(|all| all.contains(b));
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
            .key_if("within", rules[0].geometry.within)
            .key("test", text::places(&routines));
        draft.tables.push(table.into());
    }
}

/// These come after the engine's pairs, which so win where a game uses both.
fn add_own_pairs(draft: &mut Draft, rule: &Rule, pairs: &Pairs, classes: &[Vec<u8>]) {
    let name = |kind: u8| classes.contains(&vec![kind]).then(|| name_of(&[kind]));
    let named = pairs.iter().filter_map(|&[a, b]| name(a).zip(name(b)));
    if named.clone().count() < pairs.len() {
        let text = format!("room for all the types that {} tests", rule.routine);
        draft.note(Certainty::NotFound, text);
    }
    let [a_boxes, b_boxes] = rule.geometry.shapes.each_ref().map(|it| text::boxes(it, 0));
    for (name, others) in grouped(named) {
        let (listed, routine) = (others.join(", "), rule.routine);
        draft.note(
            Certainty::Measured,
            format!("{name} is tested against {listed} by the game's own code at {routine}"),
        );
        let table = Table::new("[[pair]]")
            .quoted("a", name)
            .key("b", format_args!("{others:?}"))
            .key("a_boxes", &a_boxes)
            .key("b_boxes", &b_boxes)
            .key_if("within", rule.geometry.within)
            .key("test", place(&routine));
        draft.tables.push(table.into());
    }
}

/// The first table marks solid tiles, and a second those that stop a fall. CrossZGB has one, with
/// a bit for each.
pub(super) fn add_level(draft: &mut Draft, survey: &Survey) {
    // A game that judges the tiles with code of its own has them tried like any other's.
    let Some(map) = &survey.map.maps().find(|map| !map.tables.is_empty()) else {
        return;
    };
    draft.note(
        Certainty::Measured,
        "the level is the engine's map, with a table of solid tiles",
    );
    let with_table = |name, table| text::map(name, map, 2).key("flags", address(table));
    let zone = |name, kind, map, cells: &str| {
        let table = Table::zone(name, kind).quoted("map", map);
        table.key("cells", format_args!("{{ {cells} }}"))
    };
    let level = with_table("level", map.tables[0]);
    let tables = match map.tables.get(1) {
        // A table may have only 128 entries, so that later tiles find any number in it.
        Some(&floors) => vec![
            level,
            zone("wall", "solid", "level", "is = 1"),
            with_table("floors", floors),
            zone("ledge", "one-way", "floors", "is = 1"),
        ],
        None => vec![
            level,
            zone("wall", "solid", "level", "mask = 0x01"),
            zone("ledge", "one-way", "level", "mask = 0x80"),
        ],
    };
    draft.tables.extend(tables.into_iter().map(String::from));
}
