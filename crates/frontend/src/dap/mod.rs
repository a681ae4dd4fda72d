//! `pocketbox dap`: the debugger, served to an editor over the Debug Adapter Protocol.
//!
//! The `adapter` answers requests about a game that a [`Host`] runs: the window, or `headless`.

mod adapter;
mod breakpoints;
mod headless;
mod looking;
mod wire;

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use self::adapter::Adapter;
use self::headless::Headless;
use crate::game::{Host, Sources};
use crate::window::{self, PlayOptions};

/// The arguments of `launch`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Launch {
    program: PathBuf,
    input: Option<PathBuf>,
    profile: Option<PathBuf>,
    #[serde(default)]
    stop_on_entry: bool,
    window: Option<bool>,
}

/// Serves one editor, until it disconnects or closes standard input.
pub fn execute() -> Result<()> {
    let mut adapter = Adapter::new();
    while let Some((seq, arguments)) = adapter.await_launch() {
        match open(arguments) {
            Ok((launch, headless)) => return serve(adapter, seq, launch, headless),
            Err(error) => adapter.refuse_launch(seq, error),
        }
    }
    Ok(())
}

fn open(arguments: serde_json::Value) -> Result<(Launch, Headless)> {
    let mut launch: Launch = serde_json::from_value(arguments)?;
    // An editor's form may leave a field empty.
    for path in [&mut launch.input, &mut launch.profile] {
        path.take_if(|path| path.as_os_str().is_empty());
    }
    let sources = Sources {
        rom: Some(launch.program.clone()),
        profile: launch.profile.clone(),
        ..Sources::default()
    };
    let headless = Headless::open(sources, launch.input.as_deref())?;
    Ok((launch, headless))
}

fn serve(mut adapter: Adapter, seq: i64, launch: Launch, mut headless: Headless) -> Result<()> {
    adapter.accept_launch(seq, launch.stop_on_entry, headless.game());
    let mut outcome = Ok(());
    if launch.window != Some(false) {
        let options = PlayOptions {
            game: headless.game().files.sources.clone(),
            overlay: Some(overlay::Overlay::Game),

            input: launch.input,
            ..PlayOptions::default()
        };
        outcome = window::play_for(options, &mut |host| adapter.attend(host, false));
    }
    if !adapter.has_host() {
        if let Err(error) = std::mem::replace(&mut outcome, Ok(())) {
            adapter.tell(&format!("{error:#}\nThe game runs with no window."));
        }
        while adapter.attend(&mut headless, true).is_continue() {
            headless.run_frame();
        }
    }
    adapter.finish();
    outcome
}
