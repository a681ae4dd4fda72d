//! Links, pipes, devices, signals and full disks: nothing is lost, and nothing hangs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Output, Stdio};

use crate::support::picture::png_frames;
use crate::support::{Desk, PROGRAM, assert_mentions, rom, texts};

const OUTPUTS: [&str; 6] = [
    "--screenshot",
    "--record",
    "--wav",
    "--hitbox-log",
    "--save-state",
    "--report",
];

/// Runs a shell script in which `$0` is the program.
fn shell(desk: &Desk, script: &str) -> Output {
    desk.program("sh")
        .args(["-c", script, PROGRAM])
        .output()
        .unwrap()
}

fn saving_game() -> Desk {
    Desk::with_game(&rom::counting_starts(0x03, 2))
}

#[test]
fn no_output_may_be_the_rom_under_any_name() {
    let desk = saving_game();
    let rom = desk.read("game.gb");
    symlink("game.gb", desk.path("soft.png")).unwrap();
    fs::hard_link(desk.path("game.gb"), desk.path("hard.png")).unwrap();
    let runs = OUTPUTS
        .iter()
        .chain(&["--battery"])
        .map(|option| format!("run {option}"));
    for command in runs.chain(["bench --screenshot".into(), "audit --sheet".into()]) {
        for name in ["soft.png", "./hard.png"] {
            desk.refuses(
                &format!("{command} {name} game.gb --frames 1"),
                &[name, "input"],
            );
        }
    }
    assert!(desk.read("game.gb") == rom);
}

#[test]
fn no_output_may_be_any_other_input_even_one_that_was_only_found() {
    let desk = saving_game();
    desk.write("moves", "1 a\n");
    desk.write("game.sym", "00:0150 main\n");
    desk.run("run game.gb --frames 1 --save-state s");
    for name in ["moves", "game.sym", "s"] {
        let line =
            format!("run game.gb --frames 1 --input moves --load-state s --save-state {name}");
        desk.refuses(&line, &[name, "input"]);
    }
}

#[test]
fn two_outputs_may_share_a_device_but_not_a_file_even_a_future_one() {
    let desk = Desk::new();
    symlink("out", desk.path("link")).unwrap();
    for name in ["./out", "link"] {
        desk.refuses(
            &format!("run --frames 1 --wav out --report {name}"),
            &["another output"],
        );
    }
    desk.run("run --frames 1 --wav /dev/null --report /dev/null");
    assert_eq!(desk.names(), ["link"]);
}

#[test]
fn an_impossible_output_is_refused_before_the_run_and_spares_the_others() {
    let desk = Desk::new();
    desk.write("old", "precious");
    for option in OUTPUTS {
        let other = if option == "--wav" {
            "--hitbox-log"
        } else {
            "--wav"
        };
        for name in ["nowhere/out.png", "folder.png/"] {
            let line = format!("run --frames 999999999 {other} old {option} {name}");
            desk.refuses(&line, &[name]);
        }
    }
    assert_eq!(desk.read("old"), b"precious");
}

#[test]
fn an_endless_file_is_refused_as_any_input() {
    let desk = saving_game();
    desk.refuses("info /dev/zero", &["/dev/zero", "8 MiB"]);
    for option in [
        "input",
        "profile",
        "symbols",
        "boot-rom",
        "load-state",
        "battery",
    ] {
        let line = format!("run game.gb --frames 1 --{option} /dev/zero");
        desk.refuses(&line, &["/dev/zero", "limit"]);
    }
}

#[test]
fn a_pipe_is_read_but_a_silent_one_is_given_up_on() {
    let desk = saving_game();
    let (info, _) = texts(&shell(&desk, "cat game.gb | \"$0\" info /dev/stdin"));
    assert_mentions(&info, &["TEST"]);
    shell(&desk, "mkfifo silent");
    desk.refuses("info silent", &["silent", "sent nothing"]);
}

#[test]
fn a_pipe_gets_the_same_wav_as_a_file() {
    let desk = Desk::new();
    desk.run("run --frames 20 --wav direct");
    shell(
        &desk,
        "\"$0\" run --frames 20 --wav /dev/stdout | cat > piped",
    );
    assert!(desk.read("piped") == desk.read("direct"));
}

#[test]
fn closed_pipes_end_nothing_badly() {
    let desk = Desk::new();
    for (line, status) in [
        ("info", 0),
        ("--help", 0),
        ("completions bash", 0),
        ("bench --frames 1", 0),
        ("audit --frames 1", 0),
        ("run --frames 9 --hitbox-log - --report -", 0),
        ("info missing", 1),
        ("run", 2),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let ended = desk
            .command(line)
            .stdout(closed())
            .stderr(closed())
            .status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn a_run_ends_when_nobody_reads_its_log_unless_it_has_other_outputs() {
    let desk = Desk::new();
    for line in ["--frames 999999999", "--frames 900 --report report"] {
        let mut command = desk.command(&format!("run --hitbox-log - {line}"));
        let closed = std::io::pipe().unwrap().1;
        assert!(command.stdout(closed).status().unwrap().success());
    }
    assert!(desk.read("report").starts_with(b"{\"frames\":900,"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_at_the_end_spares_the_others() {
    let desk = Desk::new();
    let line = "run --frames 1 --save-state /dev/full --screenshot shot --report report";
    desk.refuses(line, &["/dev/full"]);
    assert_eq!(desk.names(), ["report", "shot"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_for_every_output() {
    let desk = Desk::new();
    for (name, options) in [("full.png", &OUTPUTS[..]), ("full.gif", &["--record"])] {
        symlink("/dev/full", desk.path(name)).unwrap();
        for option in options {
            desk.refuses(
                &format!("run --frames 3 {option} {name}"),
                &[name, "No space"],
            );
        }
    }
}

#[test]
fn a_save_that_fits_nowhere_leaves_the_old_one_whole() {
    let desk = saving_game();
    desk.write("game.sav", [5; 0x2000]);
    let script = "trap '' XFSZ; ulimit -f 1; \"$0\" run game.gb --frames 2 --battery game.sav";
    let output = shell(&desk, script);
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(&texts(&output).1, &["game.sav", "could not be kept"]);
    assert_eq!(desk.read("game.sav"), [5; 0x2000]);
}

#[test]
fn a_signal_still_stores_the_save_and_completes_the_streams() {
    let desk = saving_game();
    let line = "run game.gb --frames 999999999 --battery s --wav w --record r.png --hitbox-log -";
    let mut child = desk.command(line).stdout(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stdout.take().unwrap()).lines();
    log.next().unwrap().unwrap();
    shell(&desk, &format!("kill -TERM {}", child.id()));
    assert!(log.last().unwrap().unwrap().ends_with('}'));

    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(desk.read("s")[..2], [0, 0xFF]);
    assert!(hound::WavReader::open(desk.path("w")).unwrap().duration() > 0);
    assert!(!png_frames(&desk.read("r.png")).is_empty());
}
