//! The probe that stops at a moment of the past.

use std::sync::LazyLock;

use bus::{Access, AddressSet, BREAK, CONTINUE, Flow, Machine, Marker, Probe};

pub(crate) static EVERY_ADDRESS: LazyLock<AddressSet> = LazyLock::new(AddressSet::all);

/// Wraps a probe, and also breaks at a moment, in any of the hooks that can have stopped there.
pub(super) struct Alarm<'a, P> {
    moment: u64,
    probe: &'a mut P,
    /// Whether the wrapped probe broke, which it may do at the same moment.
    pub probe_said: Flow,
}

impl<'a, P: Probe> Alarm<'a, P> {
    pub fn new(moment: u64, probe: &'a mut P) -> Self {
        Self {
            moment,
            probe,
            probe_said: CONTINUE,
        }
    }

    fn after(&mut self, probe_said: Flow, machine: &Machine) -> Flow {
        if probe_said.is_break() {
            self.probe_said = BREAK;
        }
        match machine.dots() >= self.moment {
            true => BREAK,
            false => probe_said,
        }
    }
}

impl<P: Probe> Probe for Alarm<'_, P> {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERY_ADDRESS)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let flow = match self.probe.watched() {
            Some(watched) if watched.contains(machine.registers().pc) => {
                self.probe.instruction(machine)
            }
            _ => CONTINUE,
        };
        self.after(flow, machine)
    }

    fn access(&mut self, access: Access) {
        self.probe.access(access);
    }

    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        let flow = self.probe.marker(marker, machine);
        self.after(flow, machine)
    }

    fn interrupt(&mut self, machine: &Machine) {
        self.probe.interrupt(machine);
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        self.probe.oam_dma_started(machine);
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.probe.picture_started(machine);
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        let flow = self.probe.picture_finished(machine);
        self.after(flow, machine)
    }
}
