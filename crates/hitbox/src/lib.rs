//! Hitboxes and contacts from the pictures of a running Game Boy: frames in, geometry out.
//!
//! A [`Tracker`] is passed to [`bus::Machine::run_frame`] as its probe, and keeps the [`Scene`] of
//! the picture on show. A [`Profile`] tells it a game's boxes and rules; without one it groups the
//! hardware objects by itself. `examples/hitboxes.rs` is a whole program.

#![forbid(unsafe_code)]

mod audit;
mod contacts;
mod findings;
mod follower;
mod geometry;
mod grouping;
mod json;
mod log;
mod motion;
mod pixels;
mod profile;
mod reach;
mod recent;
mod released;
mod scene;
mod side;
mod starter;
mod tracker;

pub use audit::{Audit, AuditReport, Counts, LevelReport, PairReport, PoseReport, ZoneReport};
pub use findings::{Basis, Findings, Source, Touch, WallTunnel, Zone, ZoneKind};
pub use geometry::{Point, Rect};
pub use motion::{Impact, Rebound};
pub use profile::{Profile, ProfileError};
pub use reach::Reach;
pub use recent::{ContactEvent, ContactRecord, Onsets, RecentContacts, ZoneOnsets};
pub use scene::{BoxId, Contact, Entity, Hitbox, Label, Scene, Sweep, Tunnel};
pub use side::Side;
pub use starter::starter_profile;
pub use symbols::{Location, SymbolError, Symbols};
pub use tracker::Tracker;
