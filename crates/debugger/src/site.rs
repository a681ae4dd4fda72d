//! Where a trap goes, from what a person has typed.

use symbols::{Place, PlaceError, Span, Type};

use crate::code::Statement;
use crate::expression::{NO_CDB, suggest};
use crate::{Context, Expression, ExpressionError};

/// What sets a trap off, apart from its condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Span(Span),
    /// Each start of one line of C. There is at least one.
    Statements(Vec<Statement>),
    /// Static functions in different files can share a name. There are at least two.
    Functions(Vec<Place>),
}

impl Site {
    /// `file.c:12`, a function, a symbol, an address or a range.
    pub fn of_code(text: &str, context: &Context) -> Result<Self, ExpressionError> {
        if let Some((file, number)) = text
            .rsplit_once(':')
            .filter(|(file, _)| is_source_file(file))
        {
            let column = file.chars().count() + 2;
            let number = number.trim().parse().ok().filter(|&number| number > 0);
            let number = number.ok_or(ExpressionError::new(
                column,
                "expected the number of a line",
            ))?;
            return Self::of_line(file.trim(), number, context)
                .map_err(|why| ExpressionError::new(1, why));
        }
        let functions = context.code.functions().iter().filter(|it| it.name == text);
        let starts: Vec<_> = functions.map(|function| function.start).collect();
        match starts[..] {
            [] => Self::of_span(text, context),
            [only] => Ok(Self::Span(only.into())),
            _ => Ok(Self::Functions(starts)),
        }
    }

    /// A variable or any other expression that lies in memory, else a symbol, an address or a range.
    pub fn of_data(text: &str, context: &Context) -> Result<Self, ExpressionError> {
        let value = text.parse().and_then(|it: Expression| it.evaluate(context));
        match (value, Self::of_span(text, context)) {
            (Ok(value), _) if let Some(span) = value.span() => Ok(Self::Span(span)),
            (Ok(value), _)
                if !matches!(*value.of_type(), crate::Value::WIDE | Type::Pointer(_)) =>
            {
                let why = value
                    .why_unavailable()
                    .unwrap_or("it is in a register, and only memory can be watched");
                Err(ExpressionError::new(1, why))
            }
            (Err(error), Err(_)) if !text.contains("..") => Err(error),
            (_, span) => span,
        }
    }

    fn of_span(text: &str, context: &Context) -> Result<Self, ExpressionError> {
        let symbols = context.code.symbols();
        Span::parse(text, symbols).map(Self::Span).map_err(|error| {
            let names = symbols
                .places()
                .map(|(name, _)| name.trim_start_matches('_'));
            let advice = symbols.ambiguity(text).or_else(|| suggest(text, names));
            let advice = advice.filter(|_| matches!(error, PlaceError::Unknown(_)));
            let advice = advice.map(|it| format!(" ({it})")).unwrap_or_default();
            ExpressionError::new(1, format!("{error}{advice}").replace(char::is_control, " "))
        })
    }

    /// A line with no code stands for the next that has some.
    fn of_line(path: &str, number: u32, context: &Context) -> Result<Self, String> {
        let files = context.program().ok_or(NO_CDB)?.files();
        let Some(file) = files.iter().position(|file| file.is_named(path)) else {
            let names: Vec<_> = files.iter().map(|file| file.name()).collect();
            let (path, names) = (path.escape_debug(), names.join(", "));
            return Err(format!(
                "the program has no code from `{path}` (its files are {names})"
            ));
        };
        let statements = context.code.statements_from(file, number, context.machine);
        match statements.is_empty() {
            true => Err(format!(
                "{} has no code from line {number} on",
                files[file].name()
            )),
            false => Ok(Self::Statements(statements)),
        }
    }

    /// Its first run of addresses.
    pub fn first(&self) -> Span {
        match self {
            Self::Span(span) => *span,
            Self::Statements(statements) => statements[0].line.place.into(),
            Self::Functions(starts) => starts[0].into(),
        }
    }

    pub fn contains(&self, place: Place) -> bool {
        match self {
            Self::Span(span) => span.contains(place),
            Self::Statements(statements) => {
                statements.iter().any(|it| it.line.place.matches(place))
            }
            Self::Functions(starts) => starts.iter().any(|start| start.matches(place)),
        }
    }
}

/// Tells `game.c:12` from `02:4000`.
fn is_source_file(name: &str) -> bool {
    name.contains('.') && !name.contains("..") || name.contains(['/', '\\'])
}
