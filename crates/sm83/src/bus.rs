//! What the CPU needs from the rest of the console.

/// The CPU's view of the console. The methods up to
/// [`push_and_acknowledge`](Self::push_and_acknowledge) take one M-cycle each; the rest take no time.
pub trait Bus {
    /// Reads data.
    fn read(&mut self, address: u16) -> u8;

    /// Writes data.
    fn write(&mut self, address: u16, value: u8);

    /// Leaves the bus alone.
    fn idle(&mut self);

    /// Reads an opcode or an operand.
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.read(address)
    }

    /// Drives an address with neither a read nor a write, as `INC rr` does. OAM notices.
    fn drive(&mut self, _address: u16) {
        self.idle();
    }

    /// Sleeps in `HALT` or `STOP`, and says whether an interrupt is pending, which ends a `HALT`.
    fn sleep(&mut self) -> bool {
        self.idle();
        self.pending_interrupts() != 0
    }

    /// Pushes the low byte of PC in an interrupt's last cycle, and takes the most urgent interrupt
    /// pending by then, if any: clears its request and gives its number.
    fn push_and_acknowledge(&mut self, address: u16, value: u8) -> Option<u8> {
        let pending = self.pending_interrupts();
        self.write(address, value);
        (pending != 0).then(|| pending.trailing_zeros() as u8)
    }

    /// The interrupts that are both requested and enabled.
    fn pending_interrupts(&mut self) -> u8;

    /// Whether a button in a selected row is held, which prevents and ends `STOP`.
    fn button_held(&mut self) -> bool {
        false
    }

    /// Stops the console's clock.
    fn stop_clock(&mut self) {}

    /// Starts it again.
    fn start_clock(&mut self) {}
}
