//! Breakpoints, checks and values on the command line.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Desk, assert_mentions, texts};

/// The debugger's test program as `build/game.gb`, with its source in `src`.
pub fn bounce() -> Desk {
    let (desk, built) = (Desk::new(), Path::new("../debugger/tests/programs"));
    let copy = |from: &str, to: &str| {
        std::fs::create_dir_all(desk.path(to).parent().unwrap()).unwrap();
        std::fs::copy(built.join(from), desk.path(to)).unwrap();
    };
    for ending in ["gb", "sym", "noi", "cdb"] {
        copy(&format!("bounce.{ending}"), &format!("build/game.{ending}"));
    }
    for source in ["bounce.c", "score.c", "record.c"] {
        copy(source, &format!("src/{source}"));
    }
    desk
}

/// The status, the report and standard error. Each of `options` is a name, a space and its value.
fn run(desk: &Desk, rom: &str, options: &[&str]) -> (i32, Value, String) {
    let mut command = desk.command(&format!("run {rom} --report -"));
    let output = command
        .args(options.iter().flat_map(|it| it.splitn(2, ' ')))
        .output()
        .unwrap();
    let (out, errors) = texts(&output);
    (
        output.status.code().unwrap(),
        serde_json::from_str(&out).unwrap_or_default(),
        errors,
    )
}

fn run_bounce(options: &[&str]) -> (i32, Value, String) {
    run(&bounce(), "build/game.gb --frames 20", options)
}

#[test]
fn a_breakpoint_gives_the_stack_and_the_values_there() {
    let (status, report, errors) = run_bounce(&[
        "--break score.c:14 if points > 0",
        "--print move::wall",
        "--print *leader",
        "--print calls",
        "--print tone",
        "--expect x == 301",
        "--peek second_save:2",
        "--peek grid",
    ]);
    assert_eq!(
        (status, &report["stopped"]),
        (0, &json!("breakpoint")),
        "{errors}"
    );
    let call = |function, file, line| json!({"function": function, "file": file, "line": line});
    let stack = [
        call("score", "score.c", 14),
        call("move", "bounce.c", 37),
        call("main", "bounce.c", 74),
    ];
    assert_eq!(report["stack"], json!(stack));
    let leader = json!({"x": 294, "speed": -7, "trail": [84, 0], "is_lit": 1, "spin": -2});
    assert_eq!(
        report["values"],
        json!({"move::wall": -20, "*leader": leader, "calls": 0, "tone": null})
    );
    assert_mentions(&errors, &["'tone' is unavailable"]);
    assert_eq!(report["peek"]["second_save"], json!([45, 1]));
    assert_eq!(report["peek"]["grid"].as_array().unwrap().len(), 6);
}

#[test]
fn until_gives_the_values_of_the_picture_that_it_saw() {
    let (status, report, _) =
        run_bounce(&["--until frame >= 3 && balls[0].x > 0", "--print frame"]);
    assert_eq!((status, &report["stopped"]), (0, &json!("until")));
    assert_eq!(
        report["frames"],
        report["values"]["frame"].as_u64().unwrap() + 1
    );
    assert!(report.get("stack").is_none());
}

#[test]
fn a_failed_check_has_status_3_and_still_a_report() {
    for (option, status, words) in [
        ("--always !crashed", 0, ""),
        (
            "--always frame < 5",
            3,
            "--always 'frame < 5' is false in frame 5",
        ),
        (
            "--always record::points != 0 && score::player == 7 || obj1.x",
            3,
            "could never be told",
        ),
        ("--expect -distance == 100000", 0, ""),
        ("--expect frame != 20", 3, "--expect 'frame != 20' is false"),
        (
            "--expect obj1.x",
            3,
            "cannot be told: `obj1` is not in the picture",
        ),
    ] {
        let (actual, report, errors) = run_bounce(&[option]);
        assert!(
            actual == status && errors.contains(words) && report.is_object(),
            "{option}: {errors}"
        );
    }
}

#[test]
fn a_mistake_is_wrong_usage_and_is_pointed_at_before_anything_runs() {
    for (option, words) in [
        (
            "--until balls[0].x >",
            "column 13\n  balls[0].x >\n              ^",
        ),
        ("--always 1 || leeder", "did you mean `leader`?"),
        ("--print hit(hero, ball)", "no entity is called `hero`"),
        ("--break bounce.c:500", "no code from line 500"),
        ("--peek nothing:1", "nothing is called `nothing`"),
    ] {
        let (status, report, errors) = run_bounce(&[option]);
        assert!(
            status == 2 && errors.contains(words) && report.is_null(),
            "{option}: {errors}"
        );
    }
    Desk::new()
        .expect(2, "run --frames 1 --break game.c:9")
        .1
        .find("--debug")
        .unwrap();
}

#[test]
fn with_no_report_values_are_printed() {
    assert_eq!(
        bounce().run("run build/game.gb --frames 2 --print grid[1]"),
        "grid[1] = [0,0,12]\n"
    );
}

/// The check that the manual shows.
#[test]
fn the_ball_leaves_the_car_that_hits_it() {
    let check = "--always !hit(player, ball) || hit(cpu, ball) || (ball.x - player.x) * ball.dx";
    let desk = Desk::with_game(assets::CARTRIDGE);
    desk.write("moves.txt", "60 start\n65 right+b\n");
    for (comparison, status) in [(">= 0", 0), ("<= 0", 3)] {
        let check = format!("{check} {comparison}");
        assert_eq!(
            run(&desk, "game.gb --frames 1800 --input moves.txt", &[&check]).0,
            status
        );
    }
}

#[test]
fn a_strict_audit_fails_on_a_tunnel_or_a_crash() {
    let mut crashing = assets::CARTRIDGE.to_vec();
    crashing[0x100] = 0xDD;
    let desk = Desk::with_game(&crashing);
    desk.expect(0, "audit game.gb --frames 2");
    assert_mentions(
        &desk.expect(3, "audit game.gb --frames 2 --strict").1,
        &["locked up"],
    );
    desk.expect(0, "audit --frames 100 --strict");
    desk.write(
        "pong.txt",
        "60 down\n65 -\n70 down\n75 -\n80 start\n85 -\n120 a\n125 -\n",
    );
    let (_, errors) = desk.expect(3, "audit --frames 3000 --input pong.txt --strict");
    assert_mentions(&errors, &["passed through"]);
}
