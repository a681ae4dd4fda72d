//! The replies that describe a stopped game: its stack, its variables and the value of an expression.

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use dapts::{
    DataBreakpointInfoArguments, EvaluateArguments, ScopesArguments, StackTraceArguments,
    VariablesArguments,
};
use debugger::{Context, Expression, StackFrame, Value, child_path};
use hitbox::{Entity, Scene};
use serde_json::{Value as Json, json};

const REGISTERS: [&str; 10] = [
    "A", "F", "BC", "DE", "HL", "SP", "PC", "IME", "ROMBANK", "LY",
];

/// Something that the editor can open, and knows by its index plus one.
enum Container {
    Locals(usize),
    Globals,
    Registers,
    Entities,
    /// The label of an entity.
    Entity(String),
    /// With an expression for it.
    Value(String, Value),
}

/// A row of a container: a name, an expression for it, and its value.
type Row = (String, String, Value);

/// What the editor has been told of since the game stopped.
#[derive(Default)]
pub struct View {
    containers: Vec<Container>,
    /// The path of each of the program's files, if it was found.
    pub sources: Vec<Option<PathBuf>>,
    /// Whether the editor counts lines and columns from 0 or from 1.
    pub first_line: u32,
}

impl View {
    /// For when the game moves.
    pub fn forget(&mut self) {
        self.containers.clear();
    }

    fn refer_to(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    /// A frame's id is its index plus one.
    pub fn stack(&self, arguments: StackTraceArguments, context: &Context) -> Json {
        let describe = |(id, frame): (u64, &StackFrame)| {
            let mut described = json!({"id": id, "name": frame.name, "line": 0, "column": 0, "presentationHint": "subtle"});
            if let Some(line) = frame.line {
                described = json!({"id": id, "name": frame.name, "line": line.number.saturating_sub(1 - self.first_line), "column": 1});
                described["source"] = json!({"name": context.file_of(&line).map(|it| it.name())});
                if let Some(Some(path)) = self.sources.get(line.file) {
                    described["source"]["path"] = path.to_string_lossy().into();
                }
            }
            described["instructionPointerReference"] = frame.place.to_string().into();
            described
        };
        // An editor shows the first frame's line, and a library's routine has none.
        let frames = (1..)
            .zip(context.stack())
            .skip(context.first_frame_in_c().unwrap_or(0));
        let total = frames.clone().count();
        let frames = frames.skip(arguments.start_frame.unwrap_or(0) as usize);
        let frames = frames.take(
            arguments
                .levels
                .filter(|&it| it > 0)
                .map_or(total, |it| it as usize),
        );
        json!({"stackFrames": frames.map(describe).collect::<Vec<_>>(), "totalFrames": total})
    }

    pub fn scopes(&mut self, arguments: ScopesArguments, context: &Context) -> Result<Json> {
        let scopes = [
            (
                "Locals",
                Container::Locals(frame_index(arguments.frame_id, context)?),
            ),
            ("Globals", Container::Globals),
            ("Entities", Container::Entities),
            ("Registers", Container::Registers),
        ];
        let scopes = scopes.map(|(name, it)| json!({"name": name, "variablesReference": self.refer_to(it), "expensive": false}));
        Ok(json!({"scopes": scopes}))
    }

    pub fn variables(
        &mut self,
        arguments: VariablesArguments,
        context: &Context,
        scene: &Scene,
    ) -> Result<Json> {
        let container = self.container(arguments.variables_reference)?;
        let variables: Vec<_> = if let Container::Entities = container {
            let entity = |entity: &Entity| {
                let label = entity.label.to_string();
                json!({"name": label, "value": "", "variablesReference": self.refer_to(Container::Entity(label.clone()))})
            };
            scene.entities.iter().map(entity).collect()
        } else {
            let rows = rows(container, context)
                .into_iter()
                .skip(arguments.start.unwrap_or(0) as usize);
            let rows = rows.take(
                arguments
                    .count
                    .filter(|&it| it > 0)
                    .map_or(usize::MAX, |it| it as usize),
            );
            let variable = |(name, path, value): Row| {
                let mut variable = self.describe("value", &path, value, context);
                (variable["name"], variable["evaluateName"]) = (name.into(), path.into());
                variable
            };
            rows.map(variable).collect()
        };
        Ok(json!({"variables": variables}))
    }

    pub fn evaluate(&mut self, arguments: EvaluateArguments, context: &Context) -> Result<Json> {
        let value = evaluate(&arguments.expression, arguments.frame_id, context)?;
        Ok(self.describe("result", &arguments.expression, value, context))
    }

    /// A data breakpoint's id is its run of addresses.
    pub fn data_breakpoint_info(
        &self,
        arguments: DataBreakpointInfoArguments,
        context: &Context,
    ) -> Result<Json> {
        let (path, value) = match arguments.variables_reference.filter(|&it| it > 0) {
            Some(reference) => {
                let mut rows = rows(self.container(reference)?, context).into_iter();
                let row = rows.find(|(name, ..)| *name == arguments.name);
                row.map(|(_, path, value)| (path, value))
                    .context("there is no such variable")?
            }
            None => (
                arguments.name.clone(),
                evaluate(&arguments.name, arguments.frame_id, context)?,
            ),
        };
        Ok(match value.span() {
            Some(span) => json!({
                "dataId": format!("${}..${:04X}", span.first, span.last),
                "description": path,
                "accessTypes": ["write", "read", "readWrite"],
            }),
            None => json!({"dataId": null, "description": format!("{path} is not in memory here")}),
        })
    }

    fn container(&self, reference: u32) -> Result<&Container> {
        let index = (reference as usize).checked_sub(1);
        index
            .and_then(|it| self.containers.get(it))
            .context("those variables are gone, as the game has moved")
    }

    fn describe(&mut self, key: &str, path: &str, value: Value, context: &Context) -> Json {
        let (program, machine) = (context.program(), context.machine());
        let text = match value.why_unavailable() {
            Some(why) => format!("unavailable: {why}"),
            None => value.text(program, machine),
        };
        let mut described =
            json!({key: text, "type": value.of_type().to_string(), "variablesReference": 0});
        if value.children(program, machine).next().is_some() {
            described["variablesReference"] = self
                .refer_to(Container::Value(path.to_owned(), value))
                .into();
        }
        described
    }
}

fn rows(container: &Container, context: &Context) -> Vec<Row> {
    let declared = |(variable, value): (&symbols::Variable, Value)| {
        (variable.name.clone(), variable.name.clone(), value)
    };
    let evaluated = |name: &str, path: String| {
        let value = evaluate(&path, None, context).ok()?;
        Some((name.to_owned(), path, value))
    };
    match container {
        Container::Locals(frame) => context.locals(*frame).into_iter().map(declared).collect(),
        Container::Globals => context.globals().into_iter().map(declared).collect(),
        Container::Registers => REGISTERS
            .iter()
            .filter_map(|it| evaluated(it, format!("@{it}")))
            .collect(),
        Container::Entities => Vec::new(),
        Container::Entity(label) => {
            let fields = ["x", "y", "dx", "dy"].iter();
            fields
                .filter_map(|it| evaluated(it, format!("{label:?}.{it}")))
                .collect()
        }
        Container::Value(path, value) => {
            let children = value.children(context.program(), context.machine());
            let row = |(name, child): (String, _)| {
                (
                    name.trim_start_matches('.').to_owned(),
                    child_path(path, &name),
                    child,
                )
            };
            children.map(row).collect()
        }
    }
}

fn evaluate(text: &str, frame_id: Option<u64>, context: &Context) -> Result<Value> {
    let context = match frame_id {
        Some(id) => context.clone().in_frame(frame_index(id, context)?),
        None => context.clone(),
    };
    let value = text
        .parse()
        .and_then(|it: Expression| it.evaluate(&context));
    value.map_err(|error| anyhow!(error.point_at(text)))
}

fn frame_index(id: u64, context: &Context) -> Result<usize> {
    let index = (id as usize)
        .checked_sub(1)
        .filter(|&it| it < context.stack().len());
    index.with_context(|| format!("there is no frame {id}"))
}
