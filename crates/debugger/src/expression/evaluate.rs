//! From a tree to its value.
//!
//! Every branch is worked out, even one that C would skip: nothing has a side effect, and a mistake
//! then shows at the first evaluation. What can go wrong later, such as a division by zero, gives an
//! unavailable value and no error.

use symbols::{Place, Type};

use super::syntax::{Kind, Node, Result};
use super::{names, operators, picture};
use crate::value::{Datum, Number};
use crate::{Context, Value};

/// A number, or the unavailable value that stands in its place.
type Known = std::result::Result<Number, Value>;

pub(super) struct Evaluator<'a> {
    pub context: &'a Context<'a>,
    /// In `[...]` a symbol with no type is its address, as in assembly.
    pub labels_are_addresses: bool,
}

impl Evaluator<'_> {
    pub fn value(&self, node: &Node) -> Result<Value> {
        let context = self.context;
        match &node.kind {
            Kind::Number(number) => Ok(Value::of(*number)),
            Kind::Text(_) => node.error("text can only name an entity or a zone"),
            Kind::Name(name) => self.name(node, name),
            Kind::BuiltIn(name) => names::built_in(name, context).map_or_else(
                || node.error(format!("nothing built in is called `{name}`")),
                Ok,
            ),
            Kind::Scoped(scope, name) => {
                names::scoped(scope, name, context).or_else(|why| node.error(why))
            }
            Kind::Byte(address) => {
                let inside = Self {
                    labels_are_addresses: true,
                    context,
                };
                Ok(inside
                    .scalar(address)?
                    .target(0, Type::BYTE, context.machine))
            }
            Kind::Member(whole, name) => self.member(node, whole, name),
            Kind::Index(whole, index) => self.element(node, whole, index),
            Kind::Call(function, arguments) if function == "bank" => self.bank(node, arguments),
            Kind::Call(function, arguments) => self.call(node, function, arguments),
            Kind::Cast(of_type, operand) => self.cast(of_type, operand),
            Kind::Unary(sign, operand) => self.unary(node, sign, operand),
            Kind::Binary(sign, left, right) => self.binary(node, sign, left, right),
            Kind::Choice(nodes) => {
                let [condition, if_true, if_false] = &**nodes;
                let condition = self.number(condition)?;
                let (if_true, if_false) = (self.value(if_true)?, self.value(if_false)?);
                let choose = |it: Number| {
                    if it.as_float() != 0.0 {
                        if_true
                    } else {
                        if_false
                    }
                };
                Ok(condition.map_or_else(|unavailable| unavailable, choose))
            }
        }
    }

    fn name(&self, node: &Node, name: &str) -> Result<Value> {
        if self.labels_are_addresses
            && let Some(place) = names::label(name, self.context)
        {
            return Ok(Value::address(place, Type::BYTE));
        }
        names::look_up(name, self.context).or_else(|why| match self.entity(node) {
            Some(_) => node.error(format!(
                "`{name}` is an entity: write `{name}.x`, `.y`, `.dx` or `.dy`"
            )),
            None => node.error(why),
        })
    }

    /// A value that is a number or a pointer. An array becomes a pointer to its start.
    pub fn scalar(&self, node: &Node) -> Result<Value> {
        let value = self.value(node)?;
        match &value.of_type {
            Type::Record { .. } => node.error("a struct is no number; name one of its members"),
            Type::Array(element, _) => Ok(address_of(&value.part(0, Type::clone(element)))),
            _ => Ok(value),
        }
    }

    fn number(&self, node: &Node) -> Result<Known> {
        Ok(self.known(&self.scalar(node)?))
    }

    fn known(&self, value: &Value) -> Known {
        let number = value.number(self.context.machine);
        number.ok_or_else(|| {
            Value::unavailable(
                Value::WIDE,
                value.why_unavailable().unwrap_or("its type is not known"),
            )
        })
    }

    /// A member of a struct, else a field of an entity, else part of a label such as `Main.loop`.
    fn member(&self, node: &Node, whole: &Node, name: &str) -> Result<Value> {
        let outer = self.value(whole);
        let is_struct = outer
            .as_ref()
            .is_ok_and(|it| matches!(it.of_type, Type::Record { .. }));
        let is_out_of_reach = outer
            .as_ref()
            .is_ok_and(|it| it.why_unavailable().is_some());
        let in_c = outer.and_then(|value| self.member_in_c(node, value, name));
        if in_c.is_ok() && !is_out_of_reach {
            return in_c;
        }
        let entity = self.entity(whole).zip(self.context.tracker);
        match entity.map(|(label, tracker)| picture::field(&label, name, tracker)) {
            Some(Some(value)) => Ok(value),
            Some(None) if in_c.is_err() && !is_struct => {
                node.error(format!("an entity has x, y, dx and dy, but no `{name}`"))
            }
            _ => dotted(node)
                .and_then(|name| names::symbol(&name, self.context))
                .map_or(in_c, Ok),
        }
    }

    fn member_in_c(&self, node: &Node, mut whole: Value, name: &str) -> Result<Value> {
        if let Type::Pointer(target) = &whole.of_type {
            whole = whole.target(0, Type::clone(target), self.context.machine);
        }
        let record = match whole.of_type {
            Type::Record { index, .. } => self.context.program().and_then(|it| it.record(index)),
            Type::Void if whole.why_unavailable().is_some() => return Ok(whole),
            _ => None,
        };
        let Some(record) = record else {
            let advice = self
                .context
                .program()
                .map_or(format!(" ({})", names::NO_CDB), |_| String::new());
            return node.error(format!(
                "a {} has no member `{name}`{advice}",
                whole.of_type
            ));
        };
        match record.members.iter().find(|member| member.name == name) {
            Some(member) => Ok(whole.part(member.offset, member.of_type.clone())),
            None => {
                let names: Vec<_> = record.members.iter().map(|it| it.name.as_str()).collect();
                node.error(format!(
                    "there is no member `{name}` (there are {})",
                    names.join(", ")
                ))
            }
        }
    }

    fn element(&self, node: &Node, whole: &Node, index: &Node) -> Result<Value> {
        let label = dotted(whole).and_then(|name| names::label(&name, self.context));
        let whole = label.map_or_else(
            || self.value(whole),
            |it| Ok(Value::address(it, Type::BYTE)),
        )?;
        let index = self.number(index)?.map(Number::as_integer);
        let element = self.target_type(node, &whole)?;
        Ok(match (index, &whole.of_type) {
            (Err(unavailable), _) => unavailable.part(0, element),
            (Ok(index), &Type::Array(_, count @ 1..)) if !(0..count.into()).contains(&index) => {
                Value::unavailable(element, format!("{index} is outside an array of {count}"))
            }
            (Ok(index), _) => whole.target(index, element, self.context.machine),
        })
    }

    fn target_type(&self, node: &Node, pointer: &Value) -> Result<Type> {
        match &pointer.of_type {
            Type::Void if pointer.why_unavailable().is_some() => Ok(Type::Void),
            Type::Pointer(target) | Type::Array(target, _) if target.size() > 0 => {
                Ok(Type::clone(target))
            }
            Type::Pointer(_) | Type::Array(..) => node.error(
                "the build does not say what type lies there; cast it, as in `((int *)table)[1]`",
            ),
            other => node.error(format!("a {other} is no array or pointer")),
        }
    }

    fn call(&self, node: &Node, function: &str, arguments: &[Node]) -> Result<Value> {
        let Some(tracker) = self.context.tracker else {
            return node.error("hitboxes are not being tracked");
        };
        let names = arguments.iter().map(|argument| match self.label(argument) {
            Some(name) => Ok((argument, name)),
            None => {
                argument.error("expected a name, such as `ball`, `enemy[2]` or `\"left goal\"`")
            }
        });
        let call = |names: &[_]| picture::call(node, function, names, tracker);
        match names.collect::<Result<Vec<_>>>() {
            Ok(names) => call(&names),
            // A function that does not exist is the first thing to say.
            Err(error) => call(&[]).and(Err(error)),
        }
    }

    /// `bank(2, $4000)`: an address in a bank, whether or not that is mapped.
    fn bank(&self, node: &Node, arguments: &[Node]) -> Result<Value> {
        let [bank, address] = arguments else {
            return node.error("`bank` takes a bank and an address");
        };
        let (bank, address) = (self.number(bank)?, self.number(address)?);
        let place = bank.and_then(|it| {
            Ok(Place::in_bank(
                it.as_integer() as u16,
                address?.as_integer() as u16,
            ))
        });
        Ok(place.map_or_else(
            |unavailable| unavailable,
            |it| Value::address(it, Type::BYTE),
        ))
    }

    /// A node read as the label of an entity or a zone.
    fn label(&self, node: &Node) -> Option<String> {
        match &node.kind {
            Kind::Name(name) | Kind::BuiltIn(name) | Kind::Text(name) => Some(name.clone()),
            Kind::Index(whole, index) if whole.height == 1 => match index.kind {
                Kind::Number(Number::Integer(index)) => {
                    Some(format!("{}[{index}]", self.label(whole)?))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn entity(&self, node: &Node) -> Option<String> {
        let tracker = self.context.tracker?;
        self.label(node)
            .filter(|label| picture::is_entity(label, tracker))
    }

    fn cast(&self, of_type: &Type, operand: &Node) -> Result<Value> {
        let (operand, of_type) = (self.scalar(operand)?, of_type.clone());
        let datum = match (self.known(&operand), &of_type) {
            (Err(unavailable), _) => unavailable.datum,
            (_, Type::Pointer(_)) if matches!(operand.datum, Datum::Address(_)) => operand.datum,
            (Ok(number), Type::Float) => Datum::Number(Number::Float(number.as_float())),
            (Ok(number), _) => {
                let bits = number.as_integer().cast_unsigned();
                Datum::Number(Number::decode(bits, &of_type).unwrap_or(number))
            }
        };
        Ok(Value { of_type, datum })
    }

    fn unary(&self, node: &Node, sign: &str, operand: &Node) -> Result<Value> {
        match sign {
            "&" => {
                let value = self.value(operand)?;
                match value.datum {
                    // A function, or a label in ROM.
                    Datum::Address(_) if operand.height == 1 => Ok(value),
                    Datum::Number(_) if value.of_type == Value::WIDE => {
                        node.error("only memory has an address")
                    }
                    _ => Ok(address_of(&value)),
                }
            }
            "*" => {
                let pointer = self.scalar(operand)?;
                let target = match pointer.of_type {
                    Type::Integer { .. } => Type::BYTE,
                    _ => self.target_type(node, &pointer)?,
                };
                Ok(pointer.target(0, target, self.context.machine))
            }
            _ => {
                let result = self.number(operand)?.map(|it| operators::unary(sign, it));
                Ok(result.map_or_else(|unavailable| unavailable, Value::of))
            }
        }
    }

    fn binary(&self, node: &Node, sign: &str, left: &Node, right: &Node) -> Result<Value> {
        let (left, right) = (self.scalar(left)?, self.scalar(right)?);
        let (one, other) = (self.known(&left), self.known(&right));
        // Either side can settle `&&` or `||` without the other.
        let settles = |it: &Known| {
            it.as_ref()
                .is_ok_and(|it| (it.as_float() != 0.0) == (sign == "||"))
        };
        if matches!(sign, "&&" | "||") && (settles(&one) || settles(&other)) {
            return Ok(Value::integer(sign == "||"));
        }
        let divisor = match (sign, &left.of_type, &right.of_type) {
            ("-", Type::Pointer(target), Type::Pointer(_)) => target.size().max(1),
            ("+", Type::Pointer(_), Type::Pointer(_)) => {
                return node.error("two pointers cannot be added");
            }
            ("+", Type::Pointer(target), _) => return Ok(self.moved(&left, target, other, 1)),
            ("-", Type::Pointer(target), _) => return Ok(self.moved(&left, target, other, -1)),
            ("+", _, Type::Pointer(target)) => return Ok(self.moved(&right, target, one, 1)),
            _ => 1,
        };
        let result = one.and_then(|one| {
            let result = operators::binary(sign, one, other?)
                .and_then(|it| operators::binary("/", it, Number::Integer(divisor.into())));
            result.ok_or_else(|| Value::unavailable(Value::WIDE, "it divides by zero"))
        });
        Ok(result.map_or_else(|unavailable| unavailable, Value::of))
    }

    /// A pointer, so many of its targets on or back.
    fn moved(&self, pointer: &Value, target: &Type, count: Known, direction: i64) -> Value {
        let stride = if target.size() == 0 {
            Type::BYTE
        } else {
            target.clone()
        };
        let there = count.map_or_else(
            |unavailable| unavailable,
            |count| {
                let index = count.as_integer().wrapping_mul(direction);
                pointer.target(index, stride, self.context.machine)
            },
        );
        address_of(&there.part(0, target.clone()))
    }
}

fn address_of(value: &Value) -> Value {
    let target = value.of_type.clone();
    match &value.datum {
        Datum::Memory(place) => Value::address(*place, target),
        _ => value.part(0, target.pointer()),
    }
}

/// A name, or names joined by dots.
fn dotted(node: &Node) -> Option<String> {
    match &node.kind {
        Kind::Name(name) => Some(name.clone()),
        Kind::Member(whole, name) => Some(format!("{}.{name}", dotted(whole)?)),
        _ => None,
    }
}
