//! The crate through its public interface, on a real machine.

mod anchors;
mod art;
mod audit;
mod contacts;
mod drawing;
mod fuzz;
mod grouping;
mod history;
mod members;
mod motion;
mod probes;
mod profile_text;
mod reach;
mod recordings;
mod released;
mod rig;
mod symbols;
mod timing;
mod unused;
mod zones;
