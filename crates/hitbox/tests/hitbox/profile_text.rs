//! Reading profiles: mistakes, limits, Windows files, and editing a box.

use hitbox::{Profile, ProfileError, Rect, Symbols};

use crate::rig::{Rig, profile};

pub const SAMPLE: &str = include_str!("../fixtures/version-1.toml");

fn error(text: &str) -> ProfileError {
    Profile::parse(text.as_bytes()).expect_err(text)
}

fn as_on_windows(text: &str) -> String {
    format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
}

#[test]
fn the_sample_and_the_built_in_profiles_load() {
    assert_eq!(Profile::parse(SAMPLE.as_bytes()).unwrap().name(), "sample");
    assert_eq!(
        Profile::parse(as_on_windows(SAMPLE).as_bytes())
            .unwrap()
            .name(),
        "sample"
    );
    for built_in in assets::PROFILES {
        let profile = Profile::parse(built_in.text.as_bytes()).unwrap();
        assert!(profile.name() == built_in.name && profile.has_conditions());
    }
}

/// What to replace in the sample, with what, the key at fault, and words of the error.
const MISTAKES: &[[&str; 4]] = &[
    ["version = 1", "version = 2", "version", "update Pocketbox"],
    [
        "version = 1",
        "version = 2\nnovelty = 1",
        "version",
        "update Pocketbox",
    ],
    ["name = \"sample\"", "name = sample", "name", "needs quotes"],
    ["name = \"sample\"", "name = 'a\"b'", "name", "no quotes"],
    [
        "slots = ",
        "slot = ",
        "entity[0].slot",
        "did you mean `slots`?",
    ],
    ["\"0-3\"", "\"3-0\"", "entity[0].slots", "rising range"],
    ["\"0-3\"", "[38, 40]", "entity[0].slots", "0 to 39"],
    ["\"0-3\"", "[1, \"0-3\"]", "entity[0].slots", "twice"],
    ["\"0-3\"", "true", "entity[0].slots", "[0, 1, 2, 3]"],
    [
        "\"corner\"",
        "\"corners\"",
        "entity[0].anchor",
        "did you mean `corner`?",
    ],
    [
        "anchor = \"corner\"",
        "parked = [256, 0]",
        "entity[0].parked",
        "from 0 to 255",
    ],
    ["[0, -1]", "[0, -1, 2]", "entity[0].offset", "two numbers"],
    [
        "y = [0, 15]",
        "y = [15, 0]",
        "entity[0].boxes.y",
        "after the end",
    ],
    [
        "x = [12, 15]",
        "x = [12, 2000]",
        "shapes.crouched[1]",
        "1024",
    ],
    [
        "x = [1, 6], y = [1, 6]",
        "x = [1, 6]",
        "entity[1].boxes.y",
        "`y` is missing",
    ],
    [
        "= \"crouched\"",
        "= \"crouchd\"",
        "entity[0].pose[0].boxes",
        "did you mean `crouched`?",
    ],
    ["tiles = 0x24", "tiles = 256", "entity[1].tiles", "0 to 255"],
    ["objects = 2", "objects = 0", "entity[1].objects", "1 to 40"],
    ["count = 4", "count = -4", "entity[2].count", "0 to 65535"],
    [
        "count = 4",
        "count = 600",
        "entity[2].count",
        "the limit is 512",
    ],
    ["\"foes+4\"", "\"foes+x\"", "entity[2].active", "an address"],
    ["\"i16\"", "\"i32\"", "entity[2].x.type", "i16"],
    [
        "fraction_bits = 4",
        "fraction_bits = 16",
        "entity[2].x.fraction_bits",
        "no whole part",
    ],
    [
        "fraction_bits = 4",
        "scale = -256",
        "entity[2].x.scale",
        "too large",
    ],
    ["0xFF42", "0x10000", "camera.y", "0xFFFF"],
    [
        "[\"coin\", \"foe\"]",
        "[\"coin\", \"foes\"]",
        "pair[0].b",
        "did you mean `foe`?",
    ],
    [
        "previous = \"coin\"",
        "previous = \"wall\"",
        "pair[0].previous",
        "hero, coin, foe",
    ],
    [
        "vram = []",
        "vram = { from = 0, to = 9, crc32 = 0 }",
        "when.vram[0]",
        "0x8000",
    ],
    ["[2, 4]", "[0, 4]", "timing.tick_frames", "from 1 to"],
    ["\"sp+2\"", "\"sp+99\"", "probe[0].arguments[2].in", "sp+32"],
    [
        "{ x = 1, y = 1 }",
        "{ z = 1 }",
        "probe[0].ignore",
        "no argument is called `z`",
    ],
    [
        "pointer = \"who\"",
        "pointer = \"whom\"",
        "probe[0].b.pointer",
        "did you mean `who`?",
    ],
    [
        "{ name = \"i\", in = \"c\" }",
        "\"i\"",
        "probe[1].arguments",
        "no place",
    ],
];

#[test]
fn a_mistake_gives_its_line_key_and_a_hint() {
    for &[old, new, key, words] in MISTAKES {
        let line = 1 + SAMPLE[..SAMPLE.find(old).expect(old)].matches('\n').count();
        let text = SAMPLE.replacen(old, new, 1);
        let found = error(&text);
        assert_eq!((found.line, found.key.as_str()), (line, key), "{found}");
        assert!(
            found.to_string().contains(words) && !found.hint.is_empty(),
            "{found}"
        );
        assert_eq!(error(&as_on_windows(&text)), found);
    }
}

#[test]
fn any_line_end_and_letter_case_give_the_same_profile() {
    let typed = "Version = 1\rNAME = 'Mine'\r[When]\rTitle = 'rig'\r[Symbols]\rHeroX = 0XC100\r\
                 [[Entity]]\rName = 'Hero'\rCamera = FALSE\rX = { At = 'HeroX', Type = 'I8' }\r\
                 Boxes = { X = [0, 3], Y = [0, 3] }\r";
    let mut rig = Rig::build(vec![Profile::parse(typed.as_bytes()).unwrap()], &[]);
    rig.set(0xC100, &[0xFE]);
    let scene = rig.show();
    assert_eq!(crate::rig::boxes(scene, "Hero"), [[-2, 0, 1, 3]]);
    let id = scene.boxes[0].source.unwrap();
    let edited = rig
        .tracker
        .profile()
        .unwrap()
        .with_box(id, Rect::new(0, 0, 5, 3));
    assert_eq!(
        edited.unwrap().text(),
        typed.replace("X = [0, 3]", "X = [0, 5]")
    );
    assert_eq!(error(&typed.replace("Camera", "Kamera")).line, 9);
}

#[test]
fn what_is_missing_is_named_at_its_table() {
    assert_eq!(error("").key, "version");
    assert_eq!(error("version = 1\nname = 'a'").key, "entity");
    let nameless = error(
        "version = 1\nname = 'a'\n\n[[entity]]\nname = 'b'\nslots = 0\n[[entity]]\nslots = 1",
    );
    assert_eq!(
        nameless.to_string(),
        "line 7: entity[1].name: `name` is missing\n  hint: add it, as in `name = \"ball\"`"
    );
    let adrift = error("version = 1\nname = 'a'\n[[entity]]\nname = 'b'");
    assert_eq!((adrift.line, adrift.key.as_str()), (3, "entity[0]"));
}

#[test]
fn files_that_are_no_profile_are_refused() {
    let latin = Profile::parse(b"version = 1\nname = 'espa\xF1ol'").unwrap_err();
    assert!(latin.line == 2 && latin.hint.contains("UTF-8"));
    assert!(
        error(&" ".repeat(Profile::MAX_BYTES + 1))
            .message
            .contains("1 MiB")
    );
    assert_eq!(error(&format!("a = {}", "[".repeat(100_000))).line, 1);
    assert!(!error("\"\\u001b[2J\" = 1").to_string().contains('\u{1b}'));
}

#[test]
fn limits_admit_their_figure_and_refuse_one_more() {
    let entity = "[[entity]]\nname = 'a'\nx = 0\n";
    for (limit, start, item, end) in [
        (512, "", entity, ""),
        (256, entity, "[[entity.pose]]\nboxes = []\n", ""),
        (
            32,
            &format!("{entity}boxes = ["),
            "{ x = [0, 1], y = [0, 1] },",
            "]",
        ),
        (256, entity, "[[pair]]\na = 'a'\nb = 'a'\n", ""),
        (
            64,
            entity,
            "[[probe]]\nroutine = 0\nresult = 'a'\na = 'a'\nb = 'a'\n",
            "",
        ),
    ] {
        let tables = |count| format!("{start}{}{end}", item.repeat(count));
        profile(&tables(limit));
        let refusal = error(&format!("version = 1\nname = 'a'\n{}", tables(limit + 1)));
        assert_eq!(refusal.hint, format!("the limit is {limit}"));
    }
}

#[test]
fn missing_symbols_are_warned_of_once_each() {
    let profile = profile(
        "[[entity]]\nname = 'a'\nx = 'ball_x'\ny = 'ball_x+1'
         [[probe]]\nroutine = 'collide'\nresult = 'a'\na = 'a'\nb = 'a'",
    );
    assert_eq!(profile.unresolved(&Symbols::default()).len(), 1);
    let warnings = profile.unresolved(&Symbols::parse(b"00:C000 _ballx").unwrap());
    let found: Vec<_> = warnings
        .iter()
        .map(|warning| (warning.line, &*warning.key))
        .collect();
    assert_eq!(found, [(5, "entity[0].x"), (8, "probe[0].routine")]);
    assert_eq!(warnings[0].hint, "did you mean `ballx`?");
}

#[test]
fn editing_a_box_changes_only_its_numbers() {
    let text = as_on_windows(&SAMPLE.replace("y = [6, 9]", "y = [0x06, 9]"));
    let profile = Profile::parse(text.as_bytes()).unwrap();
    let mut rig = Rig::build(vec![profile.clone()], &[]);
    rig.square(0, (40, 40));
    let id = rig.show().boxes[1].source.unwrap();
    assert_eq!(profile.box_key(id).unwrap(), "shapes.crouched[1]");
    let edited = profile.with_box(id, Rect::new(-100, 6, 7, 10)).unwrap();
    assert_eq!(
        edited.text(),
        text.replace(
            "x = [12, 15], y = [0x06, 9]",
            "x = [-100, 7], y = [0x06, 10]"
        )
    );
    assert!(profile.with_box(id, Rect::new(5, 5, 0, 0)).is_err());
}
