//! The Game Boy's picture processor.

#![forbid(unsafe_code)]

mod frame;
mod object;

pub use frame::{Frame, HEIGHT, RgbPalette, Source, WIDTH};
pub use object::{DrawnObject, Object};
