//! Breakpoints and watchpoints.

use bus::{Access, Machine};
use symbols::{Line, Place, PlaceError, Span, Symbols};

use crate::site::Site;
use crate::{Context, Expression, ExpressionError};

/// What sets a trap off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trigger {
    /// An instruction there is about to run: a breakpoint.
    #[default]
    Execute,
    /// The CPU read data there.
    Read,
    /// The CPU wrote there.
    Write,
    /// Either of the last two.
    ReadOrWrite,
}

/// A breakpoint or a watchpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trap {
    /// What sets it off.
    pub trigger: Trigger,
    /// Whether it is armed.
    pub is_enabled: bool,
    /// Kept so that it can be found again after a rebuild.
    text: String,
    /// Whether symbols alone cannot find it.
    needs_context: bool,
    site: Option<Site>,
    condition: Option<Expression>,
    doubt: Option<String>,
}

impl Trap {
    /// A trap at what [`Span::parse`] makes of `text`.
    pub fn new(trigger: Trigger, text: &str, symbols: &Symbols) -> Result<Self, PlaceError> {
        let site = Site::Span(Span::parse(text, symbols)?);
        Ok(Self::of(trigger, text, site))
    }

    /// A trap at one place.
    pub fn at(trigger: Trigger, place: Place) -> Self {
        Self::of(trigger, &format!("${place}"), Site::Span(place.into()))
    }

    /// A trap on a run of addresses.
    pub fn over(trigger: Trigger, span: Span) -> Self {
        let text = format!("${}..${:04X}", span.first, span.last);
        Self::of(trigger, &text, Site::Span(span))
    }

    /// Reads `PLACE` or `PLACE if CONDITION`. Besides what [`Span::parse`] takes, a breakpoint's
    /// place can be `file.c:12`, and a watchpoint's any expression that lies in memory.
    pub fn parse(trigger: Trigger, text: &str, context: &Context) -> Result<Self, ExpressionError> {
        let is_word = |&at: &usize| {
            text[..at].ends_with(char::is_whitespace)
                && !text[at + 2..]
                    .starts_with(|it: char| it.is_alphanumeric() || "_./".contains(it))
        };
        let split = text.match_indices("if").map(|(at, _)| at).find(is_word);
        let place = text[..split.unwrap_or(text.len())].trim();
        let trap = Self {
            needs_context: true,
            ..Self::of(trigger, place, Self::find(trigger, place, context)?)
        };
        let Some((before, condition)) = split.map(|at| text.split_at(at + 2)) else {
            return Ok(trap);
        };
        trap.with_condition(condition, context)
            .map_err(|mut error| {
                error.column += before.chars().count();
                error
            })
    }

    /// The same trap, which only stops the run while `condition` is true.
    pub fn with_condition(
        self,
        condition: &str,
        context: &Context,
    ) -> Result<Self, ExpressionError> {
        let condition: Expression = condition.parse()?;
        _ = match self.span().filter(|_| self.trigger == Trigger::Execute) {
            Some(span) => condition.test(&context.supposing(span.first))?,
            None => condition.test(context)?,
        };
        let condition = Some(condition);
        Ok(Self { condition, ..self })
    }

    fn of(trigger: Trigger, text: &str, site: Site) -> Self {
        Self {
            trigger,
            is_enabled: true,
            text: text.trim().to_owned(),
            needs_context: false,
            site: Some(site),
            condition: None,
            doubt: None,
        }
    }

    fn find(trigger: Trigger, text: &str, context: &Context) -> Result<Site, ExpressionError> {
        match trigger {
            Trigger::Execute => Site::of_code(text, context),
            _ => Site::of_data(text, context),
        }
    }

    /// Where it was asked for.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it is, or the first of several places. None while its symbol is gone.
    pub fn span(&self) -> Option<Span> {
        self.site.as_ref().map(Site::first)
    }

    /// The line of C that it stops at, if it was asked for by line.
    pub fn line(&self) -> Option<Line> {
        match &self.site {
            Some(Site::Statements(statements)) => Some(statements[0].line),
            _ => None,
        }
    }

    /// What must be true for it to stop the run.
    pub fn condition(&self) -> Option<&Expression> {
        self.condition.as_ref()
    }

    /// Why its condition could not be told, and so let the run go on, the last time that happened.
    pub fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }

    /// Follows its symbol to where a new build has it.
    pub fn rebind(&mut self, symbols: &Symbols) {
        if !self.needs_context {
            self.site = Span::parse(&self.text, symbols).ok().map(Site::Span);
        }
    }

    /// Keeps a breakpoint on its line of C when lines are added or removed above that.
    pub(crate) fn follow_edits(&mut self, before: &Symbols, after: &Symbols) {
        let moved = || {
            let (path, number) = self
                .text
                .rsplit_once(':')
                .filter(|_| self.line().is_some())?;
            let [old, new] = [before, after].map(|symbols| {
                let files = symbols.program()?.files();
                files.iter().find(|file| file.is_named(path.trim()))
            });
            let number = old?.line_after_edit(number.trim().parse().ok()?, new?)?;
            Some(format!("{path}:{number}"))
        };
        if let Some(text) = moved() {
            self.text = text;
        }
    }

    /// Finds its place again, as [`rebind`](Self::rebind) does, for one from [`parse`](Self::parse).
    pub(crate) fn rebind_in(&mut self, context: &Context) {
        if self.needs_context {
            self.site = Self::find(self.trigger, &self.text, context).ok();
        }
    }

    /// Whether it is a breakpoint at `place`, whatever its condition.
    pub fn stops_at(&self, place: Place) -> bool {
        self.trigger == Trigger::Execute && self.covers(place)
    }

    /// Whether the instruction at `pc`, which is about to run, sets it off.
    pub(crate) fn is_reached(&self, pc: Place, machine: &Machine) -> bool {
        self.stops_at(pc)
            && match &self.site {
                Some(Site::Statements(all)) => {
                    all.iter().any(|it| it.begins(pc, &machine.registers()))
                }
                _ => true,
            }
    }

    /// Whether `access` sets it off, with these banks mapped.
    pub(crate) fn catches(&self, access: Access, banks: Banks) -> bool {
        self.is_set_off(access, |address| banks.place(address))
    }

    /// Whether `access` would set it off, were its bank mapped.
    pub fn watches(&self, access: Access) -> bool {
        self.is_set_off(access, Place::from)
    }

    fn is_set_off(&self, access: Access, place_of: impl Fn(u16) -> Place) -> bool {
        let is_of_kind = match self.trigger {
            Trigger::Execute => false,
            Trigger::Read => !access.is_write,
            Trigger::Write => access.is_write,
            Trigger::ReadOrWrite => true,
        };
        let aliases = [access.address, without_echo(access.address)];
        is_of_kind && aliases.into_iter().any(|it| self.covers(place_of(it)))
    }

    /// Whether its condition, if it has one, is true.
    pub(crate) fn holds(&mut self, context: &Context) -> bool {
        let verdict = self
            .condition
            .as_ref()
            .map_or(Ok(Ok(true)), |it| it.test(context));
        verdict
            .unwrap_or_else(|error| Err(error.message))
            .unwrap_or_else(|reason| {
                self.doubt = Some(reason);
                false
            })
    }

    fn covers(&self, place: Place) -> bool {
        self.is_enabled && self.site.as_ref().is_some_and(|site| site.contains(place))
    }
}

/// The banks that an instruction finds mapped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Banks {
    rom: u16,
    ram: u16,
}

impl Banks {
    pub fn of(machine: &Machine) -> Self {
        let [rom, ram] =
            [0x4000, 0xA000].map(|address| machine.cartridge().bank_at(address) as u16);
        Self { rom, ram }
    }

    pub fn place(self, address: u16) -> Place {
        Place::in_bank(if address < 0x8000 { self.rom } else { self.ram }, address)
    }
}

/// Work RAM answers a second time at $E000-$FDFF.
pub(crate) fn without_echo(address: u16) -> u16 {
    match address {
        0xE000..0xFE00 => address - 0x2000,
        _ => address,
    }
}
