//! Sound output. The game never waits for it: a thread of its own opens the device, notices when
//! it goes, and keeps trying until it is back.

mod depth;
mod device;
mod queue;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use self::depth::Depth;
use self::device::Stream;
use self::queue::Feed;
use super::notices::Notices;
use super::settings::Sound;

/// How often the device is checked, or tried again.
const CHECK_EVERY: Duration = Duration::from_millis(500);
/// After this long with nothing to play, the device is closed, so that a paused window is idle.
const CLOSE_AFTER: Duration = Duration::from_secs(1);

/// What became of the device.
enum News {
    Opened(Feed),
    Unavailable(String),
}

/// The thread that keeps the device open. Dropping this ends it.
struct Keeper {
    latency: Duration,
    news: Receiver<News>,
    _lifeline: Sender<()>,
}

impl Keeper {
    fn start(latency: Duration) -> Self {
        let (reporter, news) = mpsc::channel();
        let (lifeline, owner) = mpsc::channel();
        thread::spawn(move || keep_open(latency, &reporter, &owner));
        Self {
            latency,
            news,
            _lifeline: lifeline,
        }
    }
}

fn keep_open(latency: Duration, reporter: &Sender<News>, owner: &Receiver<()>) -> Option<()> {
    let wait = || (owner.recv_timeout(CHECK_EVERY) == Err(RecvTimeoutError::Timeout)).then_some(());
    loop {
        let cause = match Stream::open(latency) {
            Ok((mut stream, feed)) => {
                reporter.send(News::Opened(feed)).ok()?;
                while stream.is_alive() {
                    wait()?;
                }
                "the device stopped".to_owned()
            }
            Err(error) => error.to_string(),
        };
        reporter.send(News::Unavailable(cause)).ok()?;
        wait()?;
    }
}

/// The speakers, whether or not there are any just now. The device is opened when there is first
/// something to play.
#[derive(Default)]
pub struct Audio {
    keeper: Option<Keeper>,
    feed: Option<Feed>,
    /// The last queue's, so that a pause does not cost another gap.
    depth: Option<Depth>,
    raised_latency: Duration,
    resting_since: Option<Instant>,
    has_warned: bool,
}

impl Audio {
    /// The rate at which to make samples, or `None` while nothing would hear them.
    pub fn sample_rate(&self) -> Option<f64> {
        self.feed.as_ref().map(Feed::sample_rate)
    }

    /// Plays interleaved stereo, made at [`sample_rate`](Self::sample_rate).
    pub fn play(&mut self, samples: &[i16], settings: &Sound, notices: &mut Notices) {
        self.resting_since = None;
        if let Some(feed) = &mut self.feed {
            feed.push(samples, settings.gain());
            self.depth = Some(feed.depth());
        }
        let latency = Duration::from_millis(settings.latency_ms.0.into());
        let latency = self.device_latency(latency);
        if self.keeper.take_if(|old| old.latency != latency).is_some() {
            self.feed = None;
        }
        let keeper = self.keeper.get_or_insert_with(|| Keeper::start(latency));
        if let Ok(news) = keeper.news.try_recv() {
            self.hear(news, notices);
        }
    }

    /// The latency to open the device with. A deeper queue is no help to a device whose own thread
    /// is kept waiting, so that is reopened with longer blocks, until the next pause.
    fn device_latency(&mut self, wanted: Duration) -> Duration {
        if let Some(feed) = self.feed.as_ref().filter(|feed| feed.device_is_late()) {
            self.raised_latency = (feed.depth().least() * 3).min(depth::MOST);
        }
        wanted.max(self.raised_latency)
    }

    /// To be called instead of [`play`](Self::play) while the game is silent.
    pub fn rest(&mut self) {
        if self
            .resting_since
            .get_or_insert_with(Instant::now)
            .elapsed()
            > CLOSE_AFTER
        {
            (self.keeper, self.feed) = (None, None);
            self.raised_latency = Duration::ZERO;
        } else if let Some(feed) = &mut self.feed {
            feed.rest();
        }
    }

    /// The state of the queue, for the log.
    pub fn health(&self) -> String {
        let describe = |feed: &Feed| {
            let (queued, gaps) = (feed.queued().as_millis(), feed.gaps());
            let correction = feed.correction() * 100.0;
            let depth = feed.depth().present().as_millis();
            format!("queued_ms={queued} gaps={gaps} correction={correction:+.3}% depth_ms={depth}")
        };
        self.feed.as_ref().map_or("silent".to_owned(), describe)
    }

    fn hear(&mut self, news: News, notices: &mut Notices) {
        let had_warned = self.has_warned;
        (self.feed, self.has_warned) = match news {
            News::Opened(mut feed) => {
                if let Some(depth) = self.depth.filter(|it| it.least() == feed.depth().least()) {
                    feed.resume_at(depth);
                }
                if had_warned {
                    notices.tell("Sound is back");
                }
                (Some(feed), false)
            }
            News::Unavailable(cause) => {
                if !had_warned {
                    notices.warn_briefly(format!("No sound, playing on without it: {cause}"));
                }
                (None, true)
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_device_is_reported_once_and_used_when_it_returns() {
        let latency = Duration::from_millis(50);
        let (mut audio, mut notices) = (Audio::default(), Notices::default());
        for attempt in 0..3 {
            audio.hear(News::Unavailable(format!("try {attempt}")), &mut notices);
        }
        assert_eq!(audio.sample_rate(), None);

        audio.hear(
            News::Opened(queue::queue(44_100, Depth::new(latency)).0),
            &mut notices,
        );
        assert_eq!(audio.sample_rate(), Some(44_100.0));
        assert_eq!(
            notices.text(),
            "No sound, playing on without it: try 0\nSound is back"
        );
    }
}
