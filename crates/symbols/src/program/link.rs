//! Joins the entries of a `.cdb` into a [`Program`].

use std::collections::{HashMap, HashSet};

use sm83::Register::{self, A, B, C, D, E, H, L};

use super::arguments::find_arguments;
use super::model::{Block, Function, Line, Program, Role, Storage, Variable};
use super::records::{Declaration, Entry, Name, Scope};
use super::source::SourceFile;
use super::types::{Member, Record, Type};
use crate::Place;
use crate::dialects::lines;

/// How many pointers and array bounds one declaration may have.
const MAX_TYPE_DEPTH: usize = 16;
/// The address of an `__sfr` is given within this page.
const HIGH_PAGE: u16 = 0xFF00;

impl Program {
    pub(crate) fn is_cdb(text: &str) -> bool {
        let mut lines = lines(text).map(str::trim).filter(|line| !line.is_empty());
        lines.next().is_some_and(|first| {
            first.starts_with("M:") || first.starts_with("L:") && first.contains('$')
        })
    }

    /// Lines that cannot be read are skipped. `place_of` finds a global that is declared in C and
    /// defined in a library.
    pub(crate) fn parse(text: &str, place_of: impl Fn(&str) -> Option<Place>) -> Self {
        let mut module = "";
        let entries = lines(text).filter_map(Entry::parse).map(|entry| {
            if let Entry::Module(name) = entry {
                module = name;
            }
            (module, entry)
        });
        let linker = Linker::new(entries.collect());
        let mut program = Self {
            files: Vec::new(),
            functions: linker.functions(),
            globals: linker.globals(place_of),
            records: linker.records(),
        };
        linker.share_out_lines(&mut program);
        program.functions.iter_mut().for_each(find_arguments);
        program
    }
}

struct Linker<'a> {
    /// Each with its module.
    entries: Vec<(&'a str, Entry<'a>)>,
    places: HashMap<Name<'a>, Place>,
    /// By module and tag. With no module, the last definition of that tag anywhere.
    records: HashMap<(Option<&'a str>, &'a str), Type>,
}

impl<'a> Linker<'a> {
    fn new(entries: Vec<(&'a str, Entry<'a>)>) -> Self {
        let (mut places, mut records, mut index) = (HashMap::new(), HashMap::new(), 0);
        for &(module, ref entry) in &entries {
            match *entry {
                Entry::Address(name, place) => _ = places.insert(name, place),
                Entry::Record(tag, ref members) => {
                    let ends = members.iter().map(|(at, it)| at.saturating_add(it.size));
                    let record = Type::Record {
                        index,
                        tag: if tag.starts_with("__0") { "" } else { tag }.into(),
                        size: ends.max().unwrap_or(0),
                    };
                    if !members.is_empty() {
                        records.insert((None, tag), record.clone());
                        records.insert((Some(module), tag), record);
                    }
                    index += 1;
                }
                _ => {}
            }
        }
        Self {
            entries,
            places,
            records,
        }
    }

    fn declarations(&self) -> impl Iterator<Item = (&'a str, &Declaration<'a>)> {
        self.entries.iter().filter_map(|(module, it)| match it {
            Entry::Variable(it) if !it.chain.starts_with("DF") => Some((*module, it)),
            _ => None,
        })
    }

    fn records(&self) -> Vec<Record> {
        let record = |(module, entry): &(&str, Entry)| {
            let Entry::Record(_, members) = entry else {
                return None;
            };
            let members = members.iter().map(|(offset, declaration)| Member {
                name: declaration.name.name.to_owned(),
                offset: *offset,
                of_type: self.type_of(module, declaration),
            });
            let members = members.collect();
            Some(Record { members })
        };
        self.entries.iter().filter_map(record).collect()
    }

    fn globals(&self, place_of: impl Fn(&str) -> Option<Place>) -> Vec<Variable> {
        let (mut globals, mut indices) = (Vec::<Variable>::new(), HashMap::new());
        for (module, declaration) in self.declarations() {
            let name = declaration.name;
            let place = self.places.get(&name).copied();
            let (role, place) = match name.scope {
                Scope::Global if place.is_some() => (Role::Global, place),
                Scope::Global => (Role::External, place_of(&format!("_{}", name.name))),
                Scope::Module(module) => (Role::FileStatic(module.to_owned()), place),
                Scope::Function(..) | Scope::Member => continue,
            };
            let Some(mut place) = place.filter(|_| !name.name.starts_with("__")) else {
                continue;
            };
            if declaration.space == "I" {
                place.address |= HIGH_PAGE;
            }
            let global = self.variable(module, declaration, role, Storage::Fixed(place));
            // Each module that uses a global declares it, and not all know an array's length.
            let index = *indices.entry(name).or_insert(globals.len());
            match globals.get_mut(index) {
                Some(known) if known.of_type.size() < global.of_type.size() => *known = global,
                Some(_) => {}
                None => globals.push(global),
            }
        }
        globals.extend(self.constants(|name| indices.contains_key(name)));
        globals
    }

    /// SDCC 4.2 places a `const` global, but leaves out its declaration and so its type.
    fn constants(&self, is_declared: impl Fn(&Name) -> bool) -> Vec<Variable> {
        let functions = self.entries.iter().filter_map(|(_, entry)| match entry {
            Entry::Function(name) => Some(name),
            _ => None,
        });
        let functions: HashSet<_> = functions.collect();
        let constant = |(_, entry): &(_, Entry)| {
            let Entry::Address(name, place) = entry else {
                return None;
            };
            let role = match name.scope {
                _ if is_declared(name) || functions.contains(name) => return None,
                _ if name.name.starts_with("__") => return None,
                Scope::Global => Role::Global,
                Scope::Module(module) => Role::FileStatic(module.to_owned()),
                Scope::Function(..) | Scope::Member => return None,
            };
            Some(Variable {
                name: name.name.to_owned(),
                of_type: Type::Void,
                role,
                storage: Storage::Fixed(*place),
                block: Block::default(),
            })
        };
        self.entries.iter().filter_map(constant).collect()
    }

    fn functions(&self) -> Vec<Function> {
        let mut variables = HashMap::<_, Vec<_>>::new();
        for (module, declaration) in self.declarations() {
            if let Scope::Function(owner, _) = declaration.name.scope {
                let function = owner.rsplit('.').next().unwrap_or(owner);
                let known = variables.entry((module, function)).or_default();
                known.push(self.local(module, declaration));
            }
        }
        let function = |(module, entry): &(&'a str, Entry<'a>)| {
            let Entry::Function(name) = entry else {
                return None;
            };
            let variables = variables.remove(&(*module, name.name)).unwrap_or_default();
            Some(Function {
                name: name.name.to_owned(),
                module: (*module).to_owned(),
                is_static: name.scope != Scope::Global,
                start: *self.places.get(name)?,
                lines: Vec::new(),
                variables,
            })
        };
        let mut functions: Vec<_> = self.entries.iter().filter_map(function).collect();
        functions.sort_by_key(|function| function.start);
        functions.dedup_by_key(|function| function.start);
        functions
    }

    fn local(&self, module: &str, declaration: &Declaration<'a>) -> Variable {
        let place = self.places.get(&declaration.name);
        let storage = match (declaration.stack_offset, place) {
            (Some(offset), _) => Storage::Stack(offset),
            (None, Some(&place)) => Storage::Fixed(place),
            (None, None) => registers(declaration).map_or(Storage::Nowhere, Storage::Registers),
        };
        let is_compilers_own =
            declaration.block.depth < Block::OUTERMOST || declaration.name.name.starts_with("__");
        let role = match storage {
            _ if is_compilers_own => Role::Temporary,
            Storage::Stack(1..) => Role::StackArgument,
            _ => Role::Local,
        };
        self.variable(module, declaration, role, storage)
    }

    fn variable(&self, module: &str, it: &Declaration, role: Role, storage: Storage) -> Variable {
        Variable {
            name: it.name.name.to_owned(),
            of_type: self.type_of(module, it),
            role,
            storage,
            block: it.block,
        }
    }

    fn type_of(&self, module: &str, declaration: &Declaration) -> Type {
        let chain: Vec<_> = declaration.chain.split(',').take(MAX_TYPE_DEPTH).collect();
        let size = Some(declaration.size);
        self.follow_chain(module, &chain, size, declaration.is_signed)
            .unwrap_or(Type::Void)
    }

    /// The size is known up to the first pointer, and is all that tells `long long` from `int`.
    fn follow_chain(
        &self,
        module: &str,
        chain: &[&str],
        size: Option<u16>,
        is_signed: bool,
    ) -> Option<Type> {
        let (link, rest) = chain.split_first()?;
        let inner = |size| self.follow_chain(module, rest, size, is_signed);
        let integer = |usual| {
            let size = size.filter(|size| (1..=8).contains(size));
            Type::integer(size.map_or(usual, |size| size as u8), is_signed)
        };
        let Some((kind, detail)) = link.split_at_checked(2) else {
            // `bool` has no letters.
            return Some(Type::BYTE);
        };
        Some(match kind {
            "DF" => Type::Function,
            "DA" => {
                let count: u16 = detail.trim_end_matches('d').parse().ok()?;
                let each = size.and_then(|size| size.checked_div(count));
                Type::Array(inner(each)?.into(), count)
            }
            "DG" | "DC" | "DX" | "DD" | "DP" | "DI" => inner(None).unwrap_or(Type::Void).pointer(),
            "SC" => integer(1),
            "SS" | "SI" => integer(2),
            "SL" => integer(4),
            "SF" => Type::Float,
            "SB" => {
                let (offset, width) = detail.split_once('$')?;
                Type::Bits {
                    offset: offset.parse().ok().filter(|offset| *offset < 8)?,
                    width: width.parse().ok().filter(|it| (1..=32).contains(it))?,
                    is_signed,
                }
            }
            "ST" => {
                let find = |module| self.records.get(&(module, detail));
                find(Some(module)).or_else(|| find(None))?.clone()
            }
            _ => return None,
        })
    }

    /// Gives each line to the last function that starts at or before it.
    fn share_out_lines(&self, program: &mut Program) {
        let Program {
            files, functions, ..
        } = program;
        let mut indices = HashMap::new();
        for (_, entry) in &self.entries {
            let &Entry::Line(name, number, block, place) = entry else {
                continue;
            };
            let after = functions.partition_point(|function| function.start <= place);
            let owner = functions[..after].last_mut();
            // The code that sets up globals has lines too, and is in no function.
            let is_in_function = block.depth >= Block::OUTERMOST;
            let Some(function) = owner.filter(|function| {
                function.start == place || is_in_function && function.start.bank == place.bank
            }) else {
                continue;
            };
            let file = *indices.entry(name).or_insert_with(|| {
                files.push(SourceFile::new(name));
                files.len() - 1
            });
            function.lines.push(Line {
                place,
                file,
                number,
                block,
            });
        }
        for function in functions {
            function.lines.sort_by_key(|line| (line.place, line.number));
        }
    }
}

fn registers(declaration: &Declaration) -> Option<Vec<Register>> {
    let register = |name| Some([A, B, C, D, E, H, L]["abcdehl".find(name)?]);
    let names = declaration.registers.chars().filter(|&name| name != ',');
    let registers: Vec<_> = names.map(register).collect::<Option<_>>()?;
    (registers.len() == usize::from(declaration.size)).then_some(registers)
}
