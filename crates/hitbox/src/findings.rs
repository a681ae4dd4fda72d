//! What is known about a picture beyond its [`Scene`](crate::Scene).

use serde::{Deserialize, Serialize};

/// What is known about a picture beyond its [`Scene`](crate::Scene), in its screen pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// One for each of the scene's entities.
    pub entities: Vec<Basis>,
}

impl Findings {
    /// Forgets the last picture, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.entities.clear();
    }
}

/// How far an entity's boxes can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Basis {
    /// Where they come from.
    pub source: Source,
    /// Whether only their sum with another's is known, so that the split is an estimate.
    pub is_estimated: bool,
}

/// Where an entity's boxes come from, the least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// A guess from the art.
    Sprites,
    /// A profile that someone wrote.
    Profile,
    /// Measurements of the running game.
    Learned,
}

/// What a zone does to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ZoneKind {
    /// Stops it.
    Solid,
    /// Stops it from one side.
    OneWay,
    /// Hurts it.
    Hazard,
    /// Sets something off.
    Trigger,
}
