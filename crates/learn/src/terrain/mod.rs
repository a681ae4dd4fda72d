//! The level that entities run into.

use crate::Cancelled;
use crate::draft::Draft;
use crate::job::Job;

/// Adds the maps and zones that stop the draft's movers.
pub(crate) fn add_zones(_job: &Job, _draft: &mut Draft) -> Result<(), Cancelled> {
    Ok(())
}
