//! The APU through its registers and its samples.

mod audio;
mod channels;
mod equivalence;
mod registers;
mod rig;
mod sequencer;
mod sweep;
