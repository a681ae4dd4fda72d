//! Two probes as one.

use std::sync::LazyLock;

use bus::{Access, AddressSet, CONTINUE, Flow, Machine, Marker, Probe};

static EVERY_ADDRESS: LazyLock<AddressSet> = LazyLock::new(AddressSet::all);

/// Calls each hook of the first probe, then of the second. Either may break.
pub(crate) struct Both<'a, A, B>(pub &'a mut A, pub &'a mut B);

impl<A: Probe, B: Probe> Probe for Both<'_, A, B> {
    fn watched(&self) -> Option<&AddressSet> {
        match (self.0.watched(), self.1.watched()) {
            // Either set may change in any hook, so a union could not be kept.
            (Some(_), Some(_)) => Some(&EVERY_ADDRESS),
            (first, second) => first.or(second),
        }
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let first = instruction_if_watched(self.0, machine);
        instruction_if_watched(self.1, machine)?;
        first
    }

    fn access(&mut self, access: Access) {
        self.0.access(access);
        self.1.access(access);
    }

    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        let first = self.0.marker(marker, machine);
        self.1.marker(marker, machine)?;
        first
    }

    fn interrupt(&mut self, machine: &Machine) {
        self.0.interrupt(machine);
        self.1.interrupt(machine);
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.0.oam_dma_started(machine);
        self.1.oam_dma_started(machine);
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.0.picture_started(machine);
        self.1.picture_started(machine);
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        let first = self.0.picture_finished(machine);
        self.1.picture_finished(machine)?;
        first
    }
}

fn instruction_if_watched(probe: &mut impl Probe, machine: &Machine) -> Flow {
    match probe.watched() {
        Some(watched) if watched.contains(machine.registers().pc) => probe.instruction(machine),
        _ => CONTINUE,
    }
}
