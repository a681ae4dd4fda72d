//! Which variables of a function are its arguments, and how they arrive. A `.cdb` does not say.

use sm83::Register::{self, A, B, C, D, E};

use super::model::{Block, Function, Role, Variable};

/// Marks the arguments that `sdcccall(1)` passes in registers, and puts all arguments first.
pub(super) fn find_arguments(function: &mut Function) {
    let own_file = function.lines.first().map(|line| line.file);
    let lines = function.lines.iter().filter(|it| Some(it.file) == own_file);
    let body = lines.map(|line| line.block.number).min().unwrap_or(1);
    let is_passed_in_registers = |variable: &Variable| {
        let Block { number, depth } = variable.block;
        variable.role == Role::Local && depth == Block::OUTERMOST && number < body
    };
    let variables = std::mem::take(&mut function.variables).into_iter();
    let (mut ordered, mut others): (Vec<_>, Vec<_>) = variables.partition(is_passed_in_registers);
    // The file lists them last first.
    ordered.reverse();
    let sizes: Vec<_> = ordered.iter().map(|it| it.of_type.size()).collect();
    let arrivals: &[&[Register]] = match sizes[..] {
        [1] => &[&[A]],
        [2] => &[&[E, D]],
        [4] => &[&[C, B, E, D]],
        [1, 1] => &[&[A], &[E]],
        [1, 2] => &[&[A], &[E, D]],
        [2, 1] => &[&[E, D], &[A]],
        [2, 2] => &[&[E, D], &[C, B]],
        _ => &[],
    };
    for (index, argument) in ordered.iter_mut().enumerate() {
        let registers = arrivals.get(index).copied().unwrap_or_default();
        argument.role = Role::RegisterArgument(registers.to_vec());
    }
    others.sort_by_key(|variable| !variable.is_argument());
    ordered.append(&mut others);
    function.variables = ordered;
}
