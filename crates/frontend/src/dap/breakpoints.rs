//! The editor's breakpoints. It sets them a group at a time, and each group replaces the last.

use std::collections::BTreeMap;

use dapts::{
    DataBreakpointAccessType, SetBreakpointsArguments, SetDataBreakpointsArguments,
    SetFunctionBreakpointsArguments,
};
use debugger::{Context, ExpressionError, Trap, Trigger};
use serde_json::{Value, json};
use session::{DebugCommand, Session};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    File(String),
    Functions,
    Data,
}

/// A breakpoint as the editor asks for it.
pub struct Wish {
    trigger: Trigger,
    place: String,
    condition: Option<String>,
}

impl Wish {
    pub fn lines(arguments: SetBreakpointsArguments, first_line: u32) -> (Group, Vec<Self>) {
        let path = arguments
            .source
            .path
            .or(arguments.source.name)
            .unwrap_or_default();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let wishes = arguments.breakpoints.into_iter().flatten().map(|it| Self {
            trigger: Trigger::Execute,
            // The compiler's own spelling, which no space can split.
            place: format!(
                "./{}:{}",
                name.replace(char::is_whitespace, "_"),
                it.line.saturating_add(1 - first_line)
            ),
            condition: it.condition,
        });
        (Group::File(path.clone()), wishes.collect())
    }

    pub fn functions(arguments: SetFunctionBreakpointsArguments) -> (Group, Vec<Self>) {
        let wishes = arguments.breakpoints.into_iter().map(|it| Self {
            trigger: Trigger::Execute,
            place: it.name,
            condition: it.condition,
        });
        (Group::Functions, wishes.collect())
    }

    pub fn data(arguments: SetDataBreakpointsArguments) -> (Group, Vec<Self>) {
        let wishes = arguments.breakpoints.into_iter().map(|it| Self {
            trigger: match it.access_type {
                Some(DataBreakpointAccessType::Read) => Trigger::Read,
                Some(DataBreakpointAccessType::ReadWrite) => Trigger::ReadOrWrite,
                _ => Trigger::Write,
            },
            place: it.data_id,
            condition: it.condition,
        });
        (Group::Data, wishes.collect())
    }

    fn trap(&self, context: &Context) -> Result<Trap, ExpressionError> {
        let trap = Trap::parse(self.trigger, &self.place, context)?;
        match self.condition.as_deref().filter(|it| !it.trim().is_empty()) {
            Some(condition) => trap.with_condition(condition, context),
            None => Ok(trap),
        }
    }
}

/// The traps that are the editor's. The window's inspector may have set others.
#[derive(Default)]
pub struct Breakpoints {
    traps: BTreeMap<Group, Vec<Trap>>,
    /// What was asked for before there was a game, with the id of the first of each group.
    early: BTreeMap<Group, (usize, Vec<Wish>)>,
    ids_used: usize,
}

impl Breakpoints {
    /// Gives the reply, which says of each wish whether and where it was met.
    pub fn set(
        &mut self,
        (group, wishes): (Group, Vec<Wish>),
        session: Option<&mut Session>,
        first_line: u32,
    ) -> Value {
        let first_id = self.ids_used + 1;
        self.ids_used += wishes.len();
        let replies = match session {
            Some(session) => self.settle(group, (first_id, wishes), session, first_line),
            None => {
                self.early.insert(group, (first_id, wishes));
                (first_id..=self.ids_used)
                    .map(|id| json!({"id": id, "verified": false, "reason": "pending"}))
                    .collect()
            }
        };
        json!({"breakpoints": replies})
    }

    /// Sets those that came before the game, and describes each anew.
    pub fn settle_early(&mut self, session: &mut Session, first_line: u32) -> Vec<Value> {
        let early = std::mem::take(&mut self.early).into_iter();
        early
            .flat_map(|(group, wishes)| self.settle(group, wishes, session, first_line))
            .collect()
    }

    fn settle(
        &mut self,
        group: Group,
        (first_id, wishes): (usize, Vec<Wish>),
        session: &mut Session,
        first_line: u32,
    ) -> Vec<Value> {
        let context = session.context();
        let outcomes: Vec<_> = wishes.iter().map(|wish| wish.trap(&context)).collect();
        let replies = (first_id..).zip(&outcomes).map(|(id, outcome)| {
            match outcome.as_ref().map(Trap::line) {
                Ok(Some(line)) => {
                    json!({"id": id, "verified": true, "line": line.number - 1 + first_line})
                }
                Ok(None) => json!({"id": id, "verified": true}),
                Err(error) => json!({"id": id, "verified": false, "message": error.to_string()}),
            }
        });
        let replies = replies.collect();

        let new: Vec<_> = outcomes.into_iter().flatten().collect();
        let old = self.traps.insert(group, new.clone()).unwrap_or_default();
        let is_old = |trap: &Trap| {
            old.iter()
                .any(|it| (it.text(), it.condition()) == (trap.text(), trap.condition()))
        };
        let kept = session.debugger().traps.iter().filter(|trap| !is_old(trap));
        let traps = kept.cloned().chain(new).collect();
        session.apply(DebugCommand::SetTraps(traps));
        replies
    }
}
