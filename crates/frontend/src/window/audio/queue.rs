//! The short queue between the game and the sound device, and the rate control that keeps it so.
//!
//! The game runs by the wall clock and the device by its own crystal, so the queue would slowly
//! fill or drain. To hold it level, the game is asked for slightly more or fewer samples.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cpal::{FromSample, Sample};
use rtrb::{Consumer, Producer, RingBuffer};

use super::depth::Depth;

/// How full the queue should be just after a frame's sound is added: as far from overflowing
/// as from running dry before the next.
const TARGET_FILL: f64 = 2.0 / 3.0;
/// The most that rate control bends the pitch: a twelfth of a semitone.
const MOST_CORRECTION: f64 = 0.005;
/// The correction asked for when the level is off by as much as the target itself.
const CORRECTION_GAIN: f64 = 0.02;
/// The weight of each new reading of the level, which jumps about as the device takes its blocks.
const SMOOTHING: f64 = 1.0 / 32.0;
/// What is left of the last sample after each one that is missing. Dropping to zero would click.
const FADE: f32 = 0.99;
/// A device starts in fits, and has settled once it has taken this much.
const SETTLED: Duration = Duration::from_secs(2);
/// Reopening a device is a gap too, so it is not done for fewer overflows than this.
const LATE_BLOCKS: u32 = 3;

type Stereo = [f32; 2];

/// Makes a queue for `rate` samples a second.
pub fn queue(rate: u32, depth: Depth) -> (Feed, Drain) {
    let samples_in = |time: Duration| f64::from(rate) * time.as_secs_f64();
    let (producer, consumer) = RingBuffer::new(samples_in(depth.most()) as usize);
    let ran_dry = Arc::new(AtomicBool::new(false));
    let feed = Feed {
        producer,
        ran_dry: ran_dry.clone(),
        device_rate: f64::from(rate),
        depth,
        level: samples_in(depth.present()) * TARGET_FILL,
        flowing: false,
        gaps: 0,
        taken: Duration::ZERO,
        late_blocks: 0,
    };
    let drain = Drain {
        consumer,
        ran_dry,
        last: Stereo::default(),
    };
    (feed, drain)
}

/// The game's end of the queue.
pub struct Feed {
    producer: Producer<Stereo>,
    ran_dry: Arc<AtomicBool>,
    device_rate: f64,
    depth: Depth,
    level: f64,
    flowing: bool,
    gaps: u64,
    /// The sound that has fitted, and how often some did not once the device had settled.
    taken: Duration,
    late_blocks: u32,
}

impl Feed {
    /// The rate at which to make the next samples.
    pub fn sample_rate(&self) -> f64 {
        self.device_rate * (1.0 + self.correction())
    }

    /// The fraction by which rate control is raising the sample rate.
    pub fn correction(&self) -> f64 {
        let shortfall = (self.target() - self.level) / self.target();
        (shortfall * CORRECTION_GAIN).clamp(-MOST_CORRECTION, MOST_CORRECTION)
    }

    /// Adds interleaved stereo. What does not fit is dropped, so lag cannot build up.
    pub fn push(&mut self, samples: &[i16], gain: f32) {
        let (pairs, _) = samples.as_chunks::<2>();
        let ran_dry = self.ran_dry.swap(false, Relaxed);
        if self.flowing && ran_dry {
            self.depth.grow(self.time_of(pairs.len()));
            self.level = self.target();
        } else if self.flowing {
            self.depth.relax(self.time_of(pairs.len()), self.queued());
        }
        let room = (self.capacity() as usize).saturating_sub(self.len());
        self.gaps += u64::from(self.flowing && (ran_dry || pairs.len() > room));
        self.watch_device(pairs.len(), room);

        // Rate control would take seconds to rebuild the margin of an empty queue.
        let lead_in = if ran_dry || !self.flowing {
            (self.target() as usize).saturating_sub(self.len() + pairs.len())
        } else {
            0
        };
        let silence = iter::repeat_n(Stereo::default(), lead_in);
        let amplify = |sample: i16| sample.to_sample::<f32>() * gain;
        let sound = pairs.iter().map(|pair| pair.map(amplify));
        if let Ok(chunk) = self.producer.write_chunk_uninit(room) {
            chunk.fill_from_iter(silence.chain(sound));
        }
        self.flowing = true;
        self.level += (self.len() as f64 - self.level) * SMOOTHING;
    }

    fn watch_device(&mut self, samples: usize, room: usize) {
        if samples <= room {
            self.taken += self.time_of(samples);
        } else if self.taken > SETTLED {
            self.late_blocks += 1;
        }
    }

    /// Whether the device keeps taking its blocks too late, so that it needs longer ones.
    pub fn device_is_late(&self) -> bool {
        self.late_blocks >= LATE_BLOCKS
    }

    /// Says that the game has fallen silent on purpose, so that running dry is no gap.
    pub fn rest(&mut self) {
        self.flowing = false;
    }

    /// How often the sound has broken, for want of samples or of room.
    pub fn gaps(&self) -> u64 {
        self.gaps
    }

    /// How long the sound now in the queue lasts.
    pub fn queued(&self) -> Duration {
        self.time_of(self.len())
    }

    /// How deep the queue has become.
    pub fn depth(&self) -> Depth {
        self.depth
    }

    /// Goes on from the depth of an earlier queue, before anything is pushed.
    pub fn resume_at(&mut self, depth: Depth) {
        self.depth = depth;
        self.level = self.target();
    }

    fn capacity(&self) -> f64 {
        self.device_rate * self.depth.present().as_secs_f64()
    }

    fn target(&self) -> f64 {
        self.capacity() * TARGET_FILL
    }

    fn time_of(&self, samples: usize) -> Duration {
        Duration::from_secs_f64(samples as f64 / self.device_rate)
    }

    fn len(&self) -> usize {
        self.producer.buffer().capacity() - self.producer.slots()
    }
}

/// The device's end of the queue.
pub struct Drain {
    consumer: Consumer<Stereo>,
    ran_dry: Arc<AtomicBool>,
    last: Stereo,
}

impl Drain {
    /// Fills one of the device's blocks, in its own sample format and number of channels.
    pub fn fill<T: Sample + FromSample<f32>>(&mut self, block: &mut [T], channels: usize) {
        for speakers in block.chunks_mut(channels) {
            let [left, right] = self.next();
            match speakers {
                [front_left, front_right, others @ ..] => {
                    *front_left = T::from_sample(left);
                    *front_right = T::from_sample(right);
                    others.fill(T::EQUILIBRIUM);
                }
                mono => mono.fill(T::from_sample(left.midpoint(right))),
            }
        }
    }

    fn next(&mut self) -> Stereo {
        self.last = self.consumer.pop().unwrap_or_else(|_| {
            self.ran_dry.store(true, Relaxed);
            // Left to itself the fade would end among the subnormal numbers, which are slow.
            let fade = |side: f32| {
                if side.abs() > f32::EPSILON {
                    side * FADE
                } else {
                    0.0
                }
            };
            self.last.map(fade)
        });
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::pace::FRAME;

    const LATENCY: Duration = Duration::from_millis(50);

    /// Plays five minutes to a device whose crystal runs `error` times too fast, with frames up
    /// to 5 ms late. The game stalls for three frames at each frame that `stalls` picks.
    fn play_five_minutes(rate: u32, error: f64, stalls: fn(u32) -> bool) -> Feed {
        let (mut feed, mut drain) = queue(rate, Depth::new(LATENCY));
        let mut block = vec![0i16; rate as usize / 80];
        let block_time = block.len() as f64 / (f64::from(rate) * (1.0 + error));
        let (mut device_time, mut owed) = (0.0, 0.0);
        for frame in 0..18_000u32 {
            let now = FRAME.as_secs_f64() * f64::from(frame) + f64::from(frame * 7 % 6) / 1000.0;
            while device_time < now {
                drain.fill(&mut block, 1);
                device_time += block_time;
            }
            owed += feed.sample_rate() * FRAME.as_secs_f64();
            if !(frame.saturating_sub(2)..=frame).any(stalls) {
                feed.push(&vec![1000; owed as usize * 2], 1.0);
                owed = owed.fract();
                assert!(feed.queued() < feed.depth().present());
            }
        }
        feed
    }

    #[test]
    fn rate_control_follows_a_drifting_device_without_a_gap() {
        for (rate, error) in [(8_000, 0.002), (11_025, -0.002)] {
            let feed = play_five_minutes(rate, error, |_| false);
            assert_eq!(
                (feed.gaps(), feed.depth().present()),
                (0, LATENCY),
                "at {rate} Hz"
            );
            assert!((feed.correction() - error).abs() < 0.001, "at {rate} Hz");
        }
    }

    #[test]
    fn on_a_busy_machine_only_the_first_stall_is_heard() {
        let feed = play_five_minutes(8_000, 0.0, |frame| frame % 500 == 499);
        assert_eq!(feed.gaps(), 1);
        assert!(feed.depth().present() > 2 * LATENCY);
    }

    #[test]
    fn once_the_stalls_are_over_the_queue_shrinks_back_without_a_gap() {
        for error in [0.001, -0.001] {
            let feed = play_five_minutes(8_000, error, |frame| frame % 100 == 99 && frame < 3000);
            assert_eq!((feed.gaps(), feed.depth().present()), (1, LATENCY));
        }
    }

    #[test]
    fn a_stalled_device_never_builds_up_lag() {
        let (mut feed, _drain) = queue(48_000, Depth::new(LATENCY));
        (0..200).for_each(|_| feed.push(&[0; 1600], 1.0));
        assert_eq!(feed.queued(), LATENCY);
        assert_eq!(feed.correction(), -MOST_CORRECTION);
    }

    #[test]
    fn a_device_is_late_if_the_queue_overflows_after_it_has_settled() {
        let (mut feed, mut drain) = queue(8_000, Depth::new(LATENCY));
        let stall = |feed: &mut Feed| (0..10).for_each(|_| feed.push(&[0; 266], 1.0));
        stall(&mut feed);
        for _ in 0..180 {
            drain.fill(&mut [0i16; 133], 1);
            feed.push(&[0; 266], 1.0);
        }
        assert!(!feed.device_is_late());
        stall(&mut feed);
        assert!(feed.device_is_late());
    }

    #[test]
    fn running_dry_fades_out_and_is_a_gap_unless_resting() {
        let (mut feed, mut drain) = queue(48_000, Depth::new(LATENCY));
        let mut block = [0.0f32; 4000];
        feed.push(&[16_384; 3200], 1.0);
        drain.fill(&mut block, 1);
        assert_eq!(block[1599..=1600], [0.5, 0.5 * FADE]);
        assert_eq!(block[3999], 0.0);
        feed.push(&[0; 1600], 1.0);
        assert_eq!((feed.gaps(), feed.len()), (1, 3200));

        feed.rest();
        drain.fill(&mut block, 1);
        feed.push(&[0; 1600], 1.0);
        assert_eq!(feed.gaps(), 1);
    }

    #[test]
    fn the_device_gets_its_own_format_and_channels() {
        let (mut feed, mut drain) = queue(44_100, Depth::new(LATENCY));
        feed.push(&[0x4000, -0x2000].repeat(2000), 0.5);
        let (mut mono, mut stereo, mut surround) = ([0.0f32], [0i32; 2], [0u8; 6]);
        drain.fill(&mut mono, 1);
        drain.fill(&mut stereo, 2);
        drain.fill(&mut surround, 6);
        assert_eq!(mono, [0.0625]);
        assert_eq!(stereo, [0x2000_0000, -0x1000_0000]);
        assert_eq!(surround, [0xA0, 0x70, 0x80, 0x80, 0x80, 0x80]);
    }
}
