//! `--battery`.

use crate::support::{Desk, assert_mentions, rom};

const MBC1_BATTERY: u8 = 0x03;
const MBC2_BATTERY: u8 = 0x06;
const MBC3_CLOCK: u8 = 0x10;
const RAM_8_KIB: u8 = 2;
const RUN: &str = "run game.gb --frames 2 --battery game.sav";

fn desk_with_save(cartridge_type: u8, save: &[u8]) -> Desk {
    let desk = Desk::with_game(&rom::counting_starts(cartridge_type, RAM_8_KIB));
    desk.write("game.sav", save);
    desk
}

#[test]
fn a_save_is_loaded_and_stored_only_when_asked() {
    let desk = desk_with_save(MBC1_BATTERY, &[5; 0x2000]);
    assert_eq!(
        desk.report("game.gb --frames 2 --peek A000:1")["peek"]["A000"][0],
        0
    );
    desk.run(RUN);
    desk.run(RUN);
    assert_eq!(desk.read("game.sav")[..2], [7, 5]);
    assert_eq!(desk.names(), ["game.gb", "game.sav"]);
}

#[test]
fn a_cartridge_whose_header_disagrees_about_ram_keeps_its_saves() {
    for size_code in [0, 1] {
        let desk = Desk::with_game(&rom::counting_starts(MBC1_BATTERY, size_code));
        desk.run(RUN);
        desk.run(RUN);
        assert_eq!(desk.read("game.sav")[0], 1);
    }
}

#[test]
fn a_cartridge_with_no_ram_leaves_the_file_alone() {
    let desk = Desk::with_game(&rom::running(&[]));
    desk.write("game.sav", "precious");
    assert_mentions(&desk.expect(0, RUN).1, &["game.sav", "no RAM"]);
    assert_eq!(desk.read("game.sav"), b"precious");
}

#[test]
fn an_odd_layout_is_rewritten_at_its_true_size_and_every_original_is_kept() {
    let desk = Desk::with_game(&rom::counting_starts(MBC2_BATTERY, 0));
    for (original, backup) in [
        (vec![3; 0x2000], "game.sav.bak"),
        (vec![0x33; 256], "game.sav.bak2"),
    ] {
        desk.write("game.sav", &original);
        assert_mentions(&desk.expect(0, RUN).1, &[backup]);
        let save = desk.read("game.sav");
        assert_eq!((save.len(), save[0] & 0xF, save[1] & 0xF), (512, 4, 3));
        assert_eq!(desk.read(backup), original);
    }
}

#[test]
fn either_clock_footer_is_read_and_runs_on_emulated_time_alone() {
    for footer_size in [44, 48] {
        let mut save = vec![0; 0x2000 + footer_size];
        // Ten seconds past, stamped in 1970.
        (save[0x2000], save[0x2000 + 40]) = (10, 1);
        let desk = desk_with_save(MBC3_CLOCK, &save);
        desk.run("run game.gb --frames 200 --battery game.sav");
        let footer = &desk.read("game.sav")[0x2000..];
        assert_eq!((footer.len(), footer[0], footer[4]), (48, 13, 0));
    }
}

#[test]
fn loading_a_state_alone_never_rewrites_the_save() {
    let desk = desk_with_save(MBC1_BATTERY, &[5; 0x2000]);
    desk.run("run game.gb --frames 2 --save-state s");
    let report = desk.report("game.gb --frames 2 --battery game.sav --load-state s --peek A000:1");
    assert_eq!(report["peek"]["A000"][0], 0);
    assert_eq!(desk.read("game.sav"), [5; 0x2000]);
}

#[test]
fn a_save_that_is_replaced_after_loading_a_state_is_kept() {
    let desk = desk_with_save(MBC1_BATTERY, &[5; 0x2000]);
    desk.run("run game.gb --frames 0 --save-state s");
    let (_, errors) = desk.expect(0, &format!("{RUN} --load-state s"));
    assert_mentions(&errors, &["game.sav.before-load"]);
    assert_eq!(desk.read("game.sav")[0], 0);
    assert_eq!(desk.read("game.sav.before-load"), [5; 0x2000]);
}

#[test]
fn a_file_too_large_for_a_save_is_refused_and_kept() {
    let desk = desk_with_save(MBC1_BATTERY, &vec![0; 2 << 20]);
    desk.refuses(RUN, &["game.sav", "1 MiB"]);
    assert_eq!(desk.read("game.sav").len(), 2 << 20);
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_that_cannot_be_written_goes_elsewhere_and_says_where() {
    let desk = desk_with_save(MBC1_BATTERY, &[]);
    let (_, errors) = desk.expect(1, "run game.gb --frames 2 --battery unplugged/game.sav");
    assert_mentions(&errors, &["unplugged/game.sav", "pocketbox/saves/game-"]);
    let refuge = errors.trim_end().rsplit_once("went to ").unwrap().1;
    assert_eq!(desk.read(refuge)[..2], [0, 0xFF]);
}

#[test]
fn the_clocks_stamp_is_kept_so_that_the_time_since_is_not_lost() {
    let stamp = 1_700_000_000u64.to_le_bytes();
    let desk = desk_with_save(MBC3_CLOCK, &[&[0; 0x2000 + 40][..], &stamp].concat());
    desk.run(RUN);
    assert!(desk.read("game.sav").ends_with(&stamp));
}
