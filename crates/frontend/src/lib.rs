//! A Game Boy emulator that shows hitboxes.
