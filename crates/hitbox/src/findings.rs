//! What is known about a picture beyond its [`Scene`](crate::Scene).

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::motion::{Hit, Impact, Motion, Rebound, Trace};
use crate::{Label, Point, Rect, Side, Sweep};

/// What is known about a picture beyond its [`Scene`](crate::Scene), in its screen pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// One for each of the scene's entities.
    pub entities: Vec<Basis>,
    /// The level in and just around the picture. The parts of one zone are side by side.
    pub zones: Vec<Zone>,
    /// Each entity that is in a zone, or stopped by one.
    pub touches: Vec<Touch>,
    /// Each entity that passed through a zone in this tick.
    pub wall_tunnels: Vec<WallTunnel>,
    pub(crate) traces: Vec<Trace>,
    pub(crate) hits: Vec<Hit>,
    pub(crate) motion: Motion,
}

impl Findings {
    /// Forgets what belongs to the last picture alone, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.entities.clear();
        self.zones.clear();
        self.touches.clear();
        self.wall_tunnels.clear();
        self.traces.clear();
        self.hits.clear();
    }

    /// The hits that began in the last second, oldest first. Those of guesses are gone sooner.
    pub fn impacts(&self) -> &[Impact] {
        &self.motion.impacts
    }

    /// The index of the entity that made a rebound, if it is still there. Its label may be another's too.
    pub fn entity_of(&self, rebound: &Rebound) -> Option<usize> {
        self.traces.iter().position(|it| it.id == Some(rebound.id))
    }

    /// The move of the entity with this index in each tick of the last second, newest first, with
    /// how many pictures ago that tick first showed. Scrolling does not count as moving.
    pub fn moves_of(&self, entity: usize) -> impl Iterator<Item = (u8, Point)> + Clone {
        self.motion
            .moves(self.traces.get(entity).and_then(|trace| trace.id))
    }
}

/// One rectangle of the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Zone {
    /// What the profile calls it.
    pub name: Label,
    /// What it does.
    pub kind: ZoneKind,
    /// Where it is.
    pub rect: Rect,
    /// If it is one-way, the side that stops things.
    pub closed_side: Option<Side>,
}

/// An entity that is in a zone, or stopped by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// An index into the scene's entities.
    pub entity: usize,
    /// The zone's name.
    pub zone: Label,
    /// What the zone does.
    pub kind: ZoneKind,
    /// The two meet in here.
    pub area: Rect,
}

/// An entity that went from one side of a zone to the other without touching it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WallTunnel {
    /// Who it is, and its way.
    pub sweep: Sweep,
    /// The zone's name.
    pub zone: Label,
    /// What the zone does.
    pub kind: ZoneKind,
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

impl Source {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sprites => "sprites",
            Self::Profile => "profile",
            Self::Learned => "learned",
        }
    }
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

impl ZoneKind {
    /// Whether it keeps things out. If not, it acts on what enters it.
    pub fn stops(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solid => "solid",
            Self::OneWay => "one-way",
            Self::Hazard => "hazard",
            Self::Trigger => "trigger",
        }
    }
}

impl fmt::Display for ZoneKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
