//! The profile while it is being written, and the result that it becomes.

use std::fmt;

use hitbox::Profile;

pub(crate) use crate::coordinate::Coordinate;

/// How a [`Finding`] is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Certainty {
    /// The game showed it.
    Measured,
    /// It fits what the game showed, but so would other answers.
    Estimated,
    /// It was looked for, and is not in the profile.
    NotFound,
}

/// One thing to tell the user. It displays as a line, such as `measured: player hits ball`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How it is known.
    pub certainty: Certainty,
    /// What it is.
    pub text: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let heading = match self.certainty {
            Certainty::Measured => "measured",
            Certainty::Estimated => "estimated",
            Certainty::NotFound => "not found",
        };
        write!(out, "{heading}: {}", self.text)
    }
}

/// What [`learn`](crate::learn) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// None if nothing held. Its [`text`](Profile::text) is the file to save.
    pub profile: Option<Profile>,
    /// What was measured, estimated and not found, in that order. With no profile, they say why.
    pub findings: Vec<Finding>,
}

/// The parts of a profile, as TOML text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    /// The keys of `[camera]`, a line each.
    pub camera: Option<String>,
    /// Whole tables, each with its comment.
    pub tables: Vec<String>,
    /// The entities that may meet terrain, the likeliest to be the player first.
    pub movers: Vec<Mover>,
    pub findings: Vec<Finding>,
}

/// An entity of the profile, and where the game keeps its position.
#[derive(Clone, Debug)]
pub(crate) struct Mover {
    pub name: String,
    /// Its x and y.
    pub position: [Coordinate; 2],
}

impl Draft {
    /// Its own camera stays, since its entities were fitted to it.
    pub fn with_level(mut self, level: Self) -> Self {
        self.camera = self.camera.or(level.camera);
        self.tables.extend(level.tables);
        self.findings.extend(level.findings);
        self
    }

    pub fn note(&mut self, certainty: Certainty, text: impl Into<String>) {
        let text = text.into();
        self.findings.push(Finding { certainty, text });
    }

    /// The profile so far, if it has any table.
    pub fn profile(&self, name: &str) -> Option<Result<Profile, hitbox::ProfileError>> {
        (!self.tables.is_empty()).then(|| Profile::parse(self.text(name).as_bytes()))
    }

    pub fn finish(mut self, name: &str) -> Learned {
        self.findings.sort_by_key(|finding| finding.certainty);
        let profile = self.profile(name).transpose().unwrap_or_else(|error| {
            let why = format!("a profile that can say all this ({error})");
            self.note(Certainty::NotFound, why);
            None
        });
        Learned {
            profile,
            findings: self.findings,
        }
    }

    fn text(&self, name: &str) -> String {
        let mut text = String::from("# Learned from the running game by `pocketbox learn`.\n");
        for finding in &self.findings {
            text += &format!("# {finding}\n");
        }
        text += &format!(
            "\nversion = 1\nname = \"{}\"\nsource = \"learned\"\n",
            profile_name(name)
        );
        let camera = self.camera.iter().map(|keys| format!("[camera]\n{keys}"));
        for table in camera.chain(self.tables.iter().cloned()) {
            text += &format!("\n{}\n", table.trim_end());
        }
        text
    }
}

/// As much of `name` as a profile's name may hold.
fn profile_name(name: &str) -> String {
    const MAX_BYTES: usize = 32;
    let mut name = name.replace(|c: char| c.is_control() || "\"'\\".contains(c), "");
    name.truncate(name.floor_char_boundary(MAX_BYTES));
    if name.is_empty() { "game".into() } else { name }
}
