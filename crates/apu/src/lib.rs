//! The Game Boy's sound processor.
//!
//! The APU raises no interrupt, so it runs only when it is looked at. Time is a count of dots that
//! never goes back, and every call that takes `now` first catches up with it.
//!
//! ```
//! let mut apu = apu::Apu::power_on();
//! apu.set_sample_rate(Some(48_000.0));
//! // Power, volume, panning, then a note on channel 2.
//! let writes = [(0x26, 0x80), (0x24, 0x77), (0x25, 0xFF), (0x17, 0xF0), (0x19, 0x87)];
//! for (register, value) in writes {
//!     apu.write(0, 0xFF00 + register, value);
//! }
//! apu.sync(4_194_304);
//!
//! let mut stereo = Vec::new();
//! apu.take_samples(&mut stereo);
//! assert_eq!(stereo.len(), 2 * 48_000);
//! ```

mod channel;
mod output;
mod registers;
mod sequencer;
pub mod version1;

use layout::Layout;

pub use channel::ChannelStatus;
use channel::{Channel, Noise, Pulse, Sweep, Wave};
pub use output::AudioTail;
use output::{Mix, Mixer, Track};
use sequencer::{STEP_DOTS, Sequencer};

/// The number of channels: two pulses, wave and noise, in that order.
pub const CHANNELS: usize = 4;

const DOTS_PER_SECOND: u32 = 1 << 22;
/// Dots in one cycle of the CPU.
const M_CYCLE: u32 = 4;

/// What the player chose, as opposed to what the console holds. It is no part of a saved state.
#[derive(Clone, Default)]
struct Host {
    reference: bool,
    muted: [bool; CHANNELS],
    mixer: Option<Box<Mixer>>,
}

/// The sound processor.
#[derive(Clone, Default)]
pub struct Apu {
    now: u64,
    powered: bool,
    /// `STOP` holds the console's clock, and the APU with it.
    stopped: bool,
    sequencer: Sequencer,
    sweep: Sweep,
    pulse1: Pulse,
    pulse2: Pulse,
    wave: Wave,
    noise: Noise,
    /// NR50.
    master_volume: u8,
    /// NR51.
    panning: u8,
    host: Host,
}

impl Apu {
    /// The APU at the instant the console is switched on.
    pub fn power_on() -> Self {
        Self::default()
    }

    /// The APU as the boot ROM leaves it. `divider` is the dot counter whose high byte is DIV.
    pub fn post_boot(divider: u16) -> Self {
        Self {
            powered: true,
            sequencer: Sequencer::post_boot(divider),
            pulse1: Pulse::after_boot_chime(),
            master_volume: 0x77,
            panning: 0xF3,
            ..Self::default()
        }
    }

    /// The time that the APU has caught up with.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Catches up with `now`. Extra calls change neither the state nor the samples.
    pub fn sync(&mut self, now: u64) {
        while self.now < now {
            let longest = (now - self.now).min(STEP_DOTS.into()) as u32;
            if self.stopped {
                self.pass_time(longest);
            } else {
                self.run_to_event(longest);
            }
        }
    }

    /// Catches up only if [`peek`](Self::peek) could otherwise be out of date at `now`, which
    /// makes it cheap enough to call after every instruction.
    #[inline]
    pub fn sync_registers(&mut self, now: u64) {
        if now >= self.now + u64::from(self.until_event()) || self.host.reference {
            self.sync(now);
        }
    }

    /// Freezes the APU, as `STOP` does, or lets it go on. Audio is still made meanwhile.
    pub fn set_stopped(&mut self, now: u64, stopped: bool) {
        self.sync(now);
        self.stopped = stopped;
    }

    /// DIV was written, so the divider is 0 at `now`. That can step the sequencer early.
    pub fn reset_divider(&mut self, now: u64) {
        self.sync(now);
        if self.sequencer.reset_divider() {
            self.step_sequencer();
        }
    }

    /// What each channel is doing, as of the last sync.
    pub fn channels(&self) -> [ChannelStatus; CHANNELS] {
        [
            self.pulse1.status(),
            self.pulse2.status(),
            self.wave.status(),
            self.noise.status(),
        ]
    }

    /// Steps dot by dot instead of from edge to edge. The state and the samples are the same.
    pub fn set_reference(&mut self, on: bool) {
        self.host.reference = on;
    }

    /// Makes audio at `hz`, which is held within 8 to 384 kHz, or none at all (the default).
    ///
    /// The rate may be nudged at any time without a click. Samples pile up until they are taken.
    pub fn set_sample_rate(&mut self, hz: Option<f64>) {
        match (hz, &mut self.host.mixer) {
            (None, mixer) => *mixer = None,
            (Some(hz), Some(mixer)) => mixer.set_rate(hz),
            (Some(hz), None) => {
                self.host.mixer = Some(Box::new(Mixer::new(hz, self.now, self.mix())));
            }
        }
    }

    /// Appends the audio up to the last sync, left and right interleaved.
    pub fn take_samples(&mut self, out: &mut Vec<i16>) {
        if let Some(mixer) = &mut self.host.mixer {
            mixer.take_samples(out);
        }
    }

    /// Leaves a channel (0 to 3) out of the audio. The game cannot tell.
    pub fn set_muted(&mut self, channel: usize, muted: bool) {
        self.host.muted[channel] = muted;
        self.remix();
    }

    /// Whether a channel (0 to 3) is left out of the audio.
    pub fn is_muted(&self, channel: usize) -> bool {
        self.host.muted[channel]
    }

    /// Takes over the audio stream, mutes and reference mode of the APU that this one replaces.
    pub fn adopt_host_settings(&mut self, from: &mut Self) {
        self.host = std::mem::take(&mut from.host);
        let mix = self.mix();
        if let Some(mixer) = &mut self.host.mixer {
            mixer.splice(self.now, mix);
        }
    }

    /// The chip as it will be at `now`, with none of the host's settings.
    pub fn silent_copy_at(&self, now: u64) -> Self {
        let mut copy = version1::Apu::store(self).restore();
        copy.sync(now);
        copy
    }

    /// What a state saved at `now` needs for its audio to resume exactly, if audio is being made.
    pub fn audio_tail(&self, now: u64) -> Option<AudioTail> {
        let mut ahead = self.host.mixer.is_some().then(|| self.clone())?;
        ahead.sync(now);
        Some(ahead.host.mixer?.into_tail())
    }

    /// Call this straight after a load. A tail that is damaged or for another rate is ignored,
    /// and the audio then joins that of the unbroken run within a quarter of a second.
    pub fn resume_audio(&mut self, tail: &AudioTail) {
        if let Some(mixer) = &mut self.host.mixer {
            mixer.resume(tail);
        }
    }

    /// Whether a deserialised APU holds only values that are safe to run.
    pub fn is_valid(&self) -> bool {
        self.sequencer.is_valid()
            && self.sweep.is_valid()
            && self.pulse1.is_valid()
            && self.pulse2.is_valid()
            && self.wave.is_valid()
            && self.noise.is_valid()
    }

    /// Dots until a volume, length or frequency may next change by itself.
    #[inline]
    fn until_event(&self) -> u32 {
        self.sequencer.until_step().min(self.sweep.until_event())
    }

    /// Runs a stretch in which no volume, length or frequency changes, and whatever ends it.
    fn run_to_event(&mut self, longest: u32) {
        let dots = longest.min(self.until_event());
        self.host.run(0, &mut self.pulse1, dots);
        self.host.run(1, &mut self.pulse2, dots);
        self.host.run(2, &mut self.wave, dots);
        self.host.run(3, &mut self.noise, dots);
        self.pass_time(dots);
        self.sweep.advance(dots);
        if self.sequencer.advance(dots) {
            self.step_sequencer();
        }
        // After the sequencer, whose step abandons a sum that is ready on the same dot.
        if self.sweep.settle(&mut self.pulse1) {
            self.remix();
        }
    }

    fn pass_time(&mut self, dots: u32) {
        self.now += u64::from(dots);
        if let Some(mixer) = &mut self.host.mixer {
            mixer.advance(dots);
        }
    }

    fn step_sequencer(&mut self) {
        if !self.powered {
            return;
        }
        let step = self.sequencer.take_step();
        let mut changed = false;
        changed |= self.pulse1.envelope.clock(step);
        changed |= self.pulse2.envelope.clock(step);
        changed |= self.noise.envelope.clock(step);
        if step.clocks_length() {
            changed |= self.pulse1.gate.clock_length();
            changed |= self.pulse2.gate.clock_length();
            changed |= self.wave.gate.clock_length();
            changed |= self.noise.gate.clock_length();
        }
        if step.clocks_sweep() {
            changed |= self.sweep.clock(&mut self.pulse1.frequency);
        }
        // Reference mode does not rely on the reports.
        if changed || self.host.reference {
            self.remix();
        }
    }

    /// Tells the mixer of any change that was not a channel's own edge.
    fn remix(&mut self) {
        if self.host.mixer.is_none() {
            return;
        }
        let mix = self.mix();
        if let Some(mixer) = &mut self.host.mixer {
            mixer.change_to(mix);
        }
    }

    fn mix(&self) -> Mix {
        let levels = [
            self.pulse1.dac_input(),
            self.pulse2.dac_input(),
            self.wave.dac_input(),
            self.noise.dac_input(),
        ];
        Mix::new(levels, self.master_volume, self.panning, self.host.muted)
    }
}

impl Host {
    #[inline]
    fn run(&mut self, index: usize, channel: &mut impl Channel, dots: u32) {
        if !channel.is_playing() {
            return;
        }
        if self.reference {
            return self.run_plainly(index, channel, dots);
        }
        if channel.has_edges()
            && let Some(track) = self.track(index)
        {
            channel.trace(dots, track);
        }
        channel.skip(dots);
    }

    #[cold]
    fn run_plainly(&mut self, index: usize, channel: &mut impl Channel, dots: u32) {
        let mut track = self.track(index);
        for dot in 1..=dots {
            if channel.tick()
                && let Some(track) = &mut track
            {
                track.set_level(dot, channel.level());
            }
        }
    }

    #[inline]
    fn track(&mut self, index: usize) -> Option<Track<'_>> {
        self.mixer.as_mut()?.track(index)
    }
}
