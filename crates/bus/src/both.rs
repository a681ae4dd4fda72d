//! Two probes as one.

use crate::{Access, AddressSet, CONTINUE, Flow, Machine, Marker, Probe};

/// Calls each hook of the first probe, then of the second. Either may break.
///
/// It watches the union of their addresses, and tells each only of its own instructions. Both get
/// the [accesses](Probe::access) of an instruction that either watches.
pub struct Both<'a, A, B> {
    first: &'a mut A,
    second: &'a mut B,
    /// While both have a set: the editions of the two, and their union.
    union: Option<([u64; 2], AddressSet)>,
}

impl<'a, A: Probe, B: Probe> Both<'a, A, B> {
    /// Joins two probes. To join more, nest it.
    pub fn new(first: &'a mut A, second: &'a mut B) -> Self {
        let mut both = Self {
            first,
            second,
            union: None,
        };
        both.unite();
        both
    }

    /// Follows the two sets, which any hook may change.
    #[inline]
    fn unite(&mut self) {
        if let (Some(first), Some(second)) = (self.first.watched(), self.second.watched()) {
            let editions = [first.edition(), second.edition()];
            if self.union.as_ref().is_none_or(|(of, _)| *of != editions) {
                self.union = Some((editions, first.union(second)));
            }
        }
    }

    #[inline]
    fn either_breaks(&mut self, [first, second]: [Flow; 2]) -> Flow {
        self.unite();
        first?;
        second
    }
}

impl<A: Probe, B: Probe> Probe for Both<'_, A, B> {
    #[inline]
    fn watched(&self) -> Option<&AddressSet> {
        match (self.first.watched(), self.second.watched()) {
            (Some(_), Some(_)) => self.union.as_ref().map(|(_, union)| union),
            (first, second) => first.or(second),
        }
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let first = instruction_if_watched(self.first, machine);
        let second = instruction_if_watched(self.second, machine);
        self.either_breaks([first, second])
    }

    fn access(&mut self, access: Access) {
        self.first.access(access);
        self.second.access(access);
        self.unite();
    }

    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        let first = self.first.marker(marker, machine);
        let second = self.second.marker(marker, machine);
        self.either_breaks([first, second])
    }

    fn interrupt(&mut self, machine: &Machine) {
        self.first.interrupt(machine);
        self.second.interrupt(machine);
        self.unite();
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.first.oam_dma_started(machine);
        self.second.oam_dma_started(machine);
        self.unite();
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.first.picture_started(machine);
        self.second.picture_started(machine);
        self.unite();
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        let first = self.first.picture_finished(machine);
        let second = self.second.picture_finished(machine);
        self.either_breaks([first, second])
    }
}

fn instruction_if_watched(probe: &mut impl Probe, machine: &Machine) -> Flow {
    match probe.watched() {
        Some(watched) if watched.contains(machine.registers().pc) => probe.instruction(machine),
        _ => CONTINUE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cartridge;

    /// Watches one address, and on getting there moves on by `stride`.
    struct Hopper {
        watched: AddressSet,
        stride: u16,
        seen: Vec<u16>,
    }

    impl Hopper {
        fn new(start: u16, stride: u16) -> Self {
            let mut watched = AddressSet::default();
            watched.insert(start);
            let seen = Vec::new();
            Self {
                watched,
                stride,
                seen,
            }
        }
    }

    impl Probe for Hopper {
        fn watched(&self) -> Option<&AddressSet> {
            Some(&self.watched)
        }

        fn instruction(&mut self, machine: &Machine) -> Flow {
            let pc = machine.registers().pc;
            self.watched.remove(pc);
            self.watched.insert(pc + self.stride);
            self.seen.push(pc);
            CONTINUE
        }
    }

    #[test]
    fn the_union_follows_both_sets_and_holds_nothing_else() {
        // A frame of NOPs ends short of $4600.
        let mut machine = Machine::new(Cartridge::new(vec![0; 0x8000]).unwrap());
        let (mut first, mut second) = (Hopper::new(0x1000, 0x1000), Hopper::new(0x1800, 0x1800));
        let mut both = Both::new(&mut first, &mut second);
        machine.run_frame(&mut both);

        let union = both.watched().unwrap();
        let members: Vec<_> = (0..=u16::MAX).filter(|&at| union.contains(at)).collect();
        assert_eq!(members, [0x4800, 0x5000]);
        assert_eq!(first.seen, [0x1000, 0x2000, 0x3000, 0x4000]);
        assert_eq!(second.seen, [0x1800, 0x3000]);
    }
}
