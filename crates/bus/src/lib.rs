//! A whole Game Boy: the chips joined by a memory-mapped bus.
//!
//! [`Machine`] is the way in. Buttons go in, pictures and sound come out, and a [`Probe`] watches.
//!
//! ```
//! use bus::{Buttons, Cartridge, Machine};
//!
//! let mut machine = Machine::new(Cartridge::new(vec![0; 0x8000])?);
//! machine.set_buttons(Buttons::START);
//! machine.run_frame(&mut ());
//! assert_eq!(machine.picture().shade(0, 0), 0);
//! # Ok::<(), bus::CartridgeError>(())
//! ```

#![forbid(unsafe_code)]

mod boot;
mod both;
mod burst;
pub mod cartridge;
mod cycles;
mod divider;
mod dma;
mod idle_loop;
mod interrupts;
mod joypad;
mod machine;
mod map;
mod memory;
mod probe;
mod run;
mod serial;
mod state;
mod timer;

pub use apu::Apu;
pub use both::Both;
pub use cartridge::{BatteryError, BatteryFit, Cartridge, CartridgeError, Header, Mapper, Oddity};
pub use joypad::Buttons;
pub use machine::{Machine, ShortcutCounts};
pub use ppu::{
    DOTS_PER_FRAME, DrawnObject, Frame, HEIGHT, LineScroll, Object, RgbPalette, Source, WIDTH,
};
pub use probe::{Access, AddressSet, BREAK, CONTINUE, Flow, Marker, Probe};
pub use run::Stop;
pub use sm83::{Mode as CpuMode, Registers};
pub use state::{Section, Sections, StateError};

/// The console's clock rate.
pub const DOTS_PER_SECOND: u64 = 4_194_304;

/// The dots of one bus cycle.
const M_CYCLE: u64 = 4;
