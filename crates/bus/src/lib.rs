//! A whole Game Boy: the chips joined by a memory-mapped bus.
