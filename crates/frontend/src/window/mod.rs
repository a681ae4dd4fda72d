//! Playing in a window.

/// How to play.
#[derive(clap::Args)]
pub struct PlayOptions {
    #[command(flatten)]
    pub game: crate::session::Sources,
}

/// Plays until the window is closed.
pub fn play(options: PlayOptions) -> anyhow::Result<()> {
    let session = crate::session::Session::open(options.game)?;
    anyhow::bail!("this build has no window to play {} in", session.name())
}
