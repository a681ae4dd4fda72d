//! Values and the call stack, as the report has them.

use debugger::{Context, Number, StackFrame, Value};
use serde::Serialize;
use serde_json::Value as Json;

/// More than all of memory, so only a damaged `.cdb` can describe more.
const MAX_PARTS: usize = 1 << 17;
const MAX_DEPTH: usize = 32;

/// A number, an array, an object for a struct, or null for what is unavailable.
pub fn to_json(value: &Value, context: &Context) -> Json {
    convert(value, context, 0, &mut { MAX_PARTS })
}

fn convert(value: &Value, context: &Context, depth: usize, parts_left: &mut usize) -> Json {
    match value.number(context.machine()) {
        Some(Number::Integer(integer)) => return integer.into(),
        Some(Number::Float(float)) => return float.into(),
        None if depth == MAX_DEPTH => return Json::Null,
        None => {}
    }
    let (mut elements, mut members) = (Vec::new(), serde_json::Map::new());
    for (name, child) in value.children(context.program(), context.machine()) {
        let Some(left) = parts_left.checked_sub(1) else {
            break;
        };
        *parts_left = left;
        let child = convert(&child, context, depth + 1, parts_left);
        match name.strip_prefix('.') {
            Some(member) => _ = members.insert(member.to_owned(), child),
            None => elements.push(child),
        }
    }
    match (elements.is_empty(), members.is_empty()) {
        (false, _) => elements.into(),
        (_, false) => members.into(),
        _ => Json::Null,
    }
}

/// One call of `stack`.
#[derive(Serialize)]
pub struct Call {
    function: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    /// Stands in for the file and the line.
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<String>,
}

/// In a C program, the library's routines between its functions are left out.
pub fn stack(context: &Context) -> Vec<Call> {
    let has_c = context.first_frame_in_c().is_some();
    let is_shown =
        |&(index, frame): &(usize, &StackFrame)| index == 0 || !has_c || frame.line.is_some();
    let call = |(_, frame): (usize, &StackFrame)| Call {
        function: frame.name.clone(),
        file: frame
            .line
            .and_then(|line| Some(context.file_of(&line)?.name().to_owned())),
        line: frame.line.map(|line| line.number),
        address: frame.line.is_none().then(|| frame.place.to_string()),
    };
    context
        .stack()
        .iter()
        .enumerate()
        .filter(is_shown)
        .map(call)
        .collect()
}
