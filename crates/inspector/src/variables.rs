//! Values as a tree, and the expressions that are being watched.

use debugger::{Context, Expression, ExpressionError, Trap, Trigger, Value};
use egui::collapsing_header::CollapsingState;
use egui::text::LayoutJob;
use egui::{Label, Sense, TextFormat, Ui};
use session::{Command, DebugCommand, Frozen, Retreat};
use symbols::{Span, Variable};

use crate::desk::{Desk, Request};
use crate::widgets::{ATTENTION, NAMED, Prompt, fixed_font};

/// How many elements of an array are listed. An expression can reach the rest.
const MOST_CHILDREN: usize = 256;

/// The expressions that are being watched.
#[derive(Default)]
pub struct Watches {
    expressions: Vec<Expression>,
    prompt: Prompt,
}

impl Watches {
    pub fn add(&mut self, text: &str) {
        let new = text
            .parse()
            .ok()
            .filter(|it| !self.expressions.contains(it));
        self.expressions.extend(new);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, context: &Context) {
        for expression in self.expressions.clone() {
            let text = expression.text();
            ui.horizontal_top(|ui| {
                if ui.small_button("×").on_hover_text("Remove").clicked() {
                    self.expressions.retain(|other| *other != expression);
                }
                ui.vertical(|ui| match expression.evaluate(context) {
                    Ok(value) => Tree {
                        desk,
                        context,
                        watches: self,
                    }
                    .show(ui, text, text, &value),
                    Err(error) => _ = ui.colored_label(ATTENTION, format!("{text}: {error}")),
                });
            });
        }
        let parse = |text: &str| -> Result<Expression, ExpressionError> {
            let expression: Expression = text.parse()?;
            expression.evaluate(context).map(|_| expression)
        };
        if let Some(expression) = self.prompt.show(ui, "watch an expression", parse) {
            self.add(expression.text());
        }
        self.prompt.show_error(ui);
        for frozen in desk.session.frozen() {
            let place = frozen.span().first.describe(desk.session.symbols());
            if ui.button(format!("Thaw {place}")).clicked() {
                desk.send(Command::Thaw(frozen.span()));
            }
        }
    }
}

/// A row for each variable.
pub fn list(
    ui: &mut Ui,
    desk: &mut Desk,
    context: &Context,
    variables: Vec<(&Variable, Value)>,
    watches: &mut Watches,
) {
    if variables.is_empty() {
        ui.weak("There are none.");
    }
    let mut tree = Tree {
        desk,
        context,
        watches,
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, (variable, value)) in variables.iter().enumerate() {
        ui.push_id(index, |ui| {
            tree.show(ui, &variable.name, &variable.name, value)
        });
    }
}

/// The buttons for what can be done with a value in memory. `path` is an expression for it.
pub fn actions(ui: &mut Ui, desk: &mut Desk, watches: &mut Watches, path: &str, span: Span) {
    if ui.button("Watch").clicked() {
        watches.add(path);
    }
    let is_frozen = desk.session.frozen().iter().any(|it| it.span() == span);
    let freeze = ui.selectable_label(is_frozen, "Freeze");
    if freeze
        .on_hover_text("Put this value back at each frame")
        .clicked()
    {
        desk.send(match is_frozen {
            true => Command::Thaw(span),
            false => Command::Freeze(Frozen::as_it_is(span, desk.session.machine())),
        });
    }
    if ui.button("Break on write").clicked() {
        desk.send(DebugCommand::AddTrap(Trap::over(Trigger::Write, span)));
    }
    if ui
        .button("Last write")
        .on_hover_text("Go back to the instruction that last wrote it")
        .clicked()
    {
        desk.requests.push(Request::Retreat(Retreat::ToWrite(span)));
    }
}

struct Tree<'a, 'b> {
    desk: &'a mut Desk<'b>,
    context: &'a Context<'a>,
    watches: &'a mut Watches,
}

impl Tree<'_, '_> {
    fn show(&mut self, ui: &mut Ui, name: &str, path: &str, value: &Value) {
        let (program, machine) = (self.context.program(), self.context.machine());
        let mut children = value
            .children(program, machine)
            .take(MOST_CHILDREN)
            .peekable();
        if children.peek().is_none() {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                self.row(ui, name, path, value);
            });
            return;
        }
        let state =
            CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(path), false);
        state
            .show_header(ui, |ui| self.row(ui, name, path, value))
            .body(|ui| {
                for (name, child) in children {
                    self.show(ui, &name, &debugger::child_path(path, &name), &child);
                }
            });
    }

    fn row(&mut self, ui: &mut Ui, name: &str, path: &str, value: &Value) {
        let text = value.text(self.context.program(), self.context.machine());
        let colour = match value.why_unavailable() {
            Some(_) => ui.visuals().weak_text_color(),
            None => ui.visuals().strong_text_color(),
        };
        let mut job = LayoutJob::default();
        job.append(name, 0.0, TextFormat::simple(fixed_font(ui), NAMED));
        job.append(
            &format!(" = {text}"),
            0.0,
            TextFormat::simple(fixed_font(ui), colour),
        );
        let label = Label::new(job)
            .truncate()
            .selectable(false)
            .sense(Sense::click());
        let response = ui
            .add(label)
            .on_hover_text(match (value.why_unavailable(), value.span()) {
                (Some(why), _) => why.to_owned(),
                (_, Some(span)) => format!(
                    "{} at {}. Right-click for more.",
                    value.of_type(),
                    span.first
                ),
                _ => value.of_type().to_string(),
            });
        if let Some(span) = value.span() {
            response.context_menu(|ui| actions(ui, self.desk, self.watches, path, span));
        }
    }
}
