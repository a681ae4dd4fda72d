//! Seeded fuzzing: damaged profiles, symbol files and histories are refused or work, and never
//! panic. `POCKETBOX_FUZZ=50` runs fifty times as many cases.

use fastrand::Rng;
use hitbox::{Audit, Location, Profile, Symbols};

use crate::history::playroom;
use crate::profile_text::SAMPLE;
use crate::rig::{OAM_COPY, Rig};
use crate::symbols::{GBDK, NOI, RGBDS, WLA};

const EXTREMES: &[&str] = &[
    "0",
    "1",
    "-1",
    "7",
    "15",
    "40",
    "255",
    "256",
    "1024",
    "-32768",
    "32767",
    "65535",
    "0xFFFF",
    "2147483647",
    "-9223372036854775808",
    "1.5",
    "[]",
    "{}",
    "''",
    "'é'",
    "'-'",
    "true",
    "1979-05-27",
    "'0-2147483647'",
    "'FFFF:FFFF'",
    "'$-1'",
];

fn cases(count: u64) -> impl Iterator<Item = Rng> {
    let factor = std::env::var("POCKETBOX_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(Rng::with_seed)
}

/// A few changes, most of which leave the syntax whole.
fn mutate(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..rng.usize(1..4) {
        let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        match rng.u8(..8) {
            0 => lines[at].clear(),
            1 => lines[at] = lines[other].clone(),
            _ => {
                let words = lines[at].split([' ', ',', '[', ']', ':']);
                let numbers =
                    words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit() || c == '"'));
                if let Some(word) = rng.choice(numbers.collect::<Vec<_>>()) {
                    lines[at] = lines[at].replacen(word, EXTREMES[rng.usize(..EXTREMES.len())], 1);
                }
            }
        }
    }
    let mut bytes = lines.join("\n").into_bytes();
    if rng.u8(..8) == 0 && !bytes.is_empty() {
        damage(rng, &mut bytes);
    }
    bytes
}

fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let at = rng.usize(..bytes.len());
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => drop(bytes.splice(at..=at, [0xFF, 0xFF, 0xFF, 0xFF, 0x0F])),
        _ => bytes[at] = rng.u8(..),
    }
}

/// Random variables, and objects that often touch and often have tiles that a profile names.
fn scramble(rng: &mut Rng, rig: &mut Rig) {
    let spread = rng.u8(40..);
    for slot in 0..40 {
        let entry = [
            rng.u8(..spread),
            rng.u8(..spread),
            rng.u8(0x1E..0x26),
            rng.u8(..),
        ];
        rig.set(OAM_COPY + 4 * slot, &entry);
    }
    let variables = [(); 0x60].map(|()| if rng.bool() { 0 } else { rng.u8(..) });
    rig.set(0xC100, &variables);
}

#[test]
fn profiles() {
    try_changes_to(SAMPLE, 1500);
}

#[test]
fn profiles_with_lists_regions_and_zones() {
    try_changes_to(include_str!("../fixtures/version-1-additions.toml"), 900);
}

fn try_changes_to(sample: &str, count: u64) {
    Profile::parse(sample.as_bytes()).unwrap();
    let blank = Rig::without_profile();
    let (mut loaded, mut refused) = (0, 0);
    for mut rng in cases(count) {
        let bytes = mutate(&mut rng, sample);
        match Profile::parse(&bytes) {
            Ok(profile) => {
                loaded += 1;
                profile.unresolved(&Symbols::default());
                let mut rig = blank.clone();
                let mut audit = Audit::default();
                rig.tracker
                    .set_profiles(vec![profile], &Symbols::default(), &rig.machine);
                for _ in 0..4 {
                    scramble(&mut rng, &mut rig);
                    rig.show();
                    audit.observe_with(rig.tracker.scene(), rig.tracker.findings(), &rig.machine);
                    rig.tracker.reach();
                }
                rig.tracker.unused("sample", &rig.machine);
                serde_json::from_str::<serde_json::Value>(&rig.log_line()).unwrap();
                assert!(audit.report().poses.iter().all(|pose| pose.covered <= 1.0));
            }
            Err(error) => {
                refused += 1;
                let lines = bytes.split(|&byte| byte == b'\n').count();
                assert!(
                    (1..=lines).contains(&error.line) && !error.hint.is_empty(),
                    "{error}"
                );
            }
        }
    }
    assert!(
        loaded > count / 8 && refused > count / 8,
        "{loaded} loaded, {refused} refused"
    );
}

#[test]
fn symbol_files() {
    for mut rng in cases(4000) {
        let file = [RGBDS, GBDK, NOI, WLA][rng.usize(..4)];
        let Ok(symbols) = Symbols::parse(&mutate(&mut rng, file)) else {
            continue;
        };
        for (name, location) in symbols.iter() {
            assert!(symbols.get(name).is_some() && symbols.names_at(location).any(|n| n == name));
        }
        let anywhere = Location {
            bank: rng.u16(..4),
            address: rng.u16(..),
        };
        assert!(
            symbols
                .nearest(anywhere)
                .is_none_or(|(_, offset)| offset < 0x4000)
        );
    }
}

#[test]
fn histories() {
    for has_profile in [true, false] {
        let (mut machine, mut tracker) = playroom(has_profile);
        for _ in 0..450 {
            machine.run_frame(&mut tracker);
        }
        let (saved, objects) = (tracker.save(), tracker.scene().objects.clone());
        for mut rng in cases(1000) {
            let mut history = saved.clone();
            damage(&mut rng, &mut history);
            tracker.restore(&history, &machine);
            assert_eq!(tracker.scene().objects, objects);
            machine.clone().run_frame(&mut tracker);
        }
    }
}

#[test]
fn pixel_contacts_equal_a_pixel_by_pixel_count() {
    let mut rig = Rig::without_profile();
    for mut rng in cases(150) {
        (0x1E..0x26)
            .for_each(|tile| rig.draw_tile(tile, [(); 8].map(|()| rng.u8(..) & rng.u8(..))));
        rig.set(0xFF40, &[if rng.bool() { 0x93 } else { 0x97 }]);
        scramble(&mut rng, &mut rig);
        let scene = rig.show();
        let mut owners = std::collections::BTreeMap::<_, Vec<usize>>::new();
        for (drawn, owner) in scene.objects.iter().zip(&scene.owners) {
            for (row, column) in (0..16).flat_map(|row| (0..8).map(move |column| (row, column))) {
                let (x, y) = (drawn.object.left() + column, drawn.object.top() + row);
                if drawn.opaque[row as usize] & 0x80 >> column != 0 && (0..160).contains(&x) {
                    owners.entry((x, y)).or_default().push(owner.unwrap());
                }
            }
        }
        owners.retain(|_, owners| owners.iter().any(|&owner| owner != owners[0]));
        let mut overlap: Vec<_> = scene
            .overlap
            .iter()
            .map(|point| (point.x, point.y))
            .collect();
        overlap.sort_unstable();
        assert_eq!(overlap, owners.keys().copied().collect::<Vec<_>>());
        for contact in &scene.contacts {
            let meet = owners
                .values()
                .any(|at| at.contains(&contact.a) && at.contains(&contact.b));
            assert_eq!((contact.pixel, contact.hit), (meet, contact.boxes));
        }
    }
}
