//! Consoles from all through the play, to record clips from.

use std::collections::BTreeSet;

use bus::{Machine, Probe};

use super::Clip;
use crate::Cancelled;
use crate::job::Job;

const DMA: u16 = 0xFF46;
/// Shots live for longer than this many frames.
const LEAST_GAP: usize = 15;
/// Longer play is looked at more thinly.
const MAX_MOMENTS: usize = 200;
/// Enough for a whole tick of a game that lags.
const CLIP_FRAMES: usize = 4;

pub(crate) struct Moments {
    /// Those that show an object.
    pub machines: Vec<Machine>,
    /// The high bytes of the game's copies of OAM.
    pub oam_pages: BTreeSet<u8>,
}

impl Moments {
    pub fn of(job: &Job) -> Result<Self, Cancelled> {
        let mut moments = Self {
            machines: Vec::new(),
            oam_pages: BTreeSet::new(),
        };
        let frames = job.play.frames();
        let gap = frames.div_ceil(MAX_MOMENTS).max(LEAST_GAP);
        let mut machine = job.play.start().clone();
        for frame in 0..frames {
            job.play.run_frame(&mut machine, &mut moments);
            if frame % gap == 0 {
                job.report(frame, frames)?;
                if !machine.picture().objects().is_empty() {
                    moments.machines.push(machine.clone());
                }
            }
        }
        Ok(moments)
    }

    /// At most `count` of them, evenly spread.
    pub fn spread(&self, count: usize) -> impl Iterator<Item = &Machine> {
        let gap = self.machines.len().div_ceil(count).max(1);
        self.machines.iter().skip(gap / 2).step_by(gap)
    }

    /// Shows `look` a clip from each of at most `count`.
    pub fn each_clip(
        &self,
        job: &Job,
        count: usize,
        mut look: impl FnMut(&Clip),
    ) -> Result<(), Cancelled> {
        let total = self.spread(count).count();
        for (done, machine) in self.spread(count).enumerate() {
            job.report(done, total)?;
            look(&Clip::record(machine, CLIP_FRAMES));
        }
        Ok(())
    }
}

impl Probe for Moments {
    fn oam_dma_started(&mut self, machine: &Machine) {
        self.oam_pages.insert(machine.peek(DMA));
    }
}
