//! What `learn` and `audit --verify` share: a progress bar, and Ctrl-C.

use std::ops::ControlFlow;

use anyhow::Result;
use learn::Cancelled;

use super::progress::Progress;
use super::run::interrupt::Interrupt;

/// Does some of the learner's work. On Ctrl-C it clears the bar and dies of the signal.
pub fn measure<T>(work: impl FnOnce(&dyn learn::Progress) -> Result<T, Cancelled>) -> Result<T> {
    let interrupt = Interrupt::default();
    interrupt.listen()?;
    let bar = Progress::of_fraction("measuring");
    let result = work(&|done| {
        bar.show_fraction(done);
        match interrupt.has_come() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    drop(bar);
    if interrupt.has_come() {
        interrupt.deliver()?;
    }
    Ok(result?)
}
