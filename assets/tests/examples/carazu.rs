//! Carazu's profile is anchored in RAM, in levels that scroll.

use std::collections::BTreeSet;

use bus::Buttons;
use hitbox::Rect;
use not_run::Missing;

use crate::game::{Game, random_play};

const SCX: u16 = 0xFF43;
const LEVEL: u16 = 0xC0F1;
const STATE: u16 = 0xC0AB;
/// In this state the game waits a while and then loads the level in [`LEVEL`].
const DYING: u8 = 3;
const LEVELS: u8 = 21;

pub fn open() -> Result<Game, Missing> {
    Game::open("carazu")
}

/// Plays every level for a while, mostly to the right, and looks at each picture.
fn play(mut start: Game, mut look: impl FnMut(&Game)) {
    start.tap(Buttons::A);
    let [left, right, jump] = [Buttons::LEFT, Buttons::RIGHT, Buttons::A];
    start.hold(Buttons::NONE, 30);
    let choices = [right, right, right | jump, right | jump, jump, left];
    for level in 0..LEVELS {
        let mut game = start.clone();
        game.machine.poke(LEVEL, level);
        game.machine.poke(STATE, DYING);
        for buttons in random_play(level.into(), &choices).take(2000) {
            game.hold(buttons, 1);
            if game.scene().profile.is_some() {
                look(&game);
            }
        }
    }
}

pub fn boxes_are_the_games_rectangles(game: Game) {
    let (mut kinds, mut scrolls) = (BTreeSet::new(), BTreeSet::new());
    let (mut drawn, mut adrift) = (0, 0);
    play(game, |game| {
        let scene = game.scene();
        scrolls.insert(game.machine.peek(SCX));
        for (index, entity) in scene.entities.iter().enumerate() {
            let bounds = scene.bounds_of(entity).unwrap();
            // The game keeps each size after the position, which for an item has no fractions.
            let size_at = entity.addresses[0]
                + if entity.label.starts_with("item") {
                    2
                } else {
                    4
                };
            let size = [0, 1].map(|byte| i32::from(game.machine.peek(size_at + byte)));
            assert_eq!([bounds.width(), bounds.height()], size, "{entity:?}");
            kinds.insert((entity.kind, entity.pose));

            // Now and then the OAM bug takes the left or right half of a sprite.
            let art = Rect::around(scene.art_of(index).map(Rect::of_object));
            if let Some(art) = art.filter(|art| art.width() >= art.height()) {
                drawn += 1;
                let visible = bounds.intersection(Rect::SCREEN);
                adrift += u32::from(visible.is_some_and(|part| art.union(part) != art));
            }
        }
    });
    println!("{kinds:?}: {adrift} of {drawn} boxes stick out of their sprites");
    assert!(kinds.len() >= 8 && scrolls.len() > 200);
    assert_eq!(adrift, 0);
}

pub fn hit_is_the_games_verdict(game: Game) {
    let (mut hits, mut misses) = (0, 0);
    play(game, |game| {
        let (scene, frame) = (game.scene(), game.machine.frame_number());
        for contact in scene.contacts.iter().filter(|contact| contact.collides) {
            // Only enemies have a probe. The game removes whatever else is hit before it is drawn.
            let verdict = contact.game.unwrap_or(false);
            assert_eq!(contact.hit, verdict, "{contact:?} in frame {frame}");
            hits += u32::from(verdict);
            misses += u32::from(!verdict);
        }
    });
    println!("{hits} hits, {misses} harmless touches");
    assert!(hits > 100 && misses > 0);
}
