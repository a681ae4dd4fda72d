//! What was measured, in a profile's words.

use std::collections::BTreeSet;

use symbols::Place;

use super::array::Array;
use super::drawing::{Drawing, Pool};
use super::map::Map;
use super::members::Y_OFFSET;
use super::rule::Switch;
use super::shape::{Edge, Field, Format, Shape};
use crate::table::{Table, address, list};
use crate::write::notation::place;

pub(super) fn places(places: &BTreeSet<Place>) -> String {
    list(places.iter().map(place))
}

pub(super) fn field(offset: i16) -> String {
    format!("\"{offset:+}\"")
}

pub(super) fn camera(drawing: &Drawing, round_end: Place) -> String {
    let [x, y] = drawing.view.camera.map(address);
    let [x, y] = [x, y].map(|at| format!("{{ at = {at}, type = \"i16\" }}"));
    format!("x = {x}\ny = {y}\nsample_at = {}\n", place(&round_end))
}

pub(super) fn drawing(drawing: &Drawing, round_end: Place) -> Table {
    Table::new("[drawing]")
        .comment("The engine deals out OAM slots afresh, so its drawing is watched.")
        .key("objects", places(&drawing.writers))
        .key("done", place(&round_end))
}

/// The members of a pool, with their positions. Those of an array are numbered by it.
pub(super) fn pool(name: &str, pool: &Pool, array: Option<Array>, fraction_bits: u8) -> Table {
    /// More than any version keeps active.
    const MAX_MEMBERS: u16 = 32;
    let position = |offset| word(offset, "u16", fraction_bits) + " }";
    Table::entity(name)
        .key("count", array.map_or(MAX_MEMBERS, |array| array.count))
        .key("drawn_by", places(&pool.readers))
        .key_if("base", array.map(|array| address(array.first)))
        .key_if("stride", array.map(|array| array.stride))
        .key("x", position(0))
        .key("y", position(Y_OFFSET as i16))
}

/// A value that is open for more keys.
fn word(offset: i16, type_name: &str, fraction_bits: u8) -> String {
    let start = format!("{{ at = {}, type = \"{type_name}\"", field(offset));
    match fraction_bits {
        0 => start,
        bits => format!("{start}, fraction_bits = {bits}"),
    }
}

pub(super) fn boxes(shape: &Shape, fraction_bits: u8) -> String {
    let [x, y] = shape
        .0
        .each_ref()
        .map(|edges| list(edges.iter().map(|e| edge(e, fraction_bits))));
    format!("{{ x = {x}, y = {y} }}")
}

fn edge(edge: &Edge, fraction_bits: u8) -> String {
    let open = |&Field { offset, format }: &Field| match format {
        Format::Unsigned => word(offset, "u8", 0),
        Format::Signed => word(offset, "i8", 0),
        Format::Fine => word(offset, "i16", fraction_bits),
    };
    let Some((first, others)) = edge.fields.split_first() else {
        return edge.constant.to_string();
    };
    let mut terms: Vec<_> = others.iter().map(|field| open(field) + " }").collect();
    terms.extend((edge.constant != 0).then(|| edge.constant.to_string()));
    match terms.is_empty() {
        true => open(first) + " }",
        false => format!("{}, plus = {} }}", open(first), list(terms)),
    }
}

/// Poses with no box, for a member whose tests are switched off.
pub(super) fn switched_off(switches: &[Switch]) -> String {
    list(switches.iter().map(|&Switch { offset, mask }| {
        let when = format!("{{ at = {}, mask = 0x{mask:02X}, is = 0 }}", field(offset));
        format!("{{ name = \"no collisions\", when = {when}, boxes = [] }}")
    }))
}

/// A map whose height is the variable after its width, each of `size` bytes.
pub(super) fn map(name: &str, map: &Map, size: u16) -> Table {
    let value = |at| match size {
        1 => address(at),
        _ => format!("{{ at = {}, type = \"u16\" }}", address(at)),
    };
    Table::new(&format!("[maps.{name}]"))
        .quoted("at", format_args!("[0x{:04X}]", map.layout.pointer))
        .key_if("bank", map.bank.map(address))
        .key("cell", 8)
        .key("columns", value(map.layout.width))
        .key("rows", value(map.layout.width.wrapping_add(size)))
}
