//! Everything that is read from or written to disk.
//!
//! Reads are bounded in size and time, whole files are replaced atomically, and every error names
//! the file and the cause.

pub use crate::disk::{
    Draft, MIB, cannot_write, check_writable, create, printable, read_bytes, read_text,
    refuse_overlap, write_atomically,
};

/// Battery saves.
pub mod battery {
    pub use crate::disk::battery::{BatteryFile, Clock, Stored};
}

/// Input files: on each line, a frame and the buttons held from then on.
pub mod input {
    pub use crate::disk::input::{InputScript, InputWriter};
}

/// The user's folders. Each is `None` for a user with no home, and may not exist yet.
pub mod places {
    pub use crate::disk::folders::{data_folder, profile_folder, settings_file};
}

/// ROM files, plain or zipped, told apart by content.
pub mod rom {
    pub use crate::disk::rom::{BootRom, Rom, read_boot_rom};
}

/// Symbol files.
pub mod symbols {
    pub use crate::disk::symbols::{EXTENSIONS, bundled, read};
}

/// State files.
pub mod state {
    use std::path::Path;

    use anyhow::Result;

    use crate::disk::state;
    pub use crate::disk::state::read;
    use crate::released::session::Session;

    /// Writes the session's state.
    pub fn save(path: &Path, session: &Session) -> Result<()> {
        state::save(path, &session.0.session)
    }

    /// Resumes from a state file. On an error the session is untouched.
    pub fn load(path: &Path, session: &mut Session) -> Result<()> {
        state::load(path, &mut session.0.session)
    }
}

/// Hitbox profiles: built in, or files.
pub mod profile {
    use std::path::{Path, PathBuf};

    use anyhow::Result;
    use hitbox::Profile;

    use crate::disk::profile::{self, Located};
    pub use crate::disk::profile::{EXTENSION, list};
    use crate::released::session::Session;

    /// A profile and where it came from.
    #[derive(Clone)]
    pub struct Found {
        /// The profile.
        pub profile: Profile,
        /// `None` for one that is built in.
        pub path: Option<PathBuf>,
        /// Its text as stored, which edits move away from.
        pub stored: String,
    }

    impl Found {
        /// A profile that is just as it is stored.
        pub fn new(profile: Profile, path: Option<PathBuf>) -> Self {
            Self {
                stored: profile.text().to_owned(),
                profile,
                path,
            }
        }

        /// Whether it has edits that are not stored.
        pub fn is_edited(&self) -> bool {
            self.profile.text() != self.stored
        }
    }

    fn found(Located { profile, path }: Located) -> Found {
        Found::new(profile, path)
    }

    /// Reads a profile. A mistake is reported with its file, line and key.
    pub fn read(path: &Path) -> Result<Found> {
        profile::read(path).map(found)
    }

    /// What `--profile` means: a built-in name, a file, or a name in the user's `folder`.
    pub fn named(name: &Path, folder: Option<&Path>) -> Result<Found> {
        profile::named(name, folder).map(found)
    }

    /// The built-in profiles that apply by themselves when they recognise their game.
    pub fn automatic() -> Result<Vec<Found>> {
        Ok(profile::automatic()?.into_iter().map(found).collect())
    }

    /// Where a new profile goes so that it is found again.
    pub fn place_for_new(session: &Session) -> PathBuf {
        session.sources().place_for_new_profile()
    }

    /// A first profile for what is on screen, as TOML.
    pub fn starter(session: &Session) -> String {
        session.0.starter_profile()
    }

    /// Writes a [`starter`] profile. It never replaces a file.
    pub fn write_starter(path: &Path, session: &Session) -> Result<()> {
        profile::write_new(path, &starter(session))
    }
}
