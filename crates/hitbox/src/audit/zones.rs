//! An audit's figures for the level.

use std::fmt;

use serde::Serialize;

use super::report::table;
use crate::ZoneKind;

/// What an [`Audit`](crate::Audit) found about zones. It displays as nothing if none was met.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LevelReport {
    /// Each entity with each zone that it met.
    pub zones: Vec<ZoneReport>,
}

/// In how many ticks one entity met one zone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ZoneReport {
    /// The entity's name.
    pub entity: String,
    /// The zone's.
    pub zone: String,
    /// What the zone does.
    pub kind: ZoneKind,
    /// It was in the zone, or stopped by it.
    pub touches: u64,
    /// It passed through the zone.
    pub tunnels: u64,
}

impl LevelReport {
    /// How many times anything passed through a zone.
    pub fn tunnels(&self) -> u64 {
        self.zones.iter().map(|zone| zone.tunnels).sum()
    }
}

impl fmt::Display for LevelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.zones.is_empty() {
            return Ok(());
        }
        writeln!(f, "\nTicks in which each zone was met:")?;
        let rows = self.zones.iter().map(|it| {
            let (entity, zone) = (it.entity.clone(), it.zone.clone());
            [
                entity,
                zone,
                it.kind.to_string(),
                it.touches.to_string(),
                it.tunnels.to_string(),
            ]
        });
        table(f, ["entity", "zone", "kind", "touches", "tunnels"], rows)
    }
}
