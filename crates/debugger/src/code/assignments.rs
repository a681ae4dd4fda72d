//! Which lines of a function assign to a variable, as far as its text shows.

use std::collections::BTreeSet;

use symbols::{Function, Program};

/// What follows a name that is assigned to.
const OPERATORS: [&str; 13] = [
    "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "=",
];

/// What the source says of one variable. Anything that might be an assignment counts as one.
#[derive(Debug, Default)]
pub(super) struct Assignments {
    pub lines: BTreeSet<u32>,
    pub count: usize,
    /// Whether its address is taken, which keeps it in memory.
    pub is_lent: bool,
    /// Whether it is named on any line that does not assign to it.
    pub is_used_elsewhere: bool,
}

impl Assignments {
    /// None without the function's source.
    pub fn of(name: &str, function: &Function, program: &Program) -> Option<Self> {
        let file = function.lines.first()?.file;
        let own_lines = function.lines.iter().filter(|line| line.file == file);
        // Inlined code brings lines from above, and can even come first.
        let first = own_lines.clone().next()?.number;
        let last = own_lines.map(|line| line.number).max()?;
        let source = &program.files()[file];
        let mut found = Self::default();
        for number in first..=last {
            let code = source.line(number)?.split("//").next().unwrap_or_default();
            let mentions = code
                .match_indices(name)
                .map(|(at, _)| (&code[..at], &code[at + name.len()..]));
            let mentions: Vec<_> = mentions
                .filter(|&(before, after)| is_mention(before, after))
                .collect();
            let count = mentions
                .iter()
                .filter(|(before, after)| assigns(before, after))
                .count();
            found.count += count;
            found.is_lent |= mentions.iter().any(|(before, _)| is_lent(before));
            found.lines.extend((count > 0).then_some(number));
            found.is_used_elsewhere |= count == 0 && !mentions.is_empty();
        }
        Some(found)
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether the name between these texts is whole, and no member's.
fn is_mention(before: &str, after: &str) -> bool {
    let is_member = before.trim_end().ends_with('.') || before.trim_end().ends_with("->");
    !before.ends_with(is_word) && !after.starts_with(is_word) && !is_member
}

fn assigns(before: &str, after: &str) -> bool {
    let (before, after) = (
        before.trim_end(),
        after.trim_start_matches([' ', '\t', ')']),
    );
    if after.starts_with(['[', '.']) || after.starts_with("->") {
        return false;
    }
    let is_left_side = OPERATORS.iter().any(|it| after.starts_with(it)) && !after.starts_with("==");
    let is_stepped = before.ends_with("++") || before.ends_with("--");
    is_left_side && !is_written_through(before, after)
        || is_stepped
        || is_lent(before)
        || is_in_macro(before)
}

/// `*p = 1` assigns to what `p` points at, unlike `*p++ = 1` and `int *p = q`.
fn is_written_through(before: &str, after: &str) -> bool {
    let starts_statement = |rest: &str| {
        let rest = rest.trim_end_matches(['(', ' ', '\t']);
        rest.is_empty() || rest.ends_with([';', '{', '}', ')']) || rest.ends_with("else")
    };
    let is_stepped = after.starts_with("++") || after.starts_with("--");
    !is_stepped && before.strip_suffix('*').is_some_and(starts_statement)
}

/// Whether something such as `SWAP(` comes first, which may do anything to its arguments.
fn is_in_macro(before: &str) -> bool {
    let calls = before.rsplit('(').skip(1);
    let mut names = calls.filter_map(|text| text.rsplit(|it| !is_word(it)).next());
    names.any(|name| name.len() > 1 && !name.contains(char::is_lowercase))
}

/// Whether `&` comes first, and is not the one that has two operands.
fn is_lent(before: &str) -> bool {
    let rest = before.trim_end().strip_suffix('&').map(str::trim_end);
    rest.is_some_and(|it| {
        it.is_empty() || it.ends_with(['(', ',', '=', '?', ':', '{']) || it.ends_with("*)")
    })
}
