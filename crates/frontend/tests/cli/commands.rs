//! Usage, `info`, `bench` and `completions`.

use crate::support::{Desk, assert_mentions, rom};

#[test]
fn wrong_usage_ends_with_status_2_and_writes_nothing() {
    let desk = Desk::new();
    for line in [
        "--nonsense",
        "one.gb two.gb",
        "run",
        "bench",
        "audit",
        "run --frames many",
        "run --frames -1",
        "run --frames 1 --scale 0",
        "run --frames 1 --scale 99999",
        "run --frames 1 --overlay all",
        "run --frames 1 --palette mauve",
        "run --frames 1 --peek FFFF:2",
        "run --frames 1 --record film.mp4",
        "run --frames 1 --screenshot shot.JPG",
        "bench --frames 1 --screenshot shot.gif",
        "audit --frames 1 --sheet poses.bmp",
        "run --frames 1 --wav -",
        "audit --frames 1 --sheet -",
        "completions cmd",
    ] {
        let (out, errors) = desk.expect(2, line);
        assert!(out.is_empty() && errors.starts_with("error:"), "{line}");
    }
    assert!(desk.names().is_empty());
}

#[test]
fn mixing_up_the_window_and_the_commands_gets_a_pointer() {
    let desk = Desk::new();
    for (status, line, pointer) in [
        (2, "game.gb --frames 3", "option of 'pocketbox run'"),
        (
            2,
            "run --frames 3 --sheet p.png",
            "option of 'pocketbox audit'",
        ),
        (2, "lern game.gb", "'learn'"),
        (0, "run --frames 3 --overlay game", "add `--screenshot"),
    ] {
        assert_mentions(&desk.expect(status, line).1, &[pointer]);
    }
    let (_, errors) = desk.expect(0, "run --frames 3 --overlay game --hitbox-log -");
    assert_eq!(errors, "");
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let desk = Desk::new();
    for command in ["", "run", "bench", "audit", "starter"] {
        assert_mentions(
            &desk.run(&format!("{command} --help")),
            &["Examples:", "--profile"],
        );
    }
    for shell in ["bash", "zsh", "fish"] {
        assert_mentions(
            &desk.run(&format!("completions {shell}")),
            &["until-hit", "audit"],
        );
    }
}

#[test]
fn info_prints_the_header_and_what_is_odd() {
    let mut rom = rom::counting_starts(0x10, 3);
    let sound = Desk::with_game(&rom).run("info game.gb");
    assert_mentions(&sound, &["TEST", "MBC3 + RAM + battery + clock", "32 KiB"]);
    assert!(!sound.contains("Odd"));
    rom[rom::RAM_SIZE] = 1;
    let odd = Desk::with_game(&rom).run("info game.gb");
    assert_mentions(&odd, &["size code $01", "should be $", "Odd:"]);
}

#[test]
fn bench_prints_a_rate_and_ends_on_the_same_picture_as_run() {
    let desk = Desk::new();
    desk.write("moves", "70 start\n75 right\n");
    let out = desk.run("bench --frames 150 --input moves --screenshot bench.png");
    let (rate, _) = out.split_once(" frames per second (150 frames").unwrap();
    assert!(rate.parse::<f64>().unwrap() > 0.0);
    desk.run("run --frames 150 --input moves --screenshot run.png");
    assert!(desk.read("bench.png") == desk.read("run.png"));
}
