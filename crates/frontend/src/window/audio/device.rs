//! One open stream to the default sound device, and whether it is still alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use super::depth::Depth;
use super::queue::{Drain, Feed, queue};

/// The device holds two blocks, and so half of the latency; the queue averages the other half.
/// With much smaller blocks PulseAudio runs dry.
const BLOCKS_PER_LATENCY: u32 = 4;
/// A device that asks for nothing in this long is gone. PulseAudio can take two seconds to start.
const STALL: Duration = Duration::from_secs(3);
/// The same, for one that has raised an error since. Errors alone prove nothing: ALSA's PulseAudio
/// plugin raises a burst of them whenever a healthy stream starts.
const STALL_AFTER_ERROR: Duration = Duration::from_millis(400);
/// A dead server raises errors as fast as they are handled, so each one waits this long.
const ERROR_BACKOFF: Duration = Duration::from_millis(1);

/// What the stream's callbacks tell its owner.
#[derive(Default)]
struct Signs {
    asked_for_sound: AtomicBool,
    is_erring: AtomicBool,
    is_lost: AtomicBool,
}

impl Signs {
    fn note_block(&self) {
        self.asked_for_sound.store(true, Relaxed);
        self.is_erring.store(false, Relaxed);
    }

    fn note_error(&self, kind: ErrorKind) {
        match kind {
            // WASAPI reports an unplugged device as the first.
            ErrorKind::StreamInvalidated | ErrorKind::DeviceNotAvailable => {
                self.is_lost.store(true, Relaxed)
            }
            _ => self.is_erring.store(true, Relaxed),
        }
    }

    fn show_life(&self, last_heard: &mut Instant, now: Instant) -> bool {
        if self.asked_for_sound.swap(false, Relaxed) {
            *last_heard = now;
        }
        let patience = match self.is_erring.load(Relaxed) {
            true => STALL_AFTER_ERROR,
            false => STALL,
        };
        now - *last_heard < patience && !self.is_lost.load(Relaxed)
    }
}

/// A playing stream. Dropping it closes the device.
pub struct Stream {
    _stream: cpal::Stream,
    signs: Arc<Signs>,
    last_heard: Instant,
}

impl Stream {
    /// Opens the default device with its own rate, channels and sample format.
    pub fn open(latency: Duration) -> Result<(Self, Feed)> {
        // ALSA would print a page of diagnostics at every attempt.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();

        let device = cpal::default_host().default_output_device();
        let device = device.context("there is no output device")?;
        let supported = device.default_output_config()?;
        let start = |buffer_size| {
            let config = StreamConfig {
                buffer_size,
                ..supported.config()
            };
            Self::start(&device, config, supported.sample_format(), latency)
        };
        // The default block can be huge, so it is only the second choice.
        let block = (latency / BLOCKS_PER_LATENCY * supported.sample_rate()).as_secs();
        start(BufferSize::Fixed(block as u32)).or_else(|_| start(BufferSize::Default))
    }

    fn start(
        device: &cpal::Device,
        config: StreamConfig,
        format: SampleFormat,
        latency: Duration,
    ) -> Result<(Self, Feed)> {
        let build = match format {
            SampleFormat::I8 => build::<i8>,
            SampleFormat::I16 => build::<i16>,
            SampleFormat::I24 => build::<cpal::I24>,
            SampleFormat::I32 => build::<i32>,
            SampleFormat::I64 => build::<i64>,
            SampleFormat::U8 => build::<u8>,
            SampleFormat::U16 => build::<u16>,
            SampleFormat::U24 => build::<cpal::U24>,
            SampleFormat::U32 => build::<u32>,
            SampleFormat::U64 => build::<u64>,
            SampleFormat::F32 => build::<f32>,
            SampleFormat::F64 => build::<f64>,
            other => bail!("the device's sample format, {other}, is not supported"),
        };
        let (feed, drain) = queue(config.sample_rate, Depth::new(latency));
        let signs = Arc::<Signs>::default();
        let stream = build(device, config, drain, signs.clone())?;
        stream.play()?;
        log::debug!("sound device opened: {config:?}, {format}");
        let stream = Self {
            _stream: stream,
            signs,
            last_heard: Instant::now(),
        };
        Ok((stream, feed))
    }

    /// False once the device has stopped asking for sound, or has said that it must be reopened.
    pub fn is_alive(&mut self) -> bool {
        self.signs.show_life(&mut self.last_heard, Instant::now())
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut drain: Drain,
    signs: Arc<Signs>,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let mut governor = Governor::default();
    let (opened, data_signs) = (Instant::now(), signs.clone());
    let on_data = move |block: &mut [T], _: &cpal::OutputCallbackInfo| {
        drain.fill(block, channels);
        data_signs.note_block();
        let length = Duration::from_secs((block.len() / channels) as u64) / config.sample_rate;
        if let Some(wait) = governor.wait_after(length, opened.elapsed()) {
            thread::sleep(wait);
        }
    };
    let on_error = move |error: cpal::Error| {
        signs.note_error(error.kind());
        thread::sleep(ERROR_BACKOFF);
    };
    device.build_output_stream(config, on_data, on_error, Some(STALL))
}

/// Holds to real time a device with no clock of its own, such as ALSA's null and file plugins,
/// which would otherwise take a whole core. It leaves a real device alone.
#[derive(Default)]
struct Governor {
    played: Duration,
    engaged: bool,
}

impl Governor {
    /// More than any real device buffers at its start.
    const HEAD_START: Duration = Duration::from_secs(2);

    fn wait_after(&mut self, block: Duration, elapsed: Duration) -> Option<Duration> {
        self.played += block;
        if !self.engaged && self.played > elapsed * 2 + Self::HEAD_START {
            (self.engaged, self.played) = (true, elapsed);
        }
        self.engaged.then(|| self.played.saturating_sub(elapsed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: Duration = Duration::from_millis(10);

    #[test]
    fn a_device_is_gone_when_it_stops_asking_for_sound_and_not_for_errors_alone() {
        let (signs, start) = (Signs::default(), Instant::now());
        let mut last_heard = start;
        let mut is_alive_after = |time| signs.show_life(&mut last_heard, start + time);
        (0..1000).for_each(|_| signs.note_error(ErrorKind::Xrun));
        signs.note_block();
        assert!(is_alive_after(Duration::ZERO) && is_alive_after(STALL_AFTER_ERROR));
        assert!(!is_alive_after(STALL));

        signs.note_block();
        signs.note_error(ErrorKind::Xrun);
        assert!(is_alive_after(STALL) && !is_alive_after(STALL + STALL_AFTER_ERROR));
    }

    #[test]
    fn an_invalidated_stream_is_gone_at_once_even_if_it_still_asks_for_sound() {
        for kind in [ErrorKind::StreamInvalidated, ErrorKind::DeviceNotAvailable] {
            let (signs, now) = (Signs::default(), Instant::now());
            signs.note_error(kind);
            signs.note_block();
            assert!(!signs.show_life(&mut Instant::now(), now));
        }
    }

    #[test]
    fn a_device_with_no_clock_is_held_to_real_time() {
        let (mut governor, mut elapsed) = (Governor::default(), Duration::ZERO);
        for _ in 0..1000 {
            elapsed += governor.wait_after(BLOCK, elapsed).unwrap_or_default();
        }
        assert_eq!(elapsed, BLOCK * 999 - Governor::HEAD_START);
    }

    #[test]
    fn a_device_that_is_merely_fast_is_left_alone() {
        let mut governor = Governor::default();
        let elapsed = |blocks| (BLOCK * blocks).mul_f64(0.99);
        assert!((0..100_000).all(|blocks| governor.wait_after(BLOCK, elapsed(blocks)).is_none()));
    }
}
