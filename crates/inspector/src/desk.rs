//! What every panel works on, and what it can ask for.

use session::{Command, Retreat, Session};

/// What the inspector looks at.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// The game.
    pub session: &'a Session,
    /// Whether the host has stopped running frames.
    pub is_paused: bool,
    /// Where the host keeps the profile that applies. None for one that is built in.
    pub profile_file: Option<&'a str>,
}

impl<'a> Subject<'a> {
    /// A session, and whether its host is paused.
    pub fn new(session: &'a Session, is_paused: bool) -> Self {
        Self {
            session,
            is_paused,
            profile_file: None,
        }
    }
}

/// What the inspector asks of its host.
#[derive(Clone, Debug)]
pub enum Request {
    /// Pass this on to the session.
    Apply(Command),
    /// Stop running frames.
    Pause,
    /// Run frames again.
    Resume,
    /// Go back to the end of this frame, and pause.
    RewindTo(u64),
    /// Go back this way, and pause.
    Retreat(Retreat),
    /// Store the edited profile.
    SaveProfile,
    /// Show this warning.
    Warn(String),
}

/// The subject, and the requests so far.
pub(crate) struct Desk<'a> {
    pub session: &'a Session,
    pub is_paused: bool,
    pub profile_file: Option<&'a str>,
    pub requests: Vec<Request>,
}

impl<'a> Desk<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        Self {
            session: subject.session,
            is_paused: subject.is_paused,
            profile_file: subject.profile_file,
            requests: Vec::new(),
        }
    }

    /// Asks for a command to be passed on to the session.
    pub fn send(&mut self, command: impl Into<Command>) {
        self.requests.push(Request::Apply(command.into()));
    }
}
