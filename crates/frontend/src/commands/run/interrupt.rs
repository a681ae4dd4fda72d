//! Ending a run tidily on Ctrl-C and its kin.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

const SIGNALS: &[i32] = &[
    SIGINT,
    SIGTERM,
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];

/// Holds back a signal that would end the process. A second Ctrl-C ends it at once.
#[derive(Default)]
pub struct Interrupt {
    /// The signal that came, or 0.
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn listen(&self) -> Result<()> {
        let is_second = Arc::new(AtomicBool::new(false));
        for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
            if signal == SIGINT {
                flag::register_conditional_default(signal, Arc::clone(&is_second))?;
            }
            flag::register(signal, Arc::clone(&is_second))?;
            flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
        }
        Ok(())
    }

    pub fn has_come(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// Dies of the signal after all, so that a shell knows that the run was cut short.
    pub fn deliver(&self) -> Result<()> {
        let signal = self.signal.load(Ordering::Relaxed);
        Ok(low_level::emulate_default_handler(signal as i32)?)
    }
}

/// Whether the process was started deaf to a signal, as by `nohup`. A handler would undo that.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 != 0)
}
