//! The arithmetic that the game has lately done on its variables.

use sm83::{Arithmetic, Shift};

use super::labels::{Label, Labels};

/// Several frames of even a busy game. Older nodes are forgotten.
const CAPACITY: u32 = 1 << 16;

/// A node of the [`Graph`]. Later nodes have greater numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// Whatever depends on no variable.
    pub const CONSTANT: Self = Self(0);
}

/// A byte or a flag, and where it came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traced {
    pub node: NodeId,
    pub value: u8,
}

impl From<u8> for Traced {
    fn from(value: u8) -> Self {
        let node = NodeId::CONSTANT;
        Self { node, value }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Step {
    #[default]
    Copy,
    Arithmetic(Arithmetic),
    Shift(Shift),
    InvertCarry,
}

impl Step {
    pub fn takes_carry(self) -> bool {
        use {Arithmetic::*, Shift::*};
        matches!(
            self,
            Self::Arithmetic(Adc | Sbc) | Self::Shift(Rl | Rr) | Self::InvertCarry
        )
    }

    /// The result and the carry, of two bytes and a carry.
    pub fn apply(self, [left, right, carry]: [u8; 3]) -> (u8, bool) {
        use {Arithmetic::*, Shift::*};
        let [left, right, carry] = [left, right, carry].map(u16::from);
        let wide = match self {
            Self::Copy => left,
            Self::InvertCarry => (carry ^ 1) << 8,
            Self::Arithmetic(Add | Adc) => left + right + carry,
            Self::Arithmetic(Sub | Sbc | Cp) => left.wrapping_sub(right + carry),
            Self::Arithmetic(And) => left & right,
            Self::Arithmetic(Or) => left | right,
            Self::Arithmetic(Xor) => left ^ right,
            Self::Shift(Sla | Rl) => left << 1 | carry,
            Self::Shift(Rlc) => left << 1 | left >> 7,
            Self::Shift(Srl | Rr) => left << 8 | carry << 7 | left >> 1,
            Self::Shift(Rrc) => left << 8 | left << 7 & 0x80 | left >> 1,
            Self::Shift(Sra) => left << 8 | left & 0x80 | left >> 1,
            Self::Shift(Swap) => left << 4 & 0xF0 | left >> 4,
        };
        (wide as u8, wide & 0x100 != 0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node {
    pub step: Step,
    /// Two bytes and a carry.
    pub inputs: [NodeId; 3],
    pub values: [u8; 3],
    /// The variables behind the inputs.
    pub label: Label,
    /// The variable whose value the result is. What came before it is then of no interest.
    pub variable: Option<u16>,
    /// The first address, other than scratch space, that the result was stored at.
    pub home: Option<u16>,
}

impl Node {
    pub fn result(&self) -> u8 {
        self.step.apply(self.values).0
    }
}

pub(crate) struct Graph {
    nodes: Box<[Node; CAPACITY as usize]>,
    next: u32,
    pub labels: Labels,
}

impl Default for Graph {
    fn default() -> Self {
        let nodes = vec![Node::default(); CAPACITY as usize];
        Self {
            nodes: nodes.try_into().expect("it has that length"),
            // So that the constant counts as forgotten from the start.
            next: CAPACITY + 1,
            labels: Labels::default(),
        }
    }
}

impl Graph {
    /// None for a constant, or a node that has been forgotten.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<&Node> {
        (self.next - id.0 <= CAPACITY).then(|| &self.nodes[(id.0 % CAPACITY) as usize])
    }

    /// The variable that a byte is the very value of.
    #[inline]
    pub fn variable(&self, id: NodeId) -> Option<u16> {
        self.get(id)?.variable
    }

    #[inline]
    pub fn label_of_byte(&self, id: NodeId) -> Label {
        let label = |node: &Node| node.variable.map_or(node.label, Label::of);
        self.get(id).map_or(Label::NONE, label)
    }

    #[inline]
    pub fn label_of_flag(&self, id: NodeId) -> Label {
        self.get(id).map_or(Label::NONE, |node| node.label)
    }

    /// The node for a step on two bytes and a carry.
    #[inline]
    pub fn compute(&mut self, step: Step, inputs: [Traced; 3]) -> NodeId {
        let [left, right, carry] = inputs.map(|input| input.node);
        let (left, right) = (self.label_of_byte(left), self.label_of_byte(right));
        let bytes = self.labels.union(left, right);
        let label = self.labels.union(bytes, self.label_of_flag(carry));
        if label == Label::NONE {
            return NodeId::CONSTANT;
        }
        self.push(Node {
            step,
            inputs: inputs.map(|input| input.node),
            values: inputs.map(|input| input.value),
            label,
            ..Node::default()
        })
    }

    /// A value of a variable.
    pub fn add_reading(&mut self, variable: u16, value: u8) -> NodeId {
        self.push(Node {
            values: [value, 0, 0],
            variable: Some(variable),
            ..Node::default()
        })
    }

    /// The same byte, labelled as having passed through an address.
    pub fn add_passage(&mut self, byte: Traced, address: u16) -> NodeId {
        let label = self.label_of_byte(byte.node);
        let label = self.labels.union(label, Label::of(address));
        self.push(Node {
            inputs: [byte.node, NodeId::CONSTANT, NodeId::CONSTANT],
            values: [byte.value, 0, 0],
            label,
            ..Node::default()
        })
    }

    /// Makes a result the new value of a variable, for every copy of it that the game holds.
    pub fn assign(&mut self, id: NodeId, variable: u16) {
        self.nodes[(id.0 % CAPACITY) as usize].variable = Some(variable);
    }

    #[inline]
    pub fn note_home(&mut self, id: NodeId, address: u16) {
        if self.get(id).is_some() {
            self.nodes[(id.0 % CAPACITY) as usize]
                .home
                .get_or_insert(address);
        }
    }

    #[inline]
    fn push(&mut self, node: Node) -> NodeId {
        self.nodes[(self.next % CAPACITY) as usize] = node;
        self.next += 1;
        NodeId(self.next - 1)
    }
}
