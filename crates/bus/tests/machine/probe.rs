use bus::{Access, AddressSet, BREAK, CONTINUE, DOTS_PER_FRAME, Flow, Machine, Probe, Stop};

use crate::program::*;

#[derive(Default)]
struct Log {
    watched: AddressSet,
    instructions: Vec<u16>,
    accesses: Vec<Access>,
    starts: Vec<u8>,
    finishes: Vec<u8>,
}

impl Probe for Log {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.watched)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        self.instructions.push(machine.registers().pc);
        BREAK
    }

    fn access(&mut self, access: Access) {
        self.accesses.push(access);
    }

    fn picture_started(&mut self, machine: &Machine) {
        self.starts.push(machine.peek(0xFF44));
    }

    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        self.finishes.push(machine.peek(0xFF44));
        CONTINUE
    }
}

#[test]
fn a_watched_instruction_is_reported_once_with_its_accesses() {
    let mut machine = Program::new().store(0xC123, 7).machine();
    let mut log = Log::default();
    log.watched.insert(START + 2);
    assert_eq!(machine.run_frame(&mut log), Stop::Probe);
    assert_eq!((machine.registers().pc, log.accesses.len()), (START + 2, 0));
    assert_eq!(machine.run_frame(&mut log), Stop::FrameEnd);
    assert_eq!(log.instructions, [START + 2]);
    assert_eq!(
        log.accesses,
        [Access {
            address: 0xC123,
            value: 7,
            is_write: true
        }]
    );
}

#[test]
fn there_is_a_picture_each_frame_with_the_lcd_on_or_off() {
    for (control, starts, finishes) in [(0x91, vec![0; 4], vec![144; 4]), (0, vec![], vec![0; 4])] {
        let (mut machine, mut log) = (Program::new().set(LCDC, control).machine(), Log::default());
        for _ in 0..4 {
            machine.run_frame(&mut log);
        }
        assert_eq!((log.starts, log.finishes), (starts, finishes));
        assert_eq!(machine.dots() / DOTS_PER_FRAME, 4);
        assert_eq!(machine.picture().lcd_on(), control != 0);
    }
}
