//! Runs `pocketbox bench` and the Gambatte libretro core in turn, and prints how their speeds
//! compare. `scripts/benchmark` builds both programs and calls this one.
//!
//! Each run is a process of its own, timed whole in CPU time, and the best of several counts.

mod baseline;
mod cpu_time;
mod folder;
mod report;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tempfile::NamedTempFile;

use report::Speeds;

/// The frames on which Start is held, to get past a title screen.
const START_HELD: Range<u32> = 200..210;

/// Compares the speed of Pocketbox with that of the Gambatte libretro core
#[derive(Parser)]
#[command(name = "scripts/benchmark", bin_name = "scripts/benchmark")]
struct Options {
    /// ROMs to list, or folders whose .gb files are summed up as a distribution
    #[arg(required = true, value_name = "ROM|FOLDER")]
    roms: Vec<PathBuf>,
    /// Frames in each run
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Runs of each emulator on each ROM; the fastest counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How many of a folder's slowest ROMs to list
    #[arg(long, default_value_t = 10, value_name = "N")]
    slowest: usize,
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
    let race = Race::new(options, core)?;
    let (folders, roms): (Vec<_>, Vec<_>) = options.roms.iter().partition(|path| path.is_dir());
    if !roms.is_empty() {
        let measure =
            |rom: &&PathBuf| race.measure(rom, rom.file_name().unwrap_or_default().as_ref());
        let speeds: Result<Vec<_>> = roms.iter().map(measure).collect();
        print!("{}", report::table(&speeds?));
    }
    folders.iter().try_for_each(|folder| survey(&race, folder))
}

/// A ROM that either emulator refuses is left out, and counted.
fn survey(race: &Race, folder: &Path) -> Result<()> {
    let roms = folder::dmg_roms(folder)?;
    let mut speeds = Vec::new();
    for (number, rom) in (1..).zip(&roms) {
        match race.measure(rom, rom.strip_prefix(folder)?) {
            Ok(speed) => {
                eprintln!("{number}/{}: {speed}", roms.len());
                speeds.push(speed);
            }
            Err(error) => eprintln!("{number}/{}: {error:#}", roms.len()),
        }
    }
    ensure!(
        !speeds.is_empty(),
        "{} has no .gb file that could be measured",
        folder.display()
    );
    let (measured, refused) = (speeds.len(), roms.len() - speeds.len());
    println!(
        "{}: {measured} ROMs measured, {refused} left out\n",
        folder.display()
    );
    print!("{}", report::distribution(speeds, race.options.slowest));
    Ok(())
}

/// The two emulators, and what both are given.
struct Race<'a> {
    options: &'a Options,
    core: &'a Path,
    this_program: PathBuf,
    input: NamedTempFile,
}

impl<'a> Race<'a> {
    fn new(options: &'a Options, core: &'a Path) -> Result<Self> {
        let mut input = NamedTempFile::new()?;
        writeln!(input, "{} start\n{} -", START_HELD.start, START_HELD.end)?;
        Ok(Self {
            options,
            core,
            this_program: std::env::current_exe()?,
            input,
        })
    }

    fn measure(&self, rom: &Path, name: &Path) -> Result<Speeds> {
        let Options { frames, runs, .. } = *self.options;
        let beside = self.this_program.with_file_name("pocketbox");
        let mut ours = Command::new(self.options.pocketbox.as_ref().unwrap_or(&beside));
        ours.arg("bench").arg("--input").arg(self.input.path());
        let mut theirs = Command::new(&self.this_program);
        theirs.arg("--baseline").arg("--core").arg(self.core);
        let mut commands = [ours, theirs];
        for command in &mut commands {
            command
                .args(["--frames", &frames.to_string(), "--"])
                .arg(rom);
        }

        let [ours, theirs] = best_times(&mut commands, runs)
            .with_context(|| format!("cannot measure {}", rom.display()))?
            .map(|time| f64::from(frames) / time.as_secs_f64());
        let name = name.display().to_string();
        Ok(Speeds { name, ours, theirs })
    }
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
