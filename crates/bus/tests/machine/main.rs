//! The machine, driven by small programs that the tests assemble.

mod boot;
mod dma;
mod idle_loops;
mod interrupts;
mod probe;
mod program;
mod random;
mod serial;
mod shortcuts;
mod timer;
mod twins;
mod waits;
