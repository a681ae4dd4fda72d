//! The C program in `tests/programs`, under a debugger.

use bus::{Cartridge, Machine, Stop};
use debugger::{Context, Debugger, Expression, LineStep, Trap, Trigger};
use hitbox::{Symbols, Tracker};

pub const CDB: &str = include_str!("../programs/bounce.cdb");
pub const NOI: &str = include_str!("../programs/bounce.noi");
pub const SOURCES: [(&str, &str); 3] = [
    ("bounce.c", include_str!("../programs/bounce.c")),
    ("score.c", include_str!("../programs/score.c")),
    ("record.c", include_str!("../programs/record.c")),
];
const FRAMES_TO_STOP: u64 = 10;

pub struct Bounce {
    pub machine: Machine,
    pub debugger: Debugger,
    pub tracker: Tracker,
}

impl Bounce {
    pub fn new() -> Self {
        Self::with(CDB, true)
    }

    pub fn with(cdb: &str, has_sources: bool) -> Self {
        let (symbols, _) = Symbols::from_files(&[("bounce.noi", NOI), ("bounce.cdb", cdb)]);
        let symbols = symbols.with_sources(|file| {
            let (_, text) = SOURCES.iter().find(|(name, _)| file.is_named(name))?;
            has_sources.then(|| text.to_string())
        });
        let rom = include_bytes!("../programs/bounce.gb").to_vec();
        let machine = Machine::new(Cartridge::new(rom).unwrap());
        let mut debugger = Debugger::default();
        debugger.catch_up(&machine, &symbols);
        let tracker = Tracker::new(Vec::new(), &symbols, &machine);
        Self {
            machine,
            debugger,
            tracker,
        }
    }

    /// Stopped at a breakpoint, which is then taken away.
    pub fn at(breakpoint: &str) -> Self {
        let mut bounce = Self::new();
        assert!(bounce.run_to(Trigger::Execute, breakpoint), "{breakpoint}");
        bounce
    }

    pub fn context(&self) -> Context<'_> {
        self.debugger
            .context(&self.machine)
            .with_tracker(&self.tracker)
    }

    pub fn run_to(&mut self, trigger: Trigger, trap: &str) -> bool {
        self.debugger.traps = vec![Trap::parse(trigger, trap, &self.context()).unwrap()];
        let has_stopped = self.resume();
        self.debugger.traps.clear();
        has_stopped
    }

    /// Runs to the next stop, if there is one soon.
    pub fn resume(&mut self) -> bool {
        let end = self.machine.frame_number() + FRAMES_TO_STOP;
        while self.machine.frame_number() < end {
            if self.machine.run_frame(&mut self.debugger) == Stop::Probe
                && !self.debugger.dismiss_stop(&self.machine, &self.tracker)
            {
                return true;
            }
        }
        false
    }

    /// Takes a step, and names where it ends.
    pub fn step(&mut self, step: LineStep) -> String {
        self.debugger.step_line(step, &self.machine);
        assert!(self.resume());
        self.stack().split(' ').next().unwrap().to_owned()
    }

    /// The frames that have a line, as `move:33 main:74`.
    pub fn stack(&self) -> String {
        let context = self.context();
        let frames = context.stack().iter();
        let frames = frames.filter_map(|it| Some(format!("{}:{}", it.name, it.line?.number)));
        frames.collect::<Vec<_>>().join(" ")
    }

    /// The text of an expression's value or error.
    pub fn print(&self, text: &str) -> String {
        let context = self.context();
        match text
            .parse()
            .and_then(|it: Expression| it.evaluate(&context))
        {
            Ok(value) => value.text(context.program(), &self.machine),
            Err(error) => error.to_string(),
        }
    }

    #[track_caller]
    pub fn check(&self, cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            assert_eq!(self.print(text), *expected, "{text}");
        }
    }
}
