//! The hitbox log, finding profiles and symbols, `audit` and `starter`.

use serde_json::{Value, json};

use crate::support::picture::Picture;
use crate::support::{Desk, assert_mentions, rom};

/// Two objects that share two columns.
fn overlapping_game() -> Desk {
    Desk::with_game(&rom::showing_objects(&[(10, 20), (16, 20)]))
}

/// A profile for that game, whose boxes cover the left `width` columns of each object.
fn profile(name: &str, width: u8) -> String {
    let last = width - 1;
    let entity = |name, slot| {
        format!(
            "[[entity]]\nname = '{name}'\nslots = {slot}\nboxes = {{ x = [0, {last}], y = [0, 7] }}\n"
        )
    };
    format!(
        "version = 1\nname = '{name}'\n{}{}",
        entity("left", 0),
        entity("right", 1)
    )
}

fn last_line(desk: &Desk, arguments: &str) -> Value {
    desk.log(&format!("game.gb --frames 5 {arguments}"))
        .pop()
        .unwrap()
}

#[test]
fn a_log_line_gives_objects_boxes_and_contacts() {
    let desk = overlapping_game();
    desk.write("narrow.toml", profile("narrow", 4));
    let line = last_line(&desk, "--profile narrow.toml");
    assert_eq!(
        line.as_object().unwrap().keys().collect::<Vec<_>>(),
        [
            "boxes",
            "contacts",
            "entities",
            "frame",
            "objects",
            "profile",
            "rebounds",
            "touches",
            "tunnels",
            "wall_tunnels",
            "zones"
        ]
    );
    assert_eq!(
        (&line["frame"], &line["profile"]),
        (&json!(4), &json!("narrow"))
    );
    assert_eq!(
        line["objects"][1],
        json!({"slot": 1, "x": 16, "y": 20, "tile": 1, "flags": 0})
    );
    assert_eq!(
        line["boxes"][0],
        json!({"entity": "left", "x1": 10, "y1": 20, "x2": 13, "y2": 27})
    );
    assert_eq!(
        line["contacts"],
        json!([{"a": "left", "b": "right", "box": false, "pixel": true, "hit": false, "game": null}])
    );
}

#[test]
fn an_lcd_that_is_off_logs_a_blank_picture_every_frame() {
    let desk = Desk::with_game(&rom::running(&rom::lcd_off()));
    let log = desk.log("game.gb --frames 30");
    assert_eq!(log.len(), 30);
    assert!(log.iter().all(|line| line["objects"] == json!([])));
}

#[test]
fn until_hit_stops_after_the_first_frame_with_a_hit() {
    let desk = Desk::new();
    let log = desk.log("--frames 900");
    let has_hit = |line: &&Value| {
        line["contacts"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["hit"] == true)
    };
    let first = log.iter().find(has_hit).unwrap()["frame"].as_u64().unwrap();
    let report = desk.report("--frames 900 --until-hit");
    assert_eq!(
        (&report["stopped"], &report["frames"]),
        (&json!("hit"), &json!(first + 1))
    );
    assert_eq!(
        desk.report(&format!("--frames {first} --until-hit"))["stopped"],
        "frames"
    );
}

#[test]
fn a_profile_is_found_beside_the_rom_unless_one_is_named_and_never_in_the_config_folder() {
    let desk = overlapping_game();
    desk.write("pocketbox/profiles/game.toml", profile("config", 8));
    assert_eq!(last_line(&desk, "")["profile"], Value::Null);
    desk.write("game.toml", profile("beside", 8));
    assert_eq!(last_line(&desk, "")["profile"], "beside");
    desk.write("other.toml", profile("named", 8));
    assert_eq!(last_line(&desk, "--profile other.toml")["profile"], "named");
    // Built in, and for another game.
    for name in ["pocket-league", "pocket-league-0.0.1"] {
        assert_eq!(
            last_line(&desk, &format!("--profile {name}"))["profile"],
            Value::Null
        );
    }
    desk.refuses("run --frames 1 --profile nope", &["nope", "pocket-league"]);
}

#[test]
fn a_broken_profile_stops_only_the_runs_that_need_it_or_name_it() {
    let desk = overlapping_game();
    desk.write("game.toml", profile("typo", 8).replacen("slots", "slot", 1));
    let words = ["game.toml", "line 5", "slot", "hint"];
    assert_mentions(&desk.expect(0, "run game.gb --frames 1").1, &words);
    desk.refuses("run game.gb --frames 1 --profile game.toml", &words);
    desk.refuses("run game.gb --frames 1 --hitbox-log -", &words);
    desk.refuses("audit game.gb --frames 1", &words);
}

#[test]
fn symbols_are_found_beside_the_rom_unless_named() {
    let desk = overlapping_game();
    let entity = "[[entity]]\nname = 'dot'\nx = 'spot'\nboxes = { x = [0, 0], y = [0, 0] }";
    desk.write("game.toml", format!("version = 1\nname = 'ram'\n{entity}"));
    assert_mentions(
        &desk.expect(0, "run game.gb --frames 1").1,
        &["game.toml", "spot"],
    );
    // Each file points at another letter of the title.
    let x = |arguments| last_line(&desk, arguments)["boxes"][0]["x1"].clone();
    desk.write("game.noi", "DEF _spot 0x134\n");
    assert_eq!(x(""), b'T');
    desk.write("game.sym", "00:0135 spot\n");
    assert_eq!(x(""), b'E');
    desk.write("other.sym", "00:0136 spot\n");
    assert_eq!(x("--symbols other.sym"), b'S');
    desk.refuses(
        "run game.gb --frames 1 --symbols missing.sym",
        &["missing.sym"],
    );
}

#[test]
fn the_audit_comes_as_text_json_and_a_sheet() {
    let desk = overlapping_game();
    desk.write("game.toml", profile("narrow", 4));
    assert_mentions(
        &desk.run("audit game.gb --frames 9"),
        &["narrow", "left", "right", "50"],
    );
    let json = desk.run("audit game.gb --frames 9 --json --sheet sheet.png");
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["format"], 1);
    assert_eq!(
        json["totals"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        [
            "box_without_pixel",
            "game_disagrees",
            "hits",
            "pixel_without_box",
            "tunnels"
        ]
    );
    let pose = &json["poses"][0];
    assert_eq!(
        (&pose["covered"], &pose["empty"]),
        (&json!(0.5), &json!(0.0))
    );

    // Each object is 64 pixels square on the sheet, and the half outside its box is pure black.
    let sheet = Picture::from_png(&desk.read("sheet.png"));
    assert_eq!(
        sheet
            .pixels
            .iter()
            .filter(|&&pixel| pixel == [0; 3])
            .count(),
        64 * 64
    );
}

#[test]
fn the_audit_tells_a_game_that_agrees_from_one_that_was_never_asked() {
    let desk = Desk::with_game(assets::CARTRIDGE);
    let disagreements = || {
        let json = desk.run("audit game.gb --frames 900 --json");
        serde_json::from_str::<Value>(&json).unwrap()["totals"]["game_disagrees"].take()
    };
    assert_eq!(disagreements(), Value::Null);
    desk.write("game.sym", assets::CARTRIDGE_SYMBOLS);
    assert_eq!(disagreements(), 0);
    let mut built_in = assets::PROFILES.iter();
    let right = built_in.find(|it| it.name == "playroom").unwrap().text;
    desk.write("game.toml", right.replace("previous = ", "# "));
    assert!(disagreements().as_u64() > Some(0));
}

#[test]
fn a_starter_profile_is_picked_up_at_once_and_never_replaces_a_file() {
    let desk = Desk::with_game(&rom::showing_objects(&[(10, 20), (90, 70)]));
    desk.refuses("starter game.gb --frames 0", &["game.gb", "no object"]);
    let printed = desk.run("starter game.gb --frames 5 --output -");
    assert_mentions(&desk.run("starter game.gb --frames 5"), &["game.toml"]);
    assert_eq!(desk.read("game.toml"), printed.as_bytes());
    let line = last_line(&desk, "");
    assert!(line["profile"].is_string());
    assert_eq!(
        (&line["boxes"][1]["x1"], &line["boxes"][1]["y2"]),
        (&json!(90), &json!(77))
    );
    desk.refuses("starter game.gb --frames 5", &["game.toml", "exists"]);
}

#[test]
fn reach_joins_the_report_only_when_asked_for() {
    let desk = overlapping_game();
    desk.write("game.toml", profile("narrow", 4));
    assert_eq!(desk.report("game.gb --frames 5").get("reach"), None);
    let expected = json!([{
        "a": "left", "b": "right", "a_slots": [0], "b_slots": [1],
        "moves": [{"dx": [-9, -3], "dy": [-7, 7]}], "miss": [-3, 0], "source": "profile",
    }]);
    assert_eq!(desk.report("game.gb --frames 5 --reach")["reach"], expected);
}

#[test]
fn a_chosen_profile_that_never_applied_names_its_test() {
    let desk = overlapping_game();
    let warnings = |options| {
        desk.expect(0, &format!("audit game.gb --frames 5 {options}"))
            .1
    };
    assert_mentions(
        &warnings("--profile pocket-league"),
        &["pocket-league", "when.vram", "never applied"],
    );
    assert!(!warnings("").contains("never applied"));
}

#[test]
fn the_audit_counts_touches_of_zones() {
    let audit: Value = serde_json::from_str(&Desk::new().run("audit --frames 900 --json")).unwrap();
    let zones = audit["zones"].as_array().unwrap();
    let wall = zones
        .iter()
        .find(|it| it["entity"] == "ball" && it["zone"] == "wall")
        .unwrap();
    assert!(wall["touches"].as_u64() > Some(0) && wall["tunnels"] == 0);
}
