//! A profile or a probe that did nothing says why.

use crate::rig::{Rig, TICK};

/// The key of the only warning after a few pictures, and its words.
fn warning(tables: &str, tick: &[u8]) -> Option<(String, String)> {
    let mut rig = Rig::with_code(
        &format!("entity = {{ name = 'a', x = 0 }}\n{tables}"),
        &[(TICK, tick)],
    );
    rig.show();
    let mut warnings = rig.tracker.unused("test", &rig.machine);
    assert!(warnings.len() <= 1, "{warnings:?}");
    warnings
        .pop()
        .map(|warning| (warning.key.clone(), warning.to_string()))
}

fn expect(tables: &str, tick: &[u8], key: &str, words: &str) {
    let (found, text) = warning(tables, tick).expect(tables);
    assert!(found == key && text.contains(words), "{text}");
}

#[test]
fn a_profile_that_never_applied_names_the_test_that_never_held() {
    let toggle = [0x21, 0x00, 0xC1, 0x7E, 0x2F, 0x77, 0xC9]; // complement [$C100]
    for (when, key, words) in [
        ("title = 'OTHER'", "when.title", "\"RIG\""),
        (
            "rom = { from = 1000, to = 1000, crc32 = 1 }",
            "when.rom[0]",
            "0xD202EF8D",
        ),
        (
            "ram = 0xC101\nvram = { from = 0x8000, to = 0x8000, crc32 = 1 }",
            "when.vram",
            "0xD202EF8D",
        ),
        (
            "ram = [{ at = 0xC101, is = 0 }, { at = 0xC101, is = 7 }]",
            "when.ram[1]",
            "C101 is now 0",
        ),
        ("ram = 'scene'", "when.ram", "scene is not known"),
        (
            "ram = [{ at = 0xC100, is = 0 }, { at = 0xC100, is = 255 }]",
            "when",
            "all at once",
        ),
    ] {
        expect(&format!("[when]\n{when}"), &toggle, key, words);
    }
    assert_eq!(warning("[when]\nram = 0xC100", &toggle), None);
}

#[test]
fn a_silent_probe_says_how_far_it_got() {
    let probe = |keys| {
        format!(
            "[[probe]]\na = 'a'\nb = 'a'\nresult = 'a'\narguments = {{ name = 'n', in = 'a' }}\n{keys}"
        )
    };
    for (keys, tick, key, words) in [
        (
            "routine = 'test'",
            0xC9,
            "probe[0].routine",
            "no symbol is called `test`",
        ),
        (
            "routine = 0x300",
            0xC9,
            "probe[0].routine",
            "0300 was never called",
        ),
        (
            "routine = 0x200",
            0xC7,
            "probe[0].routine",
            "never returned",
        ),
        (
            "routine = 0x200\nonly.n = 300",
            0xC9,
            "probe[0].arguments",
            "left out every call",
        ),
        (
            "routine = 0x200\nwhen = 0xC100",
            0xC9,
            "probe[0].when",
            "never held",
        ),
    ] {
        expect(&probe(keys), &[tick], key, words);
    }
    assert_eq!(warning(&probe("routine = 0x200"), &[0xC9]), None);
}

#[test]
fn a_probe_for_entities_that_never_came_is_no_fault() {
    let mut rig = Rig::new(
        "entity = { name = 'a', x = 0, when = 0xC100 }
         probe = { routine = 0x300, result = 'a', a = 'a', b = 'a' }",
    );
    assert_eq!(rig.tracker.unused("test", &rig.machine), []);
    rig.set(0xC100, &[1]);
    rig.show();
    assert_eq!(rig.tracker.unused("test", &rig.machine).len(), 1);
}
