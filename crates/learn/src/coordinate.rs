//! A position along one axis, as the game keeps it.

use hitbox::Point;

/// A number of pixels in RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Coordinate {
    pub low: u16,
    pub high: Option<u16>,
    pub fraction_bits: u8,
    /// Pixels to a unit: 8 for a position in tiles, -1 for a height.
    pub scale: i8,
}

impl Coordinate {
    pub fn byte(address: u16) -> Self {
        Self {
            low: address,
            high: None,
            fraction_bits: 0,
            scale: 1,
        }
    }

    pub fn addresses(self) -> impl Iterator<Item = u16> {
        std::iter::once(self.low).chain(self.high)
    }

    /// Its value in whole units, before the scale.
    pub fn units(self, read: impl Fn(u16) -> u8) -> i32 {
        let bytes = [read(self.low), self.high.map_or(0, read)];
        i32::from(u16::from_le_bytes(bytes) >> self.fraction_bits)
    }

    pub fn pixels(self, read: impl Fn(u16) -> u8) -> i32 {
        self.units(read) * i32::from(self.scale)
    }

    /// Whether it has room for the whole screen and more, so that its top bit can be a sign.
    pub fn is_wide(self) -> bool {
        self.high.is_some() && self.fraction_bits < 8
    }

    /// What its pixels are when it is read as a signed number, if it is wide.
    pub fn signed(self, pixels: i32) -> i32 {
        let period = (0x10000 >> self.fraction_bits) * i32::from(self.scale).abs();
        match self.is_wide() {
            true => (pixels + period / 2).rem_euclid(period) - period / 2,
            false => pixels,
        }
    }

    /// In 256ths of a unit.
    pub fn fraction(self, read: impl Fn(u16) -> u8) -> u8 {
        read(self.low).unbounded_shl(8 - u32::from(self.fraction_bits))
    }

    /// The bytes that make it so many pixels, with no fraction.
    pub fn bytes(self, pixels: i32) -> impl Iterator<Item = (u16, u8)> {
        let number = pixels.div_euclid(self.scale.into()) << self.fraction_bits;
        self.addresses().zip(number.to_le_bytes())
    }
}

/// The indices of x and y, wherever there is one thing for each.
pub(crate) const AXES: [usize; 2] = [0, 1];

pub(crate) fn along(point: Point, axis: usize) -> i32 {
    [point.x, point.y][axis]
}

pub(crate) fn point(of_axis: impl FnMut(usize) -> i32) -> Point {
    let [x, y] = AXES.map(of_axis);
    Point::new(x, y)
}

/// The shortest step that a difference may stand for, when only its low byte is known.
pub(crate) fn wrapped(difference: i32) -> i32 {
    (difference as i8).into()
}
