//! Programs of ours in the forms of the engines. Each is learned from its first frames, and judged
//! on a later picture with members that the play never had.

use bus::Buttons;
use hitbox::{Profile, Rect, Tracker, ZoneKind};
use learn::Effort;
use not_run::Trial;

use crate::forms::program_case;
use crate::support::{Game, Offsets, offsets, region};
use crate::terrain::Points;

const LEARNED_FRAMES: usize = 300;
const JUDGED_FRAME: usize = 620;

pub fn cases() -> Vec<Trial> {
    vec![
        program_case("engines::typed_sprites", "typed.c", typed_sprites),
        program_case("engines::a_level_alone", "peaceful.c", a_level_alone),
        program_case("engines::linked_actors", "linked.c", linked_actors),
        program_case("engines::indexed_actors", "indexed.c", indexed_actors),
        program_case("engines::fine_bounds", "fine.c", fine_bounds),
        program_case("engines::verify_goes_by_the_engine", "typed.c", verifies),
    ]
}

/// Learns with no buttons held, and shows `judge` the later picture.
fn learn_and(game: &Game, engine: &str, judge: impl Fn(&Tracker)) {
    let idle = [Buttons::NONE; JUDGED_FRAME];
    let profile = game.profile(&idle[..LEARNED_FRAMES]);
    assert!(profile.text().contains(&format!("works like {engine}")));
    judge(&game.after(&profile, &idle));
}

fn verifies(game: Game) {
    let idle = [Buttons::NONE; LEARNED_FRAMES];
    let text = "version = 1\nname = \"guess\"\n\
        [[entity]]\nname = \"hero\"\nslots = 0\nboxes = { x = [0, 2], y = [0, 2] }\n\
        [[entity]]\nname = \"slime\"\nslots = 2\nboxes = { x = [0, 2], y = [0, 2] }";
    let profiles = [
        game.profile(&idle),
        Profile::parse(text.as_bytes()).unwrap(),
    ];
    let results = learn::verify(
        &game.play(&idle),
        &profiles,
        &game.symbols,
        Effort::Full,
        &(),
    )
    .unwrap();
    assert!(
        results[0].confirmed > 0 && results[0].differences.is_empty(),
        "{results:?}"
    );
    let [difference] = &results[1].differences[..] else {
        panic!("{results:?}")
    };
    assert_eq!(
        Some(offsets(difference.game.clone())),
        between([-15, 11], [-12, 8])
    );
}

fn between([x1, x2]: [i32; 2], [y1, y2]: [i32; 2]) -> Option<Offsets> {
    Some(offsets([Rect::new(x1, y1, x2, y2)]))
}

fn owner(tracker: &Tracker, slot: u8) -> Option<usize> {
    let scene = tracker.scene();
    scene.owners[scene.objects.iter().position(|it| it.slot == slot)?]
}

fn triggers(tracker: &Tracker) -> Vec<Rect> {
    let zones = tracker.findings().zones.iter();
    let triggers = zones.filter(|zone| zone.kind == ZoneKind::Trigger);
    triggers.map(|zone| zone.rect).collect()
}

fn typed_sprites(game: Game) {
    let [hero, slime, cloud, coin, bat] = [0, 2, 4, 6, 8];
    learn_and(&game, "ZGB", |tracker| {
        assert_eq!(region(tracker, [hero, slime]), between([-15, 11], [-12, 8]));
        assert_eq!(region(tracker, [hero, bat]), between([-7, 11], [-4, 8]));
        assert_eq!(region(tracker, [hero, coin]), between([-9, 9], [-5, 5]));
        assert_eq!(region(tracker, [hero, cloud]), None);
        assert_eq!(region(tracker, [slime, bat]), None);
        let points = Points {
            solid: vec![[86, 44], [93, 59]],
            free: vec![[85, 44], [94, 59], [86, 43], [50, 63]],
            one_way: vec![],
        };
        points.assert_right(tracker);
    });
}

fn a_level_alone(game: Game) {
    let idle = [Buttons::NONE; LEARNED_FRAMES];
    let profile = game.profile(&idle);
    assert!(profile.text().contains("the engine's map"));
    let points = Points {
        solid: vec![[86, 44], [93, 59]],
        free: vec![[85, 44], [94, 59]],
        one_way: vec![],
    };
    points.assert_right(&game.after(&profile, &idle[..30]));
}

fn linked_actors(game: Game) {
    let [player, guard, ghost, heart, shot] = [0, 2, 4, 6, 8];
    learn_and(&game, "GB Studio 3", |tracker| {
        assert_eq!(
            region(tracker, [player, guard]),
            between([-16, 11], [-11, 11])
        );
        assert_eq!(region(tracker, [shot, guard]), between([-15, 4], [-7, 7]));
        assert!(tracker.scene().objects.iter().any(|it| it.slot == heart));
        assert_ne!(owner(tracker, heart), owner(tracker, ghost));
        for untested in [[player, ghost], [shot, player], [guard, ghost]] {
            assert!(region(tracker, untested).is_none_or(|region| region.is_empty()));
        }
        let points = Points {
            solid: vec![[86, 44], [93, 51]],
            free: vec![[85, 44], [93, 52], [50, 63]],
            one_way: vec![[33, 71]],
        };
        points.assert_right(tracker);
    });
}

fn indexed_actors(game: Game) {
    let [player, guard, shot] = [0, 2, 20];
    learn_and(&game, "GB Studio 2", |tracker| {
        assert_eq!(
            region(tracker, [player, guard]),
            between([-15, 15], [-7, 7])
        );
        assert_eq!(region(tracker, [shot, guard]), between([-12, 12], [-8, 8]));
        assert_eq!(region(tracker, [shot, player]), None);
        assert_eq!(triggers(tracker), [Rect::new(14, 92, 29, 99)]);
        let points = Points {
            solid: vec![[86, 44], [93, 51]],
            free: vec![[85, 44], [93, 52]],
            one_way: vec![],
        };
        points.assert_right(tracker);
    });
}

fn fine_bounds(game: Game) {
    learn_and(&game, "GB Studio 3 or 4", |tracker| {
        assert_eq!(region(tracker, [0, 2]), between([-13, 9], [-11, 11]));
        assert_eq!(triggers(tracker), [Rect::new(14, 92, 29, 99)]);
    });
}
