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

#[test]
fn a_poke_at_a_break_does_not_report_the_instruction_again() {
    let (mut machine, mut log) = (Program::new().nops(1).machine(), Log::default());
    log.watched.insert(START);
    assert_eq!(machine.run_frame(&mut log), Stop::Probe);
    machine.poke(0xFF47, 0xE4);
    assert_eq!(machine.run_frame(&mut log), Stop::FrameEnd);
    assert_eq!(log.instructions, [START]);
}

#[test]
fn a_change_of_mode_loses_no_notice() {
    let (mut machine, mut log) = (Program::new().machine(), Log::default());
    machine.poke(0xFF40, 0);
    machine.poke(0xFF40, 0x91);
    machine.set_reference(true);
    machine.run_frame(&mut log);
    assert_eq!(log.starts.len(), 2, "one at once, and one a frame later");
}

#[test]
fn a_peek_sees_a_poke_in_cartridge_ram_that_the_game_has_shut() {
    const TYPE_AND_SIZES: u16 = 0x0147;
    const MBC1_WITH_RAM: [u8; 3] = [0x02, 0, 2];
    let program = Program::new().data(TYPE_AND_SIZES, &MBC1_WITH_RAM);
    let mut machine = program.load(0xA123).machine();
    machine.poke(0xA123, 7);
    assert_eq!(machine.peek(0xA123), 7);
    assert_eq!(finish(machine).registers().a, 0xFF);
}
