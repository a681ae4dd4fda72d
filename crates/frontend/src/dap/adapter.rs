//! Answers the editor's requests, and tells it when the game stops and goes on.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bus::{BREAK, CONTINUE, Flow};
use dapts::SetExceptionBreakpointsArguments;
use debugger::{Cause, LineStep, NO_CDB, Step};
use hitbox::ContactEvent;
use serde_json::{Value, from_value, json};
use session::{DebugCommand, Retreat, Session};

use super::breakpoints::{Breakpoints, Wish};
use super::looking::View;
use super::wire::{self, Incoming, Outbox};
use crate::disk::source;
use crate::game::{Game, Host};

/// The console has one thread.
const THREAD: u32 = 1;
const HIT_FILTER: &str = "hit";
/// An editor that is told of the end expects a reply to its `disconnect`.
const TIME_TO_DISCONNECT: Duration = Duration::from_secs(1);

/// What the editor believes that the game is doing.
#[derive(Clone, Copy, PartialEq)]
enum Belief {
    /// It waits for the editor's breakpoints.
    Unstarted,
    /// It runs, and if it stops with no other cause, this is the reason.
    Running(&'static str),
    /// It stands at this moment.
    Stopped(u64),
}

pub struct Adapter {
    inbox: Receiver<Incoming>,
    outbox: Outbox,
    breakpoints: Breakpoints,
    view: View,
    belief: Belief,
    is_configured: bool,
    has_host: bool,
    is_over: bool,
    has_disconnected: bool,
    stops_on_entry: bool,
    /// What the editor has asked for, and what the host has been told.
    stops_on_hit: [bool; 2],
    /// The frame of the last hit that was stopped at. Going back to its test replays those up to it.
    last_hit: Option<u64>,
    has_told_crash: bool,
    messages_told: u64,
}

impl Adapter {
    pub fn new() -> Self {
        let mut view = View::default();
        view.first_line = 1;
        Self {
            inbox: wire::listen(),
            outbox: Outbox::default(),
            breakpoints: Breakpoints::default(),
            view,
            belief: Belief::Unstarted,
            is_configured: false,
            has_host: false,
            is_over: false,
            has_disconnected: false,
            stops_on_entry: false,
            stops_on_hit: [false; 2],
            last_hit: None,
            has_told_crash: false,
            messages_told: 0,
        }
    }

    /// Answers what needs no game, until a `launch` comes. None if the editor leaves first.
    pub fn await_launch(&mut self) -> Option<(i64, Value)> {
        while !self.is_over {
            match self.inbox.recv().ok()? {
                Incoming {
                    seq,
                    command,
                    arguments: Ok(arguments),
                } if command == "launch" => return Some((seq, arguments)),
                request => self.answer(request, None),
            }
        }
        None
    }

    pub fn refuse_launch(&mut self, seq: i64, error: anyhow::Error) {
        self.outbox.reply(seq, "launch", Err(error));
    }

    pub fn accept_launch(&mut self, seq: i64, stops_on_entry: bool, game: &Game) {
        let symbols = game.session.symbols();

        self.view.sources = source::find(symbols, game.files.sources.rom.as_deref());
        self.stops_on_entry = stops_on_entry;
        let warnings = game.files.warnings.iter().map(String::as_str);
        for warning in warnings.chain(symbols.program().is_none().then_some(NO_CDB)) {
            self.outbox.output("important", warning);
        }
        self.outbox.reply(seq, "launch", Ok(Value::Null));
    }

    /// Whether [`attend`](Self::attend) has been called.
    pub fn has_host(&self) -> bool {
        self.has_host
    }

    /// Shows a line in the editor's console.
    pub fn tell(&mut self, text: &str) {
        self.outbox.output("console", text);
    }

    /// Serves the requests that have come, and says whether to go on. If it `may_wait`, it returns
    /// only when there are frames to run.
    pub fn attend(&mut self, host: &mut dyn Host, may_wait: bool) -> Flow {
        if !std::mem::replace(&mut self.has_host, true) {
            host.set_paused(true);
            let session = &mut host.game().session;
            session.set_debugging(true);
            for breakpoint in self.breakpoints.settle_early(session, self.view.first_line) {
                self.outbox.event(
                    "breakpoint",
                    json!({"reason": "changed", "breakpoint": breakpoint}),
                );
            }
        }
        while !self.is_over && !self.outbox.is_closed {
            self.follow(host);
            self.outbox.flush();
            let request = match may_wait && host.is_paused() {
                true => self.inbox.recv().map_err(TryRecvError::from),
                false => self.inbox.try_recv(),
            };
            match request {
                Ok(request) => self.answer(request, Some(host)),
                Err(TryRecvError::Empty) => return CONTINUE,
                Err(TryRecvError::Disconnected) => self.is_over = true,
            }
        }
        BREAK
    }

    /// Says that the game has ended, as when its window is closed.
    pub fn finish(&mut self) {
        self.outbox.event("exited", json!({"exitCode": 0}));
        self.outbox.event("terminated", Value::Null);
        self.outbox.flush();
        while !self.has_disconnected
            && let Ok(request) = self.inbox.recv_timeout(TIME_TO_DISCONNECT)
        {
            self.answer(request, None);
        }
    }

    fn answer(
        &mut self,
        Incoming {
            seq,
            command,
            arguments,
        }: Incoming,
        host: Option<&mut dyn Host>,
    ) {
        let outcome = arguments.map_err(|why| anyhow!(why));
        let outcome = outcome.and_then(|arguments| self.configure(&command, arguments, host));
        self.outbox.reply(seq, &command, outcome);
    }

    /// The requests that may come before there is a game.
    fn configure(
        &mut self,
        command: &str,
        arguments: Value,
        host: Option<&mut dyn Host>,
    ) -> Result<Value> {
        let first_line = self.view.first_line;
        let wishes = match command {
            "setBreakpoints" => Wish::lines(from_value(arguments)?, first_line),
            "setFunctionBreakpoints" => Wish::functions(from_value(arguments)?),
            "setDataBreakpoints" => Wish::data(from_value(arguments)?),
            "initialize" => {
                self.view.first_line = (arguments["linesStartAt1"] != false).into();
                self.outbox.event("initialized", Value::Null);
                return Ok(capabilities());
            }
            "setExceptionBreakpoints" => {
                let SetExceptionBreakpointsArguments { filters, .. } = from_value(arguments)?;
                self.stops_on_hit[0] = filters.iter().any(|it| it == HIT_FILTER);
                return Ok(Value::Null);
            }
            "configurationDone" | "disconnect" | "terminate" => {
                self.is_configured = true;
                self.is_over = command != "configurationDone";
                self.has_disconnected = command == "disconnect";
                return Ok(Value::Null);
            }
            "threads" => return Ok(json!({"threads": [{"id": THREAD, "name": "Game Boy"}]})),
            _ => {
                let host = host.with_context(|| {
                    format!("{command:?} is not known, or needs a game to be launched first")
                })?;
                return self.control(command, arguments, host);
            }
        };
        Ok(self
            .breakpoints
            .set(wishes, host.map(|it| &mut it.game().session), first_line))
    }

    /// The requests that move the game.
    fn control(&mut self, command: &str, arguments: Value, host: &mut dyn Host) -> Result<Value> {
        let by_instruction = arguments["granularity"] == "instruction";
        let step = |line, instruction| match by_instruction {
            true => DebugCommand::Step(instruction),
            false => DebugCommand::StepLine(line),
        };
        match command {
            "continue" => {
                self.resume(host, "pause", DebugCommand::CancelStep);
                return Ok(json!({"allThreadsContinued": true}));
            }
            "next" => self.resume(host, "step", step(LineStep::Over, Step::Over)),
            "stepIn" => self.resume(host, "step", step(LineStep::Into, Step::Into)),
            "stepOut" => self.resume(host, "step", step(LineStep::Out, Step::Out)),
            "pause" => {
                self.belief = Belief::Running("pause");
                host.set_paused(true);
            }
            "stepBack" if by_instruction => self.retreat(host, Retreat::Instruction),
            "stepBack" => self.retreat(host, Retreat::Line(LineStep::Over)),
            "reverseContinue" => self.retreat(host, Retreat::ToTrap),
            _ => return self.look(command, arguments, &host.game().session),
        }
        Ok(Value::Null)
    }

    fn look(&mut self, command: &str, arguments: Value, session: &Session) -> Result<Value> {
        let context = &session.context();
        ensure!(command != "launch", "a game has been launched already");
        Ok(match command {
            "stackTrace" => self.view.stack(from_value(arguments)?, context),
            "scopes" => self.view.scopes(from_value(arguments)?, context)?,
            "variables" => self
                .view
                .variables(from_value(arguments)?, context, session.scene())?,
            "evaluate" => self.view.evaluate(from_value(arguments)?, context)?,
            "dataBreakpointInfo" => self
                .view
                .data_breakpoint_info(from_value(arguments)?, context)?,
            _ => bail!("{command:?} is not a request that Pocketbox serves"),
        })
    }

    fn resume(&mut self, host: &mut dyn Host, reason: &'static str, command: DebugCommand) {
        host.game().session.apply(command);
        self.belief = Belief::Running(reason);
        host.set_paused(false);
    }

    fn retreat(&mut self, host: &mut dyn Host, retreat: Retreat) {
        (self.belief, self.last_hit) = (Belief::Running("step"), None);
        if let Ok(Some(note)) | Err(note) = host
            .retreat(retreat)
            .as_ref()
            .map_err(String::as_str)
            .copied()
        {
            self.tell(note);
        }
    }

    /// Brings the editor's belief up to date. The player can also pause and rewind, in the window.
    fn follow(&mut self, host: &mut dyn Host) {
        let [wanted, told] = &mut self.stops_on_hit;
        if std::mem::replace(told, *wanted) != *wanted {
            host.set_pause_on_hit(*wanted);
        }
        let session = &host.game().session;
        let untold = session.message_count().saturating_sub(self.messages_told);
        let messages: Vec<_> = session.messages().rev().take(untold as usize).collect();
        for message in messages.into_iter().rev() {
            self.outbox.output("stdout", &message.text);
        }
        self.messages_told = session.message_count();
        let (now, has_crashed) = (session.machine().dots(), session.lock_up().is_some());
        if std::mem::replace(&mut self.has_told_crash, has_crashed) != has_crashed && has_crashed {
            host.set_paused(true);
        }
        match (self.belief, host.is_paused()) {
            (Belief::Unstarted, _) if self.is_configured => self.start(host),
            (Belief::Running(reason), true) => self.announce_stop(host, reason),
            (Belief::Stopped(moment), true) if moment != now => self.announce_stop(host, "step"),
            (Belief::Stopped(_), false) => {
                self.belief = Belief::Running("pause");
                self.outbox.event(
                    "continued",
                    json!({"threadId": THREAD, "allThreadsContinued": true}),
                );
            }
            _ => {}
        }
    }

    /// The entry of a C program is its `main`.
    fn start(&mut self, host: &mut dyn Host) {
        // Without this, Helix has no thread to ask about at the first stop.
        self.outbox
            .event("thread", json!({"reason": "started", "threadId": THREAD}));
        let context = host.game().session.context();
        let main = context
            .code()
            .functions()
            .iter()
            .find(|it| it.name == "main");
        match (self.stops_on_entry, main.map(|main| main.start)) {
            (false, _) => self.resume(host, "pause", DebugCommand::CancelStep),
            (true, Some(main)) => self.resume(host, "entry", DebugCommand::Step(Step::To(main))),
            (true, None) => self.belief = Belief::Running("entry"),
        }
        self.follow(host);
    }

    fn announce_stop(&mut self, host: &mut dyn Host, expected: &'static str) {
        let session = &host.game().session;
        let cause = session.debugger().cause(session.machine());
        let described = cause.map(|it| it.describe(session.machine(), session.symbols()));
        let (reason, text) = match (
            session.lock_up(),
            cause,
            new_hit(session).filter(|_| self.stops_on_hit[0]),
        ) {
            (Some(crash), ..) => ("exception", Some(crash)),
            (_, Some(Cause::Breakpoint | Cause::Marker), _) => ("breakpoint", described),
            (_, Some(Cause::Access { .. }), _) => ("data breakpoint", described),
            (_, None, Some(hit)) if self.last_hit >= Some(hit.frame) => {
                self.belief = Belief::Running(expected);
                host.set_paused(false);
                return self.follow(host);
            }
            (_, None, Some(hit)) => {
                self.retreat(host, Retreat::ToTest(hit));
                self.last_hit = Some(hit.frame);
                (
                    "exception",
                    Some(format!("{} hits {} in frame {}", hit.a, hit.b, hit.frame)),
                )
            }
            _ => (expected, None),
        };
        self.view.forget();
        self.belief = Belief::Stopped(host.game().session.machine().dots());
        let mut body = json!({"reason": reason, "threadId": THREAD, "allThreadsStopped": true});
        if let Some(text) = text {
            body["description"] = text.into();
        }
        self.outbox.event("stopped", body);
    }
}

/// A hit that began in the frame which has just ended.
fn new_hit(session: &Session) -> Option<ContactEvent> {
    let frame = session.machine().frame_number().checked_sub(1)?;
    let mut contacts = session.contacts().iter().copied();
    contacts.find(|contact| contact.hit && contact.frame == frame)
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsFunctionBreakpoints": true,
        "supportsDataBreakpoints": true,
        "supportsStepBack": true,
        "supportsSteppingGranularity": true,
        "supportsEvaluateForHovers": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{"filter": HIT_FILTER, "label": "Hits", "default": false}],
    })
}
