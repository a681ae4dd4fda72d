//! Odd ROM files and archives.

use std::fs::File;
use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, assert_mentions, rom};

const MIB: usize = 1 << 20;

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, bytes) in entries {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn titled(title: &[u8]) -> Vec<u8> {
    rom::with(rom::running(&rom::send(b"ran")), rom::TITLE, title)
}

/// Checks that the ROM runs, and gives the warnings.
#[track_caller]
fn warnings(bytes: &[u8]) -> String {
    let (report, errors) = Desk::with_game(bytes).expect(0, "run game.gb --frames 2 --report -");
    assert_mentions(&report, &["\"serial\":\"ran\""]);
    errors
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let desk = Desk::with_game(bytes);
    desk.refuses("run game.gb --frames 1", &["game.gb", cause]);
    desk.refuses("info game.gb", &["game.gb", cause]);
}

#[test]
fn a_sound_rom_draws_no_warning() {
    assert_eq!(warnings(&titled(b"FINE")), "");
}

#[test]
fn a_bad_checksum_or_logo_is_a_warning() {
    for (offset, word) in [(0x14D, "checksum"), (0x110, "logo")] {
        let mut rom = titled(b"BAD");
        rom[offset] ^= 1;
        assert_mentions(&warnings(&rom), &["warning: game.gb", word]);
    }
}

#[test]
fn a_colour_only_game_is_called_so_and_runs() {
    let rom = rom::with(titled(b"HUE"), rom::COLOUR_FLAG, &[0xC0]);
    assert_mentions(&warnings(&rom), &["Game Boy Color"]);
}

#[test]
fn a_short_file_keeps_every_byte_and_is_padded_with_ff() {
    let mut rom = titled(b"SHORT");
    rom.truncate(3460);
    rom[3459] = 7;
    assert_mentions(&warnings(&rom), &["game.gb"]);
    let report = Desk::with_game(&rom).report("game.gb --frames 1 --peek D83:2");
    assert_eq!(report["peek"]["0D83"], json!([7, 0xFF]));
}

#[test]
fn a_large_rom_with_no_mapper_is_banked() {
    let mut rom = rom::running(&rom::store(0x2000, 3));
    rom.resize(0x10000, 3);
    let desk = Desk::with_game(&rom);
    let (report, errors) = desk.expect(0, "run game.gb --frames 1 --peek 4000:1 --report -");
    assert_mentions(&report, &["\"4000\":[3]"]);
    assert_mentions(&errors, &["mapper"]);
}

#[test]
fn a_title_that_is_blank_or_not_text_gives_way_to_the_file_name() {
    let desk = Desk::new();
    for title in [&[0; 4], b"\x1B[2J", b"\xFF\xFE\x01A"] {
        desk.write("Español/DESEÓ.GB", titled(title));
        let info = desk.run("info Español/DESEÓ.GB");
        assert_mentions(info.lines().next().unwrap(), &["DESEÓ"]);
        assert!(!info.replace('\n', "").contains(char::is_control));
    }
}

#[test]
fn what_is_no_rom_is_refused_with_its_cause() {
    assert_refused(b"", "empty");
    assert_refused(b"hello", "too short");
    assert_refused(&rom::with(titled(b"TILT"), rom::TYPE, &[0x22]), "MBC7");
    assert_refused(&zip(&[]), "no Game Boy ROM");
    assert_refused(&zip(&[("readme.txt", &[b'a'; 999])]), "no Game Boy ROM");
    assert_refused(&zip(&[("inner.gb", b"")]), "inner.gb");
    assert_refused(&zip(&[("inner.zip", &zip(&[]))]), "unpacking inner.zip");
    assert_refused(&zip(&[("inner.gb", &titled(b"CUT"))])[..200], "damaged ZIP");
    let desk = Desk::new();
    desk.refuses("info missing.gb", &["missing.gb"]);
    desk.refuses("info .", &["folder"]);
}

#[test]
fn the_rom_in_a_zip_is_found_by_content_past_folders_and_decoys() {
    let (game, decoy) = (titled(b"GAME"), rom::running(&[]));
    for name in ["build/GAME.GB", "game.bin"] {
        let entries = [
            ("readme.txt", b"hello".as_slice()),
            ("__MACOSX/build/._GAME.GB", &decoy),
            ("._GAME.GB", &decoy),
            (name, &game),
        ];
        assert_eq!(warnings(&zip(&entries)), "");
    }
}

#[test]
fn of_several_roms_the_first_for_this_console_runs_and_the_rest_are_named() {
    let other = rom::running(&[]);
    let colour = rom::with(other.clone(), rom::COLOUR_FLAG, &[0xC0]);
    let archive = zip(&[
        ("dx.gb", &colour),
        ("one.gb", &titled(b"ONE")),
        ("\x1B2.gb", &other),
    ]);
    let errors = warnings(&archive);
    assert_mentions(&errors, &["using one.gb", "dx.gb", "2.gb"]);
    assert!(!errors.contains('\x1B'));
}

#[test]
fn a_rom_named_like_its_archive_wins_and_then_the_least_buried() {
    let (wanted, other) = (titled(b"YES"), rom::running(&[]));
    warnings(&zip(&[("demo.gb", &other), ("build/Game.gb", &wanted)]));
    warnings(&zip(&[("web/rom/a.gb", &other), ("rom/b.gb", &wanted)]));
}

#[test]
fn eight_mib_is_the_most_in_an_archive_or_not() {
    let mut rom = rom::with(titled(b"HUGE"), rom::TYPE, &[0x19, 8]);
    rom.resize(8 * MIB, 0);
    warnings(&rom);
    rom.push(0);
    assert_refused(&rom, "8 MiB");
    assert_refused(&zip(&[("huge.gb", &rom)]), "8 MiB");
}

#[test]
fn a_huge_archive_is_refused_unread() {
    let desk = Desk::with_game(&zip(&[("game.gb", &titled(b"GAME"))]));
    let file = File::options().write(true).open(desk.path("game.gb"));
    file.unwrap().set_len(256 * MIB as u64 + 1).unwrap();
    desk.refuses("info game.gb", &["game.gb", "256 MiB"]);
}

#[test]
fn an_archive_with_a_huge_index_is_refused() {
    let name = |number| format!("{number}{}", "x".repeat(60_000));
    let names: Vec<_> = (0..150).map(name).collect();
    let game = titled(b"GAME");
    let mut entries = vec![("game.gb", game.as_slice())];
    entries.extend(names.iter().map(|name| (name.as_str(), [].as_slice())));
    warnings(&zip(&entries[..100]));
    assert_refused(&zip(&entries), "index");
}

#[test]
fn an_archive_of_another_kind_is_named_unless_it_has_the_logo() {
    for (start, kind) in [(&b"\x1F\x8B\x08"[..], "gzip"), (b"Rar!\x1A\x07", "RAR")] {
        assert_refused(&[start, &[0; 999]].concat(), kind);
        assert_eq!(warnings(&rom::with(titled(b"GAME"), 0, start)), "");
    }
}

#[test]
fn an_archive_damaged_at_any_byte_is_read_right_or_refused() {
    let game = titled(b"GAME");
    let (desk, archive) = (Desk::new(), zip(&[("game.gb", &game)]));
    for offset in 4..archive.len() {
        let mut damaged = archive.clone();
        damaged[offset] ^= 0xA5;
        desk.write("game.zip", damaged);
        match frontend::files::rom::Rom::read(&desk.path("game.zip")) {
            Ok(rom) => assert!(rom.cartridge.rom() == game),
            Err(error) => assert_mentions(&error.to_string(), &["game.zip"]),
        }
    }
}

#[test]
fn a_zip_from_windows_or_from_linux_is_read_like_any_other() {
    let (other, game) = (titled(b"OTHER"), titled(b"GAME"));
    let entries = [(r"rél\aaa.gb", &other[..]), (r"rél\game.gb", &game[..])];
    let mut archive = zip(&entries);
    // Linux's `zip` does not set the flag that says that names are UTF-8.
    for (signature, flag_byte) in [(b"PK\x03\x04", 7), (b"PK\x01\x02", 9)] {
        for at in 0..archive.len() {
            if archive[at..].starts_with(signature) {
                archive[at + flag_byte] &= !0x08;
            }
        }
    }
    let desk = Desk::new();
    desk.write("game.zip", archive);
    let (info, _) = desk.expect(0, "info game.zip");
    assert_mentions(&info, &["GAME", "rél/game.gb\n"]);
}
