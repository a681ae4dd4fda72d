//! The sections of a state. Each is a tag, a version, a length and that many bytes.

use super::{StateError, take_number};

/// Four bytes that name a section. The console's start with a capital letter.
pub(super) type Tag = [u8; 4];

const ATTACHMENT: Tag = *b"ATCH";

/// A named piece of a save state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section<'a> {
    tag: Tag,
    version: u32,
    bytes: &'a [u8],
}

impl<'a> Section<'a> {
    /// A section of the caller's own. `version` is the caller's number for the layout of `bytes`.
    ///
    /// # Panics
    ///
    /// Unless `tag` starts with a lower-case letter, which keeps it apart from the console's.
    pub const fn new(tag: [u8; 4], version: u32, bytes: &'a [u8]) -> Self {
        assert!(
            tag[0].is_ascii_lowercase(),
            "a caller's tag starts with a lower-case letter"
        );
        Self {
            tag,
            version,
            bytes,
        }
    }

    pub(super) fn attachment(bytes: &'a [u8]) -> Self {
        Self {
            tag: ATTACHMENT,
            version: 1,
            bytes,
        }
    }

    /// The version of its layout.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// What it holds.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        write(out, self.tag, self.version, |out| out.extend(self.bytes));
    }
}

/// The sections of a state that was loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sections<'a>(pub(super) Vec<Section<'a>>);

impl<'a> Sections<'a> {
    pub(super) fn parse(mut payload: &'a [u8]) -> Result<Self, StateError> {
        let mut sections = Vec::new();
        while !payload.is_empty() {
            let (&tag, rest) = payload.split_first_chunk().ok_or(StateError::Damaged)?;
            let (version, rest) = take_number(rest)?;
            let (length, rest) = take_number(rest)?;
            let contents = rest.split_at_checked(length as usize);
            let (bytes, rest) = contents.ok_or(StateError::Damaged)?;
            sections.push(Section {
                tag,
                version,
                bytes,
            });
            payload = rest;
        }
        Ok(Self(sections))
    }

    /// The first section with this tag.
    pub fn get(&self, tag: [u8; 4]) -> Option<Section<'a>> {
        self.0.iter().find(|section| section.tag == tag).copied()
    }

    /// What [`Machine::save_state`](crate::Machine::save_state) was given, or nothing. A state of
    /// version 1 has this and no sections.
    pub fn attachment(&self) -> &'a [u8] {
        self.get(ATTACHMENT).map_or(&[], |section| section.bytes)
    }
}

/// Appends a section, whose bytes `fill` appends.
pub(super) fn write(out: &mut Vec<u8>, tag: Tag, version: u32, fill: impl FnOnce(&mut Vec<u8>)) {
    out.extend([tag, version.to_le_bytes(), [0; 4]].as_flattened());
    let start = out.len();
    fill(out);
    let length = u32::try_from(out.len() - start).expect("a section is under 4 GiB");
    out[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
}
