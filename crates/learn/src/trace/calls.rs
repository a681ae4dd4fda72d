//! The chain of calls that has led to an instruction.

/// Code that never returns would otherwise grow the chain for ever.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Calls {
    /// For each call: where its return address is, and a hash of the chain as far as it.
    open: Vec<(u16, u32)>,
}

impl Calls {
    /// Drops the calls whose return addresses have left the stack, and identifies the rest.
    #[inline]
    pub fn chain(&mut self, sp: u16) -> u32 {
        while self.open.pop_if(|call| call.0 < sp).is_some() {}
        self.open.last().map_or(0, |call| call.1)
    }

    /// The call at `pc` is about to push its return address.
    pub fn call(&mut self, pc: u16, sp: u16) {
        let chain = self.chain(sp).wrapping_mul(0x9E37_79B1) ^ u32::from(pc);
        self.push(sp.wrapping_sub(2), chain);
    }

    /// An interrupt has pushed its return address. What it broke into is no part of its chain.
    pub fn interrupt(&mut self, sp: u16) {
        self.chain(sp.wrapping_add(2));
        self.push(sp, 0);
    }

    fn push(&mut self, sp: u16, chain: u32) {
        if self.open.len() < MAX_DEPTH {
            self.open.push((sp, chain));
        }
    }
}
