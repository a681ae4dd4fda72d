//! Games whose engine is known by what its code does.

use crate::Cancelled;
use crate::draft::Draft;
use crate::job::Job;

/// The entities and pairs of a known engine. With None, the game is measured like any other.
pub(crate) fn describe(_job: &Job) -> Result<Option<Draft>, Cancelled> {
    Ok(None)
}
