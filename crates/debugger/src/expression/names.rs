//! What a name means: a C variable, else something built in, else a symbol.

use bus::CpuMode;
use symbols::{Function, Place, Role, Type, Variable};

use crate::{Context, Value, io};

const ROM_END: u16 = 0x8000;

/// How to get what C names and lines need.
pub const NO_CDB: &str = "C variables and lines need the compiler's .cdb file beside the ROM: \
    build with `lcc -debug` or `sdcc --debug`";

/// The value of `name`, or why it has none.
pub(super) fn look_up(name: &str, context: &Context) -> Result<Value, String> {
    if let Some(variable) = variable(name, context) {
        return variable;
    }
    let value = built_in(name, context).or_else(|| symbol(name, context));
    value.ok_or_else(|| unknown(name, context))
}

/// Where `name` is, if it is a symbol that has no type.
pub(super) fn label(name: &str, context: &Context) -> Option<Place> {
    let is_typed = || variable(name, context).is_some() || built_in(name, context).is_some();
    context.code.symbols().place(name).filter(|_| !is_typed())
}

/// A label in RAM stands for its byte, and one in ROM for its address.
pub(super) fn symbol(name: &str, context: &Context) -> Option<Value> {
    let place = context.code.symbols().place(name)?;
    let is_function = context.code.functions().iter().any(|it| it.start == place);
    Some(match place.address {
        _ if is_function => Value::address(place, Type::Function),
        ..ROM_END => Value::address(place, Type::BYTE),
        _ => Value::at(place, Type::BYTE),
    })
}

fn variable(name: &str, context: &Context) -> Option<Result<Value, String>> {
    let program = context.program()?;
    let declares = |function: &Function| declared(function, name).is_some();
    let owners: Vec<_> = program
        .functions()
        .iter()
        .filter(|it| declares(it))
        .collect();
    let globals: Vec<_> = program
        .globals()
        .iter()
        .filter(|it| it.name == name)
        .collect();
    // Unwinding the stack is slow, and most names need none.
    if owners.is_empty() && globals.len() < 2 {
        return Context::fixed(globals.first()?).map(Ok);
    }
    let in_c = |from| (from..context.stack().len()).filter(|&it| context.function(it).is_some());
    let selected = context.selected.and_then(|frame| in_c(frame).next());
    if let Some(value) = selected.and_then(|frame| context.local(frame, name)) {
        return Some(Ok(value));
    }
    if !globals.is_empty() {
        let function = selected.and_then(|frame| context.function(frame));
        return Some(choose(&globals, function.map(|it| it.module.as_str())));
    }
    // A local called `frame` must not hide the frame's number from the rest of the program. But a
    // local `b` that is out of scope must not quietly become the register, which is also `B`.
    if name.len() > 2 && built_in(name, context).is_some() {
        return None;
    }
    // The nearest function that has one of this name decides, even if that is out of scope.
    let mut frames = in_c(selected.unwrap_or(0));
    let frame = frames.find(|&frame| context.function(frame).is_some_and(declares));
    match (frame.and_then(|frame| context.function(frame)), &owners[..]) {
        (Some(owner), _) | (None, &[owner]) => of_function(owner, name, frame, context).map(Ok),
        _ => Some(Ok(Value::unavailable(
            Type::Void,
            format!("`{name}` is not in scope"),
        ))),
    }
}

fn declared<'a>(function: &'a Function, name: &str) -> Option<&'a Variable> {
    let mut variables = function.variables.iter();
    variables.find(|it| it.name == name && it.role != Role::Temporary)
}

/// Of the globals of one name: this module's own, else the whole program's, else the only one.
fn choose(globals: &[&Variable], module: Option<&str>) -> Result<Value, String> {
    let with_role = |role: Role| globals.iter().find(|it| it.role == role);
    let chosen = module
        .and_then(|module| with_role(Role::FileStatic(module.to_owned())))
        .or_else(|| with_role(Role::Global).or_else(|| with_role(Role::External)))
        .or_else(|| globals.first().filter(|_| globals.len() == 1));
    chosen.and_then(|it| Context::fixed(it)).ok_or_else(|| {
        let names = globals.iter().filter_map(|it| match &it.role {
            Role::FileStatic(module) => Some(format!("`{module}::{}`", it.name)),
            _ => None,
        });
        let names = names.collect::<Vec<_>>().join(" or ");
        format!("several files have one of this name: write {names}")
    })
}

fn of_function(
    function: &Function,
    name: &str,
    frame: Option<usize>,
    context: &Context,
) -> Option<Value> {
    let variable = declared(function, name)?;
    let value = frame.and_then(|frame| context.local(frame, name));
    Some(
        value
            .or_else(|| Context::fixed(variable))
            .unwrap_or_else(|| {
                let reason = match frame {
                    Some(_) => format!("`{name}` is not in scope"),
                    None => format!("`{}`, which has `{name}`, is not running", function.name),
                };
                Value::unavailable(variable.of_type.clone(), reason)
            }),
    )
}

/// `scope::name`, where the scope is a function or a module.
pub(super) fn scoped(scope: &str, name: &str, context: &Context) -> Result<Value, String> {
    let program = context.program().ok_or(NO_CDB)?;
    let mut functions = program.functions().iter().filter(|it| it.name == scope);
    let local = functions.find_map(|function| {
        let is_its = |&frame: &usize| {
            context
                .function(frame)
                .is_some_and(|it| it.start == function.start)
        };
        of_function(
            function,
            name,
            (0..context.stack().len()).find(is_its),
            context,
        )
    });
    let value = local.or_else(|| {
        let role = Role::FileStatic(scope.to_owned());
        let mut globals = program.globals().iter();
        Context::fixed(globals.find(|it| it.name == name && it.role == role)?)
    });
    value.ok_or_else(|| format!("no function or file `{scope}` has a variable `{name}`"))
}

/// The registers of the CPU and of the hardware, and facts about the run.
pub(super) fn built_in(name: &str, context: &Context) -> Option<Value> {
    let (machine, registers) = (context.machine, context.machine.registers());
    let integer: i64 = match name.to_ascii_lowercase().as_str() {
        "a" => registers.a.into(),
        "f" => registers.f.into(),
        "b" => registers.b.into(),
        "c" => registers.c.into(),
        "d" => registers.d.into(),
        "e" => registers.e.into(),
        "h" => registers.h.into(),
        "l" => registers.l.into(),
        "af" => registers.af().into(),
        "bc" => registers.bc().into(),
        "de" => registers.de().into(),
        "hl" => registers.hl().into(),
        "sp" => registers.sp.into(),
        "pc" => registers.pc.into(),
        "zf" => registers.meet(sm83::Condition::Zero).into(),
        "cf" => registers.meet(sm83::Condition::Carry).into(),
        "ime" => machine.interrupts_enabled().into(),
        "rombank" => crate::listing::mapped_bank(machine).into(),
        "frame" => context.frame_number.cast_signed(),
        "crashed" => (machine.cpu_mode() == CpuMode::Locked).into(),
        "true" => 1,
        "false" | "null" => 0,
        _ => {
            return Some(Value::at(
                io::register_named(name)?.address.into(),
                Type::BYTE,
            ));
        }
    };
    Some(Value::integer(integer))
}

fn unknown(name: &str, context: &Context) -> String {
    let symbols = context.code.symbols();
    let locals = context.code.functions().iter().flat_map(|it| &it.variables);
    let known = symbols
        .places()
        .map(|(name, _)| name.strip_prefix('_').unwrap_or(name));
    let known = known
        .chain(locals.map(|it| it.name.as_str()))
        .chain(["frame", "crashed"]);
    let advice = symbols.ambiguity(name).or_else(|| suggest(name, known));
    let advice = advice.or_else(|| context.program().is_none().then(|| NO_CDB.to_owned()));
    let advice = advice.map(|it| format!(" ({it})")).unwrap_or_default();
    format!("nothing is called `{name}`{advice}")
}

/// "did you mean", if a known name is close.
pub(crate) fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let known = known.filter(|other| other.len().abs_diff(name.len()) <= 2);
    let (distance, best) = known.map(|it| (strsim::osa_distance(name, it), it)).min()?;
    (distance <= name.len() / 3 && distance <= 2).then(|| format!("did you mean `{best}`?"))
}
