//! Runs `pocketbox bench` and the Gambatte libretro core in turn, and prints how their speeds
//! compare. `scripts/benchmark` builds both programs and calls this one.
//!
//! Each run is a process of its own, timed whole in CPU time, and the best of several counts.

mod baseline;
mod cpu_time;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// The frames on which Start is held, to get past a title screen.
const START_HELD: Range<u32> = 200..210;

/// Compares the speed of Pocketbox with that of the Gambatte libretro core
#[derive(Parser)]
#[command(name = "scripts/benchmark", bin_name = "scripts/benchmark")]
struct Options {
    /// The ROMs to measure on
    #[arg(required = true, value_name = "ROM")]
    roms: Vec<PathBuf>,
    /// Frames in each run
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Runs of each emulator on each ROM; the fastest counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The pocketbox program [default: the one beside this program]
    #[arg(long, value_name = "FILE")]
    pocketbox: Option<PathBuf>,
    /// The Gambatte libretro core [default: Debian's]
    #[arg(long, value_name = "FILE")]
    core: Option<PathBuf>,
    /// Run the baseline once, in this process, and print nothing
    #[arg(long, hide = true)]
    baseline: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let core = options.core.clone().unwrap_or_else(baseline::debian_core);
    ensure!(
        core.is_file(),
        "{} is missing: install libretro-gambatte, or name the core with --core",
        core.display()
    );
    if options.baseline {
        baseline::run(&core, &options.roms[0], options.frames)
    } else {
        compare(options, &core)
    }
}

fn compare(options: &Options, core: &Path) -> Result<()> {
    let this_program = std::env::current_exe()?;
    let beside = this_program.with_file_name("pocketbox");
    let pocketbox = options.pocketbox.as_ref().unwrap_or(&beside);
    let frames = options.frames.to_string();
    let mut input = tempfile::NamedTempFile::new()?;
    writeln!(input, "{} start\n{} -", START_HELD.start, START_HELD.end)?;

    let width = options.roms.iter().map(|rom| name(rom).chars().count());
    let width = width.fold("ROM".len(), usize::max);
    println!(
        "| {:width$} | Pocketbox, fps | Gambatte, fps | Ratio |",
        "ROM"
    );
    println!(
        "|-{:-<width$}-|---------------:|--------------:|------:|",
        ""
    );
    for rom in &options.roms {
        let mut ours = Command::new(pocketbox);
        ours.arg("bench").arg("--input").arg(input.path());
        let mut theirs = Command::new(&this_program);
        theirs.arg("--baseline").arg("--core").arg(core);
        let mut commands = [ours, theirs];
        for command in &mut commands {
            command.args(["--frames", &frames, "--"]).arg(rom);
        }

        let [ours, theirs] = best_times(&mut commands, options.runs)
            .with_context(|| format!("cannot measure {}", rom.display()))?
            .map(|time| f64::from(options.frames) / time.as_secs_f64());
        let (name, ratio) = (name(rom), ours / theirs);
        println!("| {name:width$} | {ours:14.0} | {theirs:13.0} | {ratio:5.2} |");
    }
    Ok(())
}

/// Takes the commands in turn, so that a busy spell on the machine slows both.
fn best_times(commands: &mut [Command; 2], runs: u32) -> Result<[Duration; 2]> {
    let mut best = [Duration::MAX; 2];
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            *best = cpu_time::of(command)?.min(*best);
        }
    }
    Ok(best)
}

fn name(rom: &Path) -> String {
    rom.file_name().unwrap_or_default().display().to_string()
}
