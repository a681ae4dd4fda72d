//! A session together with the files that it came from, which is what every host runs.

mod files;
mod host;
mod profiles;
mod search;
mod sources;
mod versions;

use anyhow::Result;
use hitbox::Tracker;
use overlay::{MarkedView, Marks, Overlay, View};
use session::{Message, Session};

pub use self::files::{GameFiles, Loaded};
pub use self::host::Host;
use self::search::Search;
pub use self::sources::Sources;
use self::versions::Doubt;
pub use self::versions::Verdict;

/// The log target of the game's messages, which is shown by default. `RUST_LOG=warn` hides it.
pub const MESSAGES: &str = "game";

/// A session and its files.
pub struct Game {
    pub session: Session,
    pub files: GameFiles,
    /// Whether the built-in profile that applies is that of this version of the game.
    doubt: Doubt,
}

impl Loaded {
    /// Switches on.
    pub fn start(self) -> Game {
        Game {
            session: Session::new(self.setup),
            files: self.files,
            doubt: Doubt::default(),
        }
    }
}

impl Game {
    /// Reads a rebuilt ROM and its symbols, with the profiles as they are: the last good ones.
    pub fn read_rebuilt(&self) -> Result<Loaded> {
        let sources = self.files.sources.clone();
        let (mut loaded, _) =
            Loaded::read_with(sources, |sources, _| Search::for_symbols(sources))?;
        loaded.setup.profiles = self.session.profiles().to_vec();
        loaded.files.profiles = self.files.profiles.clone();
        Ok(loaded)
    }
}

/// The picture on show, ready for the compositor.
pub fn view(session: &Session, overlay: Overlay, marks: Marks) -> MarkedView<'_> {
    let tracker = session.is_tracking().then(|| session.tracker());
    let view = View {
        picture: session.machine().picture(),
        blend_with: None,
        scene: tracker.map(Tracker::scene),
        overlay,
    };
    view.marked(tracker.map(Tracker::findings), marks)
}

/// Logs what the game said with `LD D,D`.
pub fn log_messages(messages: &[Message]) {
    for Message { frame, text, .. } in messages {
        log::info!(target: MESSAGES, "frame {frame}: {text}");
    }
}
