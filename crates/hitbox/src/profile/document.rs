//! A whole profile, and its tables that are about the game as a whole.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::address::Address;
use super::boxes::{Boxes, FixedArea};
use super::level::{Map, ZoneTable};
use super::notation::{Interval, List, Name};
use super::probe::ProbeTable;
use super::schema::{Kind, Moment, Pair};
use super::value::{Tests, Value};
use crate::Source;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    pub version: u32,
    pub name: Name,
    pub source: Option<Source>,
    #[serde(default)]
    pub when: When,
    #[serde(default)]
    pub timing: Timing,
    #[serde(default)]
    pub symbols: BTreeMap<String, Address>,
    #[serde(default)]
    pub shapes: BTreeMap<String, Boxes>,
    #[serde(default)]
    pub camera: Camera,
    pub drawing: Option<Drawing>,
    #[serde(default, rename = "entity")]
    pub entities: List<Kind>,
    #[serde(default, rename = "pair")]
    pub pairs: List<Pair>,
    #[serde(default, rename = "probe")]
    pub probes: List<ProbeTable>,
    #[serde(default)]
    pub maps: BTreeMap<String, Map>,
    #[serde(default, rename = "zone")]
    pub zones: List<ZoneTable>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct When {
    pub title: Option<String>,
    pub rom: List<Checksum>,
    pub vram: List<Checksum>,
    pub ram: Tests,
}

impl When {
    pub fn fits_title(&self, title: &str) -> bool {
        self.title
            .as_ref()
            .is_none_or(|wanted| wanted.eq_ignore_ascii_case(title))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Checksum {
    pub from: u32,
    pub to: u32,
    crc32: u32,
}

impl Checksum {
    pub const VRAM: Range<u32> = 0x8000..0xA000;

    /// What its part of `memory`, whose first byte is at `start`, sums to.
    pub fn of(self, memory: &[u8], start: u32) -> Option<u32> {
        let bytes = memory.get((self.from - start) as usize..=(self.to - start) as usize);
        bytes.map(crc32fast::hash)
    }

    pub fn matches(self, memory: &[u8], start: u32) -> bool {
        self.of(memory, start) == Some(self.crc32)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Timing {
    pub sample: Option<Moment>,
    pub sample_at: Option<Address>,
    pub tick_frames: Interval,
    pub drawn_last: Option<Name>,
}

impl Default for Timing {
    fn default() -> Self {
        let tick_frames = Interval { first: 1, last: 1 };
        Self {
            sample: None,
            sample_at: None,
            tick_frames,
            drawn_last: None,
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Camera {
    pub x: Option<Value>,
    pub y: Option<Value>,
    /// The line whose SCX and SCY count, if not the first.
    pub line: Option<u8>,
    /// The part of the screen that shows the level.
    pub view: Option<FixedArea>,
    pub sample: Option<Moment>,
    pub sample_at: Option<Address>,
}

impl Camera {
    pub fn is_given(&self) -> bool {
        self.x.is_some() || self.y.is_some()
    }
}

/// The instructions that show how the entities with `drawn_by` reach OAM.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Drawing {
    /// They write to an object, which is then the art of the member that was drawn last.
    pub objects: List<Address>,
    /// It runs when every member has been drawn.
    pub done: Address,
}
