//! Arithmetic. Integers have 64 bits, so a sum of a game's values does not wrap round.

use crate::value::Number::{self, Float, Integer};

pub(super) fn unary(sign: &str, operand: Number) -> Number {
    match (sign, operand) {
        ("-", Integer(integer)) => Integer(integer.wrapping_neg()),
        ("-", Float(float)) => Float(-float),
        ("!", _) => Integer((operand.as_float() == 0.0).into()),
        ("~", _) => Integer(!operand.as_integer()),
        _ => operand,
    }
}

/// None for a division by zero.
pub(super) fn binary(sign: &str, left: Number, right: Number) -> Option<Number> {
    let (x, y) = (left.as_float(), right.as_float());
    let (a, b) = (left.as_integer(), right.as_integer());
    let are_integers = matches!((left, right), (Integer(_), Integer(_)));
    let order = if are_integers {
        Some(a.cmp(&b))
    } else {
        x.partial_cmp(&y)
    };
    let either = |integer, float| {
        if are_integers {
            Integer(integer)
        } else {
            Float(float)
        }
    };
    let truth = |is_true: bool| Integer(is_true.into());
    let distance = u32::try_from(b).unwrap_or(u32::MAX);
    Some(match sign {
        "+" => either(a.wrapping_add(b), x + y),
        "-" => either(a.wrapping_sub(b), x - y),
        "*" => either(a.wrapping_mul(b), x * y),
        "/" if !are_integers => Float((y != 0.0).then(|| x / y)?),
        "/" => Integer((b != 0).then(|| a.wrapping_div(b))?),
        "%" => Integer((b != 0).then(|| a.wrapping_rem(b))?),
        "&" => Integer(a & b),
        "|" => Integer(a | b),
        "^" => Integer(a ^ b),
        "<<" => Integer(a.unbounded_shl(distance)),
        ">>" => Integer(a.unbounded_shr(distance)),
        "&&" => truth(x != 0.0 && y != 0.0),
        "||" => truth(x != 0.0 || y != 0.0),
        "==" => truth(order.is_some_and(|it| it.is_eq())),
        "!=" => truth(order.is_none_or(|it| it.is_ne())),
        "<" => truth(order.is_some_and(|it| it.is_lt())),
        "<=" => truth(order.is_some_and(|it| it.is_le())),
        ">" => truth(order.is_some_and(|it| it.is_gt())),
        _ => truth(order.is_some_and(|it| it.is_ge())),
    })
}
