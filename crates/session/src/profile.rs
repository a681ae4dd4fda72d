//! A profile, and the edits that have been made to it since it was stored.

use hitbox::Profile;

/// A profile whose edits can be undone.
#[derive(Clone, Debug)]
pub struct EditableProfile {
    stored: Profile,
    /// The profile after each edit.
    edited: Vec<Profile>,
}

impl EditableProfile {
    /// The profile before any edit.
    pub fn stored(&self) -> &Profile {
        &self.stored
    }

    /// The profile in force.
    pub fn current(&self) -> &Profile {
        self.edited.last().unwrap_or(&self.stored)
    }

    /// Whether the two differ.
    pub fn is_edited(&self) -> bool {
        self.current().text() != self.stored.text()
    }

    /// Puts a new version in force.
    pub fn edit(&mut self, edited: Profile) {
        self.edited.push(edited);
    }

    /// Takes back the last edit.
    pub fn undo(&mut self) {
        self.edited.pop();
    }
}

impl From<Profile> for EditableProfile {
    fn from(stored: Profile) -> Self {
        let edited = Vec::new();
        Self { stored, edited }
    }
}
