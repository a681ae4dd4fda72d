//! Traces parts of the play again, to take a [`Bench`] at chosen branches.

use bus::{AddressSet, CONTINUE, DOTS_PER_FRAME, Machine, Probe};

use super::bench::Bench;
use super::sandbox::Sandbox;
use crate::Play;
use crate::flow::{Flow, Formula, Holder, NodeId, next_instruction};
use crate::trace::{Checkpoint, Record};

/// How long the game is traced before a test, so that its copies of positions are known.
pub(super) const WARM_UP: u64 = 6 * DOTS_PER_FRAME;

/// A time at which a bench is wanted, and the variables that it will change.
pub(super) struct Request {
    pub at: u64,
    pub variables: Vec<u16>,
}

/// The last checkpoint that leaves time to warm up before `at`.
pub(super) fn checkpoint_before(record: &Record, at: u64) -> usize {
    let is_early = |checkpoint: &Checkpoint| checkpoint.machine.dots() + WARM_UP <= at;
    record
        .checkpoints
        .partition_point(is_early)
        .saturating_sub(1)
}

/// A bench for each request, in their order.
pub(super) fn benches(
    play: &Play,
    checkpoint: &Checkpoint,
    requests: &[Request],
) -> Vec<Option<Bench>> {
    let times = || requests.iter().map(|request| request.at);
    let (first, last) = (times().min().unwrap_or(0), times().max().unwrap_or(0));
    let mut machine = checkpoint.machine.clone();
    while machine.dots() + DOTS_PER_FRAME + WARM_UP <= first {
        play.run_frame(&mut machine, &mut ());
    }
    let mut replay = Replay {
        flow: Flow::new(&machine, &checkpoint.variables),
        everywhere: AddressSet::all(),
        requests,
        next_time: first,
        taken: Vec::new(),
    };
    let mut benches: Vec<_> = requests.iter().map(|_| None).collect();
    while machine.dots() <= last {
        play.run_frame(&mut machine, &mut replay);
        // By now a position that was tested before it was stored is known for one.
        for (request, sandbox, holders) in replay.taken.drain(..) {
            let copies = holders.into_iter().filter_map(|(holder, node)| {
                Some((
                    holder,
                    Formula::new(&replay.flow.graph, node, holder.output())?,
                ))
            });
            benches[request] = Some(Bench::new(sandbox, copies.collect()));
        }
    }
    benches
}

type Taken = (usize, Sandbox, Vec<(Holder, NodeId)>);

struct Replay<'a> {
    flow: Flow,
    everywhere: AddressSet,
    requests: &'a [Request],
    next_time: u64,
    taken: Vec<Taken>,
}

impl Replay<'_> {
    #[cold]
    fn take(&mut self, machine: &Machine) {
        let now = machine.dots();
        for (index, request) in self.requests.iter().enumerate() {
            if request.at == now {
                let holders = self.flow.holders_of(&request.variables);
                self.taken.push((index, Sandbox::new(machine), holders));
            }
        }
        let later = self
            .requests
            .iter()
            .map(|request| request.at)
            .filter(|&at| at > now);
        self.next_time = later.min().unwrap_or(u64::MAX);
    }
}

impl Probe for Replay<'_> {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.everywhere)
    }

    fn instruction(&mut self, machine: &Machine) -> bus::Flow {
        if machine.dots() >= self.next_time {
            self.take(machine);
        }
        self.flow.follow(next_instruction(machine), machine);
        CONTINUE
    }
}
