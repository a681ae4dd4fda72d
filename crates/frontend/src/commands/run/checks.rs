//! The expressions of a run: where it stops, what must hold, and what is printed.

use anyhow::{Result, anyhow};
use debugger::{Context, Expression, ExpressionError, Span, Trap, Trigger, Value};
use session::{DebugCommand, Session};

use super::report::Stopped;
use crate::commands::Failure;

const HEADING: &str = "Expressions, which read as in C: 'ball.dx < 0 && lives == 3'";

#[derive(clap::Args)]
#[group(id = "checks")]
#[command(next_help_heading = HEADING)]
pub struct Options {
    /// Stop at an address, a symbol, a C function or file.c:LINE; repeatable
    #[arg(long = "break", value_name = "PLACE [if EXPR]")]
    breakpoints: Vec<String>,

    /// Stop after the first picture at which this is true
    #[arg(long, value_name = "EXPR", value_parser = parse, allow_hyphen_values = true)]
    until: Option<Expression>,

    /// Stop with status 3 after the first picture at which this is false; repeatable
    #[arg(long, value_name = "EXPR", value_parser = parse, allow_hyphen_values = true)]
    always: Vec<Expression>,

    /// End with status 3 unless this is true at the end; repeatable
    #[arg(long, value_name = "EXPR", value_parser = parse, allow_hyphen_values = true)]
    expect: Vec<Expression>,

    /// Add its value at the end to the report, or with no report, print it; repeatable
    #[arg(long, value_name = "EXPR", value_parser = parse, allow_hyphen_values = true)]
    print: Vec<Expression>,
}

fn parse(text: &str) -> Result<Expression, String> {
    text.parse()
        .map_err(|error: ExpressionError| error.point_at(text))
}

impl Options {
    /// Whether there is any expression, and so perhaps a question about entities.
    pub fn is_used(&self) -> bool {
        !self.breakpoints.is_empty() || self.expressions().next().is_some()
    }

    pub fn wants_pictures(&self) -> bool {
        self.until.is_some() || !self.always.is_empty()
    }

    fn expressions(&self) -> impl Iterator<Item = (&str, &Expression)> {
        let lists = [
            ("--until", self.until.as_slice()),
            ("--always", &self.always),
            ("--expect", &self.expect),
            ("--print", &self.print),
        ];
        (lists.into_iter()).flat_map(|(option, list)| list.iter().map(move |it| (option, it)))
    }
}

/// The moment that `--print`, `--expect` and `--peek` describe.
#[derive(Clone)]
pub struct End {
    session: Session,
    frame: u64,
}

impl End {
    pub fn context(&self) -> Context<'_> {
        let context = self.session.context().with_frame_number(self.frame);
        match is_trapped(&self.session) {
            true => context,
            false => context.globals_first(),
        }
    }
}

fn is_trapped(session: &Session) -> bool {
    session.debugger().cause(session.machine()).is_some()
}

/// The checks of a run in progress.
pub struct Checks<'a> {
    options: &'a Options,
    /// Why they have ended the run, and the game at the picture that decided it.
    stop: Option<(Stopped, End)>,
    /// For each `--always`, why it could not be told, until a picture has told.
    untold: Vec<Option<String>>,
    has_had_profile: bool,
    failures: Vec<String>,
}

impl<'a> Checks<'a> {
    /// Sets the breakpoints. A name that means nothing is refused here, before any frame is run.
    pub fn start(options: &'a Options, session: &mut Session) -> Result<Self> {
        let context = session.context().globals_first();
        let trap = |text: &String| {
            Trap::parse(Trigger::Execute, text, &context).map_err(mistake("--break", text))
        };
        let traps: Vec<_> = options
            .breakpoints
            .iter()
            .map(trap)
            .collect::<Result<_>>()?;
        for (option, expression) in options.expressions() {
            let checked = match option {
                "--print" => expression.evaluate(&context).map(drop),
                _ => expression.test(&context).map(drop),
            };
            // What a name means at a breakpoint is only known there.
            let is_at_end = matches!(option, "--print" | "--expect");
            let fits = |span: Span| expression.evaluate(&context.supposing(span.first)).is_ok();
            if !(is_at_end && traps.iter().filter_map(Trap::span).any(fits)) {
                checked.map_err(mistake(option, expression.text()))?;
            }
        }

        session.set_debugging(!traps.is_empty());
        session.apply(DebugCommand::SetTraps(traps));
        Ok(Self {
            options,
            stop: None,
            untold: vec![Some("no picture was finished".to_owned()); options.always.len()],
            has_had_profile: false,
            failures: Vec::new(),
        })
    }

    /// Looks at a finished picture.
    pub fn picture(&mut self, frame: u64, session: &Session) -> Result<()> {
        if self.stop.is_some() {
            return Ok(());
        }
        let context = session.context().globals_first().with_frame_number(frame);
        let mut stopped = None;
        self.has_had_profile |= session.scene().profile.is_some();
        for (always, untold) in self.options.always.iter().zip(&mut self.untold) {
            let verdict = test("--always", always, &context)?;
            if verdict == Ok(false) {
                self.failures.push(format!(
                    "--always {} is false in frame {frame}",
                    quoted(always)
                ));
                stopped = Some(Stopped::Always);
            }
            *untold = untold.take().and(verdict.err());
        }
        if let Some(until) = &self.options.until
            && test("--until", until, &context)? == Ok(true)
        {
            stopped.get_or_insert(Stopped::Until);
        }
        // The run goes on to the end of the frame, in which the game may change what was seen.
        self.stop = stopped.map(|why| {
            (
                why,
                End {
                    session: session.clone(),
                    frame,
                },
            )
        });
        Ok(())
    }

    pub fn stopped(&self) -> Option<Stopped> {
        self.stop.as_ref().map(|&(why, _)| why)
    }

    /// Whether it was a `--break` that ended the run.
    pub fn is_at_breakpoint(&self, session: &Session) -> bool {
        self.stop.is_none() && is_trapped(session)
    }

    /// The picture that stopped the run, or else `session` as it stands.
    pub fn end(&self, session: &Session) -> End {
        let as_it_stands = || End {
            session: session.clone(),
            frame: session.machine().frame_number(),
        };
        self.stop
            .as_ref()
            .map_or_else(as_it_stands, |(_, end)| end.clone())
    }

    /// Each `--print` with its value.
    pub fn printed(&self, context: &Context) -> Result<Vec<(&'a str, Value)>> {
        let print = |expression: &'a Expression| {
            let text = expression.text();
            let value = expression
                .evaluate(context)
                .map_err(mistake("--print", text))?;
            if let Some(why) = value.why_unavailable() {
                log::warn!("--print {} is unavailable: {why}", quoted(text));
            }
            Ok((text, value))
        };
        self.options.print.iter().map(print).collect()
    }

    /// Gives the verdict on the whole run, which ends in `context`.
    pub fn judge(&mut self, session: &Session, context: &Context) -> Result<()> {
        for trap in &session.debugger().traps {
            if let Some(doubt) = trap.doubt() {
                log::warn!(
                    "--break {}: the run went on where its condition could not be told: {doubt}",
                    quoted(trap.text())
                );
            }
        }
        let watched = self.options.always.iter().chain(&self.options.until);
        for expression in watched.filter(|it| it.names_a_contact() && !self.has_had_profile) {
            log::warn!(
                "{} saw no named entity: no profile applied to any picture",
                quoted(expression)
            );
        }
        // A check that never ran must not pass.
        for (always, untold) in self.options.always.iter().zip(&self.untold) {
            let failure = |why| format!("--always {} could never be told: {why}", quoted(always));
            self.failures.extend(untold.as_ref().map(failure));
        }
        for expect in &self.options.expect {
            let outcome = match test("--expect", expect, context)? {
                Ok(true) => continue,
                Ok(false) => "is false".to_owned(),
                Err(why) => format!("cannot be told: {why}"),
            };
            self.failures
                .push(format!("--expect {} {outcome}", quoted(expect)));
        }
        Failure::unless_empty(&self.failures)
    }
}

fn test(option: &str, expression: &Expression, context: &Context) -> Result<Result<bool, String>> {
    expression
        .test(context)
        .map_err(mistake(option, expression.text()))
}

pub fn mistake(option: &str, text: &str) -> impl FnOnce(ExpressionError) -> anyhow::Error {
    move |error| {
        anyhow!(Failure::Usage(format!(
            "{option}: {}",
            error.point_at(text)
        )))
    }
}

fn quoted(text: impl ToString) -> String {
    format!("'{}'", text.to_string().replace(char::is_control, " "))
}
