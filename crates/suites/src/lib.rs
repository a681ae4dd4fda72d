//! Fetches, runs and scores the public test suites that `test-roms/` lists.
//!
//! The [`Manifest`] gives the cases, [`Fetcher`] puts their files in the [`Cache`], and a
//! [`Runner`] turns each case into an [`Outcome`].

mod cache;
mod digest;
mod fetch;
mod judge;
mod manifest;
mod picture;
mod rom;
mod runner;
mod vectors;

use std::path::Path;

pub use cache::Cache;
pub use digest::Digest;
pub use fetch::Fetcher;
pub use manifest::{Case, File, Manifest, Method, Source};
pub use runner::{Outcome, Runner, game};

/// Nothing for a pass, or what was wrong.
type Verdict = Result<(), String>;

/// The root of the checkout that this was built from.
fn checkout() -> &'static Path {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate.ancestors().nth(2).unwrap_or(this_crate)
}
