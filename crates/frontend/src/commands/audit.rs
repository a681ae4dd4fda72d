//! `pocketbox audit`: how well the hitboxes fit the art.

use std::path::PathBuf;

use anyhow::Result;
use hitbox::{Audit, AuditReport, LevelReport, PairReport};
use overlay::pose_sheet;
use serde::Serialize;
use session::Session;

use super::playback::{self, Needs, Observer, Playback};
use super::verify::Verified;
use super::{Failure, a_png_file, print};
use crate::disk::check_writable;
use crate::record::save_screenshot;

const EXAMPLES: &str = "\
Examples:
  pocketbox audit --frames 3600 --sheet poses.png
  pocketbox audit game.gb --frames 3600 --input moves.txt --profile old.toml --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    playback: playback::Options,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,

    /// End with status 3 on a tunnel, a disagreement with the game, or a crash
    #[arg(long)]
    strict: bool,

    /// Measure the game's own hitboxes, and end with status 3 where the profile differs
    #[arg(long)]
    verify: bool,

    /// Draw every pose with its boxes
    #[arg(long, value_name = "FILE.png", value_parser = a_png_file())]
    sheet: Option<PathBuf>,
}

/// Raised when a key of the JSON goes or changes its meaning.
const JSON_FORMAT: u32 = 1;

#[derive(Serialize)]
struct Json {
    format: u32,
    #[serde(flatten)]
    report: AuditReport,
    #[serde(flatten)]
    level: LevelReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    verify: Option<Verified>,
}

pub fn execute(options: &Options) -> Result<()> {
    let sheet = options.sheet.as_deref();
    let mut playback = Playback::open(&options.playback, Needs::HITBOXES, sheet.as_slice())?;
    sheet.map(check_writable).transpose()?;
    let play = options.verify.then(|| playback.to_play()).transpose()?;
    let mut audit = Audit::default();
    playback.play(&mut audit)?;

    let (report, level) = (audit.report(), audit.level_report());
    let session = &playback.game.session;
    let verify = play
        .map(|play| Verified::new(&play, session, report.profile.as_deref()))
        .transpose()?;
    let mut faults = if options.strict {
        faults(&report, &level, session)
    } else {
        Vec::new()
    };
    faults.extend(verify.as_ref().and_then(Verified::fault));
    if let Some(path) = sheet {
        let profile = report.profile.as_deref().unwrap_or("no profile");
        let heading = format!("{} ({profile})", playback.game.files.name);
        save_screenshot(path, &pose_sheet(&heading, &report.poses))?;
    }
    print(match options.json {
        true => {
            serde_json::to_string_pretty(&Json {
                format: JSON_FORMAT,
                report,
                level,
                verify,
            })? + "\n"
        }
        false => format!("{report}{level}") + &verify.map(|it| it.to_string()).unwrap_or_default(),
    })?;
    Failure::unless_empty(&faults)
}

/// What `--strict` fails on.
fn faults(report: &AuditReport, level: &LevelReport, session: &Session) -> Vec<String> {
    let of_pair = |PairReport { a, b, counts }: &PairReport| {
        let counted = [
            (counts.tunnels, "passed through each other"),
            (
                counts.game_disagrees.unwrap_or(0),
                "had another verdict from the game than from the profile",
            ),
        ];
        counted.map(|(ticks, what)| {
            (ticks > 0).then(|| format!("{a} and {b} {what} in {ticks} tick(s)"))
        })
    };
    let of_pairs = report.pairs.iter().flat_map(of_pair);
    let of_zones = level.zones.iter().map(|it| {
        (it.tunnels > 0).then(|| {
            format!(
                "{} passed through {} in {} tick(s)",
                it.entity, it.zone, it.tunnels
            )
        })
    });
    of_pairs
        .chain(of_zones)
        .chain([session.lock_up()])
        .flatten()
        .collect()
}

impl Observer for Audit {
    fn wants_pictures(&self) -> bool {
        true
    }

    fn picture(&mut self, _: u64, session: &mut Session) -> Result<()> {
        self.observe_with(
            session.scene(),
            session.tracker().findings(),
            session.machine(),
        );
        Ok(())
    }
}
