//! The shortcut for two loops that pass the time, though no turn repeats the last: one that counts
//! a register down, and one that waits for a line. Both are known by their instructions.

use sm83::{
    Arithmetic, Condition, Control, Instruction, Operand, Operation, Pair, Register, Registers,
};

use super::chain::Chain;
use crate::M_CYCLE;
use crate::map::Bus;

const LY: u16 = 0xFF44;
const A: Operand = Operand::Register(Register::A);
/// Counting a pair down through OAM's addresses corrupts OAM.
const OAM: u16 = 0xFE00;
/// With those that do nothing. GBDK's `delay` has seven.
const MOST_INSTRUCTIONS: usize = 16;

/// Finds waits, and remembers a few loops that are none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WaitSearch {
    other_loops: [u16; 16],
}

impl WaitSearch {
    /// If the CPU is at the head of a wait, skips turns of it, and gives their dots.
    #[inline(always)]
    pub(super) fn skip(&mut self, chain: &mut Chain, bus: &mut Bus) -> u64 {
        let head = chain.pc();
        let other_loop = &mut self.other_loops[usize::from(head) % 16];
        if *other_loop == head {
            return 0;
        }
        skip_wait(chain, bus).unwrap_or_else(|| {
            *other_loop = head;
            0
        })
    }
}

/// Time is left for one more turn, which puts A and the flags right.
#[inline(never)]
fn skip_wait(chain: &mut Chain, bus: &mut Bus) -> Option<u64> {
    let mut registers = chain.cpu().registers;
    let body = Body::at(registers.pc, chain, bus)?;
    let turns_until = |time: u64| (time.saturating_sub(bus.now) / body.dots).saturating_sub(1);
    let limit = bus.schedule.limit;
    let turns = match body.wait(&registers)? {
        Wait::Countdown(counter) => {
            let count = registers.get(counter);
            let turns = turns_until(limit).min(count.wrapping_sub(1).into());
            registers.set(counter, count.wrapping_sub(turns as u8));
            turns
        }
        Wait::PairCountdown(counter) => {
            let count = registers.pair(counter);
            let most = if (1..OAM).contains(&count) {
                count - 1
            } else {
                0
            };
            let turns = turns_until(limit).min(most.into());
            registers.set_pair(counter, count - turns as u16);
            turns
        }
        Wait::Line(line) => turns_until(bus.ppu.time_while_ly(limit, |ly| match body.goes_on {
            Condition::NotZero => ly != line,
            Condition::Zero => ly == line,
            Condition::Carry => ly < line,
            Condition::NoCarry | Condition::Always => ly >= line,
        })),
    };
    chain.set_registers(registers);
    bus.now += turns * body.dots;
    Some(turns * body.dots)
}

enum Wait {
    Countdown(Register),
    PairCountdown(Pair),
    /// LY is compared with this.
    Line(u8),
}

/// A short loop with one way out, at its end.
struct Body {
    /// What it does, less the jumps and `NOP`s.
    work: [Option<Instruction>; 3],
    goes_on: Condition,
    /// Of one turn.
    dots: u64,
}

impl Body {
    /// None of its instructions is watched, or in a closed page.
    fn at(head: u16, chain: &Chain, bus: &Bus) -> Option<Self> {
        let (mut work, mut count, mut cycles, mut pc) = ([None; _], 0, 0, head);
        for _ in 0..MOST_INSTRUCTIONS {
            let byte = |offset| bus.memory.try_read(pc.wrapping_add(offset));
            let instruction = Instruction::decode(pc, [byte(0)?, byte(1)?, byte(2)?]);
            if chain.is_watched(pc) {
                return None;
            }
            cycles += u64::from(instruction.size());
            pc = pc.wrapping_add(instruction.size());
            match (instruction.control(), instruction.operation()) {
                (Control::Jump(Condition::Always, target), _) => {
                    (pc, cycles) = (target, cycles + 1)
                }
                (Control::Jump(goes_on, target), _) => {
                    let dots = (cycles + 1) * M_CYCLE;
                    return (target == head).then_some(Self {
                        work,
                        goes_on,
                        dots,
                    });
                }
                (_, Operation::Nop) => {}
                (_, operation) => {
                    *work.get_mut(count)? = Some(instruction);
                    count += 1;
                    cycles += u64::from(matches!(
                        operation,
                        Operation::DecPair(_) | Operation::Ld(_, Operand::Memory(_))
                    ));
                }
            }
        }
        None
    }

    fn wait(&self, registers: &Registers) -> Option<Wait> {
        use Operation::{Alu, Dec, DecPair, Ld};
        use sm83::Pointer::{HighC, HighImmediate, Hl, Immediate};
        let counts = self.goes_on == Condition::NotZero;
        match self.work.map(|work| work.map(|it| it.operation())) {
            [Some(Dec(Operand::Register(counter))), None, None] if counts => {
                Some(Wait::Countdown(counter))
            }
            [
                Some(DecPair(counter)),
                Some(Ld(A, Operand::Register(one))),
                Some(Alu(Arithmetic::Or, Operand::Register(other))),
            ] if counts && are_halves(counter, [one, other]) => Some(Wait::PairCountdown(counter)),
            [
                Some(Ld(A, Operand::Memory(source @ (Hl | HighC | HighImmediate | Immediate)))),
                Some(Alu(Arithmetic::Cp | Arithmetic::Sub, line)),
                None,
            ] if self.work[0]?.address(source, registers) == LY => match line {
                Operand::Immediate => Some(Wait::Line(self.work[1]?.number() as u8)),
                A | Operand::Memory(_) => None,
                Operand::Register(register) => Some(Wait::Line(registers.get(register))),
            },
            _ => None,
        }
    }
}

fn are_halves(pair: Pair, halves: [Register; 2]) -> bool {
    use Register::{B, C, D, E, H, L};
    matches!(
        (pair, halves),
        (Pair::Bc, [B, C] | [C, B]) | (Pair::De, [D, E] | [E, D]) | (Pair::Hl, [H, L] | [L, H])
    )
}
