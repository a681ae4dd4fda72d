//! A long job on other threads, which leave a core to the game.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use learn::Progress;

#[derive(Default)]
struct Shared {
    percent: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress for Shared {
    fn report(&self, done: f32) -> ControlFlow<()> {
        self.percent
            .fetch_max((done * 100.0) as u32, Ordering::Relaxed);
        match self.is_cancelled.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// A job under way. Dropping it cancels it.
pub struct Background<T> {
    shared: Arc<Shared>,
    /// None once its result has been taken.
    thread: Option<JoinHandle<Option<T>>>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(job: impl FnOnce(&dyn Progress) -> Option<T> + Send + 'static) -> Self {
        let shared = Arc::<Shared>::default();
        let progress = Arc::clone(&shared);
        let thread = thread::spawn(move || {
            let spare_cores = thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(spare_cores.max(1));
            pool.build().ok()?.install(|| job(&*progress))
        });
        let thread = Some(thread);
        Self { shared, thread }
    }

    pub fn percent(&self) -> u32 {
        self.shared.percent.load(Ordering::Relaxed)
    }

    /// Takes the job out of `slot` if it has ended, and gives its result, which is None if it failed.
    pub fn take_ended(slot: &mut Option<Self>) -> Option<Option<T>> {
        let mut job =
            slot.take_if(|job| job.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        Some(job.thread.take()?.join().ok().flatten())
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }
}
