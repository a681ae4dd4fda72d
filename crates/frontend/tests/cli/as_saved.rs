//! Files as people really have them: in capitals, from Windows, and with odd names.

use crate::support::{Desk, assert_mentions};

const MOVES: &str = "# moves\n90 start\n95 right\n";
const LOG: &str = "--frames 300 --hitbox-log -";

/// What PowerShell's `>` makes of a text.
fn utf16(text: &str) -> Vec<u8> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn companions_in_capitals_and_in_any_encoding_give_the_same_run() {
    let profile = assets::PROFILES[0].text.replace("\"playroom\"", "\"mine\"");
    let log = |names: [&str; 3], encode: fn(&str) -> Vec<u8>| {
        let desk = Desk::new();
        desk.write(names[0], assets::CARTRIDGE);
        desk.write(names[1], encode(assets::CARTRIDGE_SYMBOLS));
        desk.write(names[2], encode(&profile));
        desk.write("moves", encode(MOVES));
        let (log, warnings) = desk.expect(0, &format!("run {} --input moves {LOG}", names[0]));
        (log, warnings.to_lowercase())
    };
    let clean = log(["game.gb", "game.sym", "game.toml"], |text| text.into());
    assert_mentions(&clean.0, &[r#""profile":"mine""#, r#""game":false"#]);
    assert!(clean == log(["GAME.GB", "GAME.SYM", "GAME.TOML"], utf16));
    let old_mac = |text: &str| text.replace('\n', "\r").into();
    assert!(clean == log(["Game.gb", "game.Sym", "GAME.toml"], old_mac));
}

#[cfg(unix)]
#[test]
fn an_escape_in_a_name_never_reaches_the_terminal() {
    let desk = Desk::new();
    desk.write("a\x1B[2J.gb", assets::CARTRIDGE);
    desk.write("odd\x1B[2J.gb", [0; 0x200]);
    desk.write("moves", MOVES);
    for (status, line) in [
        (0, "starter a\x1B[2J.gb --input moves --frames 200"),
        (1, "starter a\x1B[2J.gb --input moves --frames 200"),
        (0, "run odd\x1B[2J.gb --frames 1"),
        (2, "run --frames 1 --record a\x1B[2J.bmp"),
    ] {
        let (output, errors) = desk.expect(status, line);
        let shown = output + &errors;
        assert!(!shown.contains('\x1B'), "{shown:?}");
        assert_mentions(&shown, &[r"\u{1b}[2J"]);
    }
}
