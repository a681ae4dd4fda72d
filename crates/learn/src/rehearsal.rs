//! Runs a profile over the traced play with the real tracker, to see what it makes of it.

use std::sync::atomic::{AtomicUsize, Ordering};

use hitbox::{Profile, Scene, Tracker};
use rayon::prelude::*;

use crate::Cancelled;
use crate::cast::Cast;
use crate::experiment::Measurement;
use crate::job::Job;
use crate::region::Region;
use crate::trace::{CHECKPOINT_FRAMES, Checkpoint, Record};

/// How many checkpoints' worth of frames one thread runs at a time.
const CHECKPOINTS_A_PART: usize = 16;
/// A new tracker needs this many frames before it has samples of every moment.
const SETTLING_FRAMES: u64 = 3;

/// Calls `look` with the number of each of the record's pictures, and joins what it returns.
pub(crate) fn rehearse<T: Send>(
    job: &Job,
    record: &Record,
    profile: &Profile,
    look: impl Fn(usize, &Tracker) -> Vec<T> + Sync,
) -> Result<Vec<T>, Cancelled> {
    let frame_of = |checkpoint: &Checkpoint| job.play.frame_of(&checkpoint.machine);
    let stretches = record
        .checkpoints
        .chunk_by(|one, next| frame_of(one) + CHECKPOINT_FRAMES == frame_of(next));
    let parts: Vec<_> = stretches
        .flat_map(|stretch| stretch.chunks(CHECKPOINTS_A_PART))
        .collect();
    let done = AtomicUsize::new(0);
    let run_part = |part: &&[Checkpoint]| {
        job.report(done.fetch_add(1, Ordering::Relaxed), parts.len())?;
        let mut machine = part[0].machine.clone();
        let mut tracker = Tracker::new(vec![profile.clone()], job.symbols, &machine);
        let mut seen = Vec::new();
        for frame in 0..(part.len() * CHECKPOINT_FRAMES) as u64 + SETTLING_FRAMES {
            job.play.run_frame(&mut machine, &mut tracker);
            if let Some(picture) = record
                .picture_on_show(machine.dots())
                .filter(|_| frame >= SETTLING_FRAMES)
            {
                seen.extend(look(picture, &tracker));
            }
        }
        Ok(seen)
    };
    let seen: Result<Vec<Vec<T>>, _> = parts.par_iter().map(run_part).collect();
    Ok(seen?.into_iter().flatten().collect())
}

/// A bit for each slot of an entity's art.
pub(crate) fn slots_of(scene: &Scene, entity: usize) -> u64 {
    scene
        .art_of(entity)
        .fold(0, |slots, drawn| slots | 1 << drawn.slot)
}

/// What a profile says of a pair, beside what the game did when that pair was measured.
pub(crate) struct Comparison {
    /// Indices into the scene's entities.
    pub entities: [usize; 2],
    /// The offsets of the second's position from the first's that are hits.
    pub profile: Region,
    pub game: Region,
}

/// None if the scene, which must be of the measurement's picture, lacks either of the two.
pub(crate) fn compare(cast: &Cast, trial: &Measurement, tracker: &Tracker) -> Option<Comparison> {
    let [a, b] = cast.pair(&cast.encounters[trial.encounter]);
    let moves = trial.region.moved(a.origin - b.origin);
    compare_moves([a.slots, b.slots], &moves, tracker)
}

/// The same for the two things in some slots, given the moves of the second that the game counts
/// as hits.
pub(crate) fn compare_moves(
    slots: [u64; 2],
    moves: &Region,
    tracker: &Tracker,
) -> Option<Comparison> {
    let scene = tracker.scene();
    let [a, b] = slots.map(|slots| {
        let shared = |&entity: &usize| (slots_of(scene, entity) & slots).count_ones();
        (0..scene.entities.len())
            .filter(|entity| shared(entity) > 0)
            .max_by_key(shared)
    });
    let entities = [a?, b?];
    let apart = scene.entities[entities[1]].position - scene.entities[entities[0]].position;
    let claimed = tracker
        .reach_between(entities[0], entities[1])
        .map(|reach| {
            let moves = Region::from_rects(reach.moves);
            if reach.entities == entities {
                moves
            } else {
                moves.reversed()
            }
        });
    Some(Comparison {
        entities,
        profile: claimed.unwrap_or_default().moved(apart),
        game: moves.moved(apart),
    })
}
