//! What to call each kind.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use bus::Buttons;

use crate::cast::{Body, Cast, start_of};
use crate::coordinate::{AXES, wrapped};
use crate::job::Job;
use crate::tally::Tally;
use crate::trace::Record;
use crate::write::symbol_of;

/// Words in the name of a variable that say nothing of whose it is.
const FILLERS: [&str; 14] = [
    "x", "y", "w", "h", "g", "pos", "position", "xpos", "ypos", "posx", "posy", "lo", "hi", "oam",
];
/// Leaves room for a number, within what a profile allows.
const LONGEST_NAME: usize = 24;

/// From the symbol of its position, or else `player` or `thing1`, `thing2` and so on.
pub(crate) fn names(
    job: &Job,
    cast: &Cast,
    kinds: &BTreeSet<usize>,
    player: Option<Body>,
) -> BTreeMap<usize, String> {
    let mut names = BTreeMap::new();
    for &kind in kinds {
        let start = cast.kinds[kind].bodies.first().map(|&body| start_of(body));
        let named = start.and_then(|start| owner(symbol_of(job.symbols, start)?.0));
        let is_player = cast.kinds[kind].bodies.iter().eq(&player);
        let stem = named.or(is_player.then(|| "player".into()));
        let numbered = (1..).map(|number| match (&stem, number) {
            (Some(stem), 1) => stem.clone(),
            (stem, _) => format!("{}{number}", stem.as_deref().unwrap_or("thing")),
        });
        let mut free = numbered.filter(|name| names.values().all(|taken| taken != name));
        let name = free.next().expect("the numbers never run out");
        names.insert(kind, name);
    }
    names
}

/// `ball` from `_ball_x_pos`, and `enemy` from `wEnemyX`.
fn owner(symbol: &str) -> Option<String> {
    let starts_word = |one: &u8, next: &u8| !one.is_ascii_uppercase() && next.is_ascii_uppercase();
    let words = symbol.split('_').flat_map(|part| {
        part.as_bytes()
            .chunk_by(move |one, next| !starts_word(one, next))
    });
    let words = words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase());
    let mut name = Vec::from_iter(words.filter(|word| !FILLERS.contains(&word.as_str()))).join("_");
    name.truncate(LONGEST_NAME);
    // An object's place in the game's copy of OAM has no name of its own.
    (!name.is_empty() && !symbol.to_ascii_lowercase().contains("oam")).then_some(name)
}

/// The body that best follows the direction pad, if any does.
pub(crate) fn player(job: &Job, record: &Record, cast: &Cast) -> Option<Body> {
    const DIRECTIONS: [[Buttons; 2]; 2] = [
        [Buttons::LEFT, Buttons::RIGHT],
        [Buttons::UP, Buttons::DOWN],
    ];
    let mut moves = BTreeMap::<Body, Tally<Ordering>>::new();
    for (picture, present) in cast.sightings.iter().enumerate().skip(1) {
        let held = job.play.buttons_at(record.pictures[picture].committed_at);
        let pad = DIRECTIONS
            .map(|[back, forth]| i32::from(held.contains(forth)) - i32::from(held.contains(back)));
        for now in present {
            let Some(before) = cast.sighting_of(now.body, picture - 1) else {
                continue;
            };
            for axis in AXES {
                let step = wrapped(now.placements[axis].pixels - before.placements[axis].pixels);
                moves
                    .entry(now.body)
                    .or_default()
                    .add((step * pad[axis]).cmp(&0));
            }
        }
    }
    let obedience = |(body, moves): (Body, Tally<Ordering>)| {
        let [with, against] = [Ordering::Greater, Ordering::Less].map(|way| moves.count(&way));
        (with > 2 * against).then(|| (with - against, body))
    };
    moves
        .into_iter()
        .filter_map(obedience)
        .max()
        .map(|(_, body)| body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_what_is_left_of_the_symbol() {
        let symbols = [
            "_ball_x_pos",
            "wEnemyX",
            "PLAYER_XPOS",
            "_big_bats",
            "x",
            "_shadow_OAM",
        ];
        let names = [
            Some("ball"),
            Some("enemy"),
            Some("player"),
            Some("big_bats"),
            None,
            None,
        ];
        assert_eq!(symbols.map(owner), names.map(|name| name.map(String::from)));
    }
}
