//! Just enough JSON for the hitbox log.
//!
//! `serde_json` looks through every key for characters to escape, which slowed a logged run by a
//! sixth. Here keys are joined as the program is compiled, and names hold nothing to escape.

use crate::Label;

/// Appends itself as a JSON value.
pub(crate) trait Json {
    fn put(self, out: &mut Vec<u8>);
}

/// An object with these keys, in this order.
macro_rules! object {
    ($first:literal: $first_value:expr $(, $key:literal: $value:expr)* $(,)?) => {
        $crate::json::Writer(move |out: &mut Vec<u8>| {
            out.extend_from_slice(concat!("{\"", $first, "\":").as_bytes());
            $first_value.put(out);
            $(
                out.extend_from_slice(concat!(",\"", $key, "\":").as_bytes());
                $value.put(out);
            )*
            out.push(b'}');
        })
    };
}
pub(crate) use object;

/// Whatever a closure writes.
pub(crate) struct Writer<F>(pub F);

impl<F: FnOnce(&mut Vec<u8>)> Json for Writer<F> {
    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        self.0(out);
    }
}

pub(crate) fn array(items: impl IntoIterator<Item: Json>) -> impl Json {
    Writer(|out: &mut Vec<u8>| {
        out.push(b'[');
        items.into_iter().for_each(|item| {
            item.put(out);
            out.push(b',');
        });
        out.pop_if(|last| *last == b',');
        out.push(b']');
    })
}

impl Json for &str {
    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        out.push(b'"');
        out.extend_from_slice(self.as_bytes());
        out.push(b'"');
    }
}

impl Json for &Label {
    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        self.as_str().put(out);
    }
}

impl Json for u64 {
    fn put(self, out: &mut Vec<u8>) {
        out.extend_from_slice(itoa::Buffer::new().format(self).as_bytes());
    }
}

impl Json for i32 {
    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        let digit = |place: i32| b'0' + (self / place % 10) as u8;
        // Copies of a known length need no call, and nearly every number is one of these.
        match self {
            0..10 => out.push(digit(1)),
            10..100 => out.extend_from_slice(&[digit(10), digit(1)]),
            100..1000 => out.extend_from_slice(&[digit(100), digit(10), digit(1)]),
            _ => out.extend_from_slice(itoa::Buffer::new().format(self).as_bytes()),
        }
    }
}

impl Json for u8 {
    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        i32::from(self).put(out);
    }
}

impl Json for bool {
    fn put(self, out: &mut Vec<u8>) {
        out.extend_from_slice(if self { b"true" } else { b"false" });
    }
}

impl<T: Json> Json for Option<T> {
    fn put(self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.put(out),
            None => out.extend_from_slice(b"null"),
        }
    }
}
