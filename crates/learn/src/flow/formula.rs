//! A piece of the graph that can be worked out again with other values of its variables.

use sm83::Arithmetic;

use super::graph::{Graph, NodeId, Step};

/// Enough for a multiplication. Anything longer is taken as a constant from there back.
const MAX_STEPS: usize = 96;

/// Which of a node's outcomes is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Byte,
    Zero,
    Carry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Constant(u8),
    Variable { address: u16, value: u8 },
    Earlier { line: usize, output: Output },
}

type Line = (NodeId, Step, [Input; 3]);
/// The byte and the carry of each line.
type Results = [(u8, bool); MAX_STEPS];

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    lines: Vec<Line>,
    result: Input,
}

impl Formula {
    /// None for a constant.
    pub fn new(graph: &Graph, id: NodeId, output: Output) -> Option<Self> {
        let mut formula = Self {
            lines: Vec::new(),
            result: Input::Constant(0),
        };
        let mut steps_left = MAX_STEPS;
        formula.result = formula.add(graph, id, output, &mut steps_left)?;
        Some(formula)
    }

    fn add(
        &mut self,
        graph: &Graph,
        id: NodeId,
        output: Output,
        left: &mut usize,
    ) -> Option<Input> {
        let node = graph.get(id)?;
        if let (Some(address), Output::Byte) = (node.variable, output) {
            let value = node.result();
            return Some(Input::Variable { address, value });
        }
        if let Some(line) = self.lines.iter().position(|line| line.0 == id) {
            return Some(Input::Earlier { line, output });
        }
        *left = left.checked_sub(1)?;
        let inputs = std::array::from_fn(|index| {
            let output = [Output::Byte, Output::Byte, Output::Carry][index];
            self.add(graph, node.inputs[index], output, left)
                .unwrap_or(Input::Constant(node.values[index]))
        });
        self.lines.push((id, node.step, inputs));
        let line = self.lines.len() - 1;
        Some(Input::Earlier { line, output })
    }

    /// The variables that it reads and the values that they had, perhaps more than once each.
    pub fn readings(&self) -> impl Iterator<Item = (u16, u8)> {
        let inputs = self.lines.iter().flat_map(|line| &line.2);
        inputs
            .chain([&self.result])
            .filter_map(|input| match *input {
                Input::Variable { address, value } => Some((address, value)),
                _ => None,
            })
    }

    pub fn steps(&self) -> impl Iterator<Item = NodeId> {
        self.lines.iter().map(|line| line.0)
    }

    /// The addresses of the bytes that it takes from something that varies too. `home` tells where
    /// a computed one is kept.
    pub fn subtracted(&self, home: impl Fn(NodeId) -> Option<u16>) -> impl Iterator<Item = u16> {
        self.lines.iter().filter_map(move |(_, step, inputs)| {
            let subtracts = matches!(step, Step::Arithmetic(Arithmetic::Sub | Arithmetic::Sbc));
            match *inputs {
                _ if !subtracts => None,
                [Input::Constant(_), ..] | [_, Input::Constant(_), _] => None,
                [_, Input::Earlier { line, .. }, _] => home(self.lines[line].0),
                [_, Input::Variable { address, .. }, _] => Some(address),
            }
        })
    }

    /// The result, had the variables that `changed` answers for been so.
    pub fn evaluate(&self, changed: impl Fn(u16) -> Option<u8>) -> u8 {
        self.result.read(&self.results(&changed), &changed)
    }

    /// Whether each of its sums and differences would then have wrapped.
    pub fn wraps(&self, changed: impl Fn(u16) -> Option<u8>) -> impl Iterator<Item = bool> {
        let is_sum = |(_, step, [left, right, _]): &Line| {
            matches!(step, Step::Arithmetic(Arithmetic::Add | Arithmetic::Sub)) && left != right
        };
        let lines = self.lines.iter().zip(self.results(&changed));
        lines.filter_map(move |(line, (_, carry))| is_sum(line).then_some(carry))
    }

    fn results(&self, changed: &impl Fn(u16) -> Option<u8>) -> Results {
        let mut results = [(0, false); MAX_STEPS];
        for (line, (_, step, inputs)) in self.lines.iter().enumerate() {
            results[line] = step.apply(inputs.map(|input| input.read(&results, changed)));
        }
        results
    }
}

impl Input {
    fn read(self, results: &Results, changed: &impl Fn(u16) -> Option<u8>) -> u8 {
        match self {
            Self::Constant(value) => value,
            Self::Variable { address, value } => changed(address).unwrap_or(value),
            Self::Earlier { line, output } => match output {
                Output::Byte => results[line].0,
                Output::Zero => u8::from(results[line].0 == 0),
                Output::Carry => u8::from(results[line].1),
            },
        }
    }
}
