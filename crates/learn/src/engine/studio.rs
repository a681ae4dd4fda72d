//! GB Studio 2 to 4: the player meets actors, and projectiles meet whoever is in their mask.

use super::array::Array;
use super::drawing::{Drawing, Pool};
use super::map::{ALL_SIDES, Map};
use super::rule::Rule;
use super::survey::Survey;
use super::text;
use super::triggers::{self, Format, MAX_TRIGGERS, Triggers};
use crate::draft::{Certainty, Draft};
use crate::table::{Table, address, list};
use crate::write::notation::place;

/// The actors follow the player in one array, which is no longer than this.
const ACTORS_SPAN: u16 = 1500;
/// The bits of a cell for the sides that cannot be crossed.
const SIDES: [(&str, u8); 4] = [("top", 1), ("bottom", 2), ("left", 4), ("right", 8)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Player,
    Actor,
    Projectile,
}

/// Who is who.
struct Cast<'a> {
    drawing: &'a Drawing,
    player: u16,
    /// How far the actors' array goes beyond the player.
    span: u16,
}

impl Cast<'_> {
    fn role(&self, member: u16) -> Role {
        let pool = self
            .drawing
            .pool_of(member)
            .map(|pool| &self.drawing.pools[pool]);
        let first = pool.and_then(|pool| pool.members.first());
        match first.map(|first| first.wrapping_sub(self.player)) {
            _ if member == self.player => Role::Player,
            Some(from_player) if from_player < self.span => Role::Actor,
            _ => Role::Projectile,
        }
    }

    /// The most used test of `role` against one of `others`, with `role` as its first side.
    fn rule(&self, rules: &[Rule], role: Role, others: &[Role]) -> Option<Rule> {
        let both_ways = rules
            .iter()
            .flat_map(|rule| [rule.clone(), rule.reversed()]);
        both_ways.into_iter().find(|rule| {
            let [a, b] = rule.members.map(|member| self.role(member));
            a == role && others.contains(&b)
        })
    }

    /// The table for every member in these roles.
    fn table(&self, name: &str, roles: &[Role], array: Option<Array>) -> Table {
        let mut pool = Pool::default();
        for other in &self.drawing.pools {
            if other
                .members
                .iter()
                .any(|&member| roles.contains(&self.role(member)))
            {
                pool.readers.extend(&other.readers);
            }
        }
        text::pool(name, &pool, array, self.drawing.view.fraction_bits)
    }
}

/// None unless the player or a projectile was seen to be tested.
pub(super) fn describe(survey: &Survey, array: Option<Array>) -> Option<Draft> {
    let drawing = survey.drawing;
    let player = survey.rounds.leaders().next()?;
    let span = array.map_or(ACTORS_SPAN, |array| array.count * array.stride);
    let cast = Cast {
        drawing,
        player,
        span,
    };
    let mut rules = survey.rules();
    let touch = cast.rule(&rules, Role::Player, &[Role::Actor]);
    rules.retain(|rule| rule.groups.is_some());
    let shot = cast.rule(&rules, Role::Projectile, &[Role::Actor]);
    let shot = shot.or_else(|| cast.rule(&rules, Role::Projectile, &[Role::Player]));
    let main = touch.as_ref().or(shot.as_ref())?;

    let bits = drawing.view.fraction_bits;
    let actor_shape = &main.geometry.shapes[1];
    // Version 2 has whole pixels and one size for all. Later ones have fractions, and bounds.
    let version = match (bits, actor_shape.is_constant(), actor_shape.is_sized()) {
        // A ZGB sprite keeps other fields before its position, and may have a range of sight.
        (0, true, _) if array.is_some_and(|it| it.fields().start != 0) => return None,
        (0, true, _) => "2: every actor has the same box",
        (1.., _, true) => "3 or 4: every actor's box is in RAM",
        _ => return None,
    };
    let mut draft = Draft::default();
    draft.note(
        Certainty::Measured,
        format!("the engine works like GB Studio {version}"),
    );
    let actors = cast
        .table("actor", &[Role::Player, Role::Actor], array)
        .key("boxes", text::boxes(actor_shape, bits))
        .key("pose", text::switched_off(&main.switches[1]));
    let mut player = Table::entity("player")
        .quoted("of", "actor")
        .key("address", address(player));
    if let Some(touch) = &touch {
        player = player
            .key("boxes", text::boxes(&touch.geometry.shapes[0], bits))
            .key("pose", text::switched_off(&touch.switches[0]));
    }
    draft.tables.extend([actors.into(), player.into()]);

    match touch {
        Some(rule) => add_touch(&mut draft, &rule),
        None => draft.note(Certainty::NotFound, "a test of the player against actors"),
    }
    match shot {
        Some(rule) => add_projectiles(&mut draft, &cast, &rule),
        None => draft.note(Certainty::NotFound, "a test of projectiles"),
    }
    if let Some(map) = survey.map.maps().find(|map| map.has_flags) {
        add_level(&mut draft, &map);
    }
    match triggers::find(survey.moments, drawing) {
        Some(triggers) => add_triggers(&mut draft, triggers),
        None => draft.note(Certainty::NotFound, "the engine's triggers"),
    }
    Some(draft)
}

fn add_touch(draft: &mut Draft, rule: &Rule) {
    let told = format!("{} tests the player against every actor", rule.routine);
    draft.note(Certainty::Measured, told);
    let pair = Table::new("[[pair]]")
        .quoted("a", "player")
        .quoted("b", "actor");
    draft
        .tables
        .push(pair.key("test", place(&rule.routine)).into());
}

fn add_projectiles(draft: &mut Draft, cast: &Cast, rule: &Rule) {
    let told = format!(
        "{} tests projectiles against the groups in their mask",
        rule.routine
    );
    draft.note(Certainty::Measured, told);
    let [own, target] = &rule.geometry.shapes;
    let bits = cast.drawing.view.fraction_bits;
    let projectiles = cast
        .table("projectile", &[Role::Projectile], None)
        .key("boxes", text::boxes(own, bits));
    let shares = rule.groups.map(|groups| {
        let [mask, group] = groups.map(text::field);
        format!("{{ a = {mask}, b = {group} }}")
    });
    let pair = Table::new("[[pair]]")
        .quoted("a", "projectile")
        .key("b", r#"["player", "actor"]"#)
        .key_if(
            "b_boxes",
            target.is_constant().then(|| text::boxes(target, bits)),
        )
        .key_if("shares", shares)
        .key("test", place(&rule.routine));
    draft.tables.extend([projectiles.into(), pair.into()]);
}

fn add_level(draft: &mut Draft, map: &Map) {
    draft.note(
        Certainty::Measured,
        "the level is the engine's collision map",
    );
    let zone = |name, kind, cells: String| {
        let cells = format!("{{ mask = 0x{ALL_SIDES:02X}, is = {cells} }}");
        Table::zone(name, kind)
            .quoted("map", "level")
            .key("cells", cells)
    };
    let ledges = SIDES.map(|(side, bit)| {
        let cells = list((0..ALL_SIDES).filter(|sides| sides & bit != 0));
        zone("ledge", "one-way", cells).quoted("side", side)
    });
    let tables = [
        text::map("level", map, 1),
        zone("wall", "solid", ALL_SIDES.to_string()),
    ];
    draft
        .tables
        .extend(tables.into_iter().chain(ledges).map(String::from));
}

fn add_triggers(draft: &mut Draft, triggers: Triggers) {
    draft.note(Certainty::Measured, "the engine's triggers");
    let pixels = |offset, rest| format!("{{ at = {}, scale = 8{rest} }}", text::field(offset));
    let first = |offset| pixels(offset, "");
    let boxes = match triggers.format {
        Format::Sizes => {
            let [x, y, width, height] = [0, 1, 2, 3].map(first);
            format!("{{ x = {x}, width = {width}, y = {y}, height = {height} }}")
        }
        Format::Edges => {
            let [x, y] = [0, 2].map(|at| list([first(at), pixels(at + 1, ", plus = 7")]));
            format!("{{ x = {x}, y = {y} }}")
        }
    };
    let table = Table::zone("trigger", "trigger")
        .quoted("for", "player")
        .key("count", MAX_TRIGGERS)
        .key("base", address(triggers.first))
        .key("stride", triggers.stride)
        .key(
            "live",
            format!("{{ length = {} }}", address(triggers.length)),
        )
        .key("boxes", boxes);
    draft.tables.push(table.into());
}
