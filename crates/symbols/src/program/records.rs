//! The lines of a `.cdb`, each taken apart but not yet joined to the others.

use super::model::Block;
use crate::Place;
use crate::dialects::{linked, number};

/// A line of the file.
pub(super) enum Entry<'a> {
    /// `M:game`: what follows belongs to this module.
    Module(&'a str),
    /// `F:G$move$0_0$0({2}DF,SV:S),C,0,1,0,0,0`.
    Function(Name<'a>),
    /// `S:Lgame.move$x$1_0$6({2}SI:S),B,1,-5`.
    Variable(Declaration<'a>),
    /// `T:Fgame$ball[({0}S:S$x$0_0$0({2}SI:S),Z,0,0)...]`: a tag, and members at offsets.
    Record(&'a str, Vec<(u16, Declaration<'a>)>),
    /// `L:G$move$0$0:253`.
    Address(Name<'a>, Place),
    /// `L:C$game.c$25$1_0$6:25C`: a file and the number of a line.
    Line(&'a str, u32, Block, Place),
}

/// `SCOPE$name$LEVEL$BLOCK`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name<'a> {
    pub scope: Scope<'a>,
    pub name: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope<'a> {
    Global,
    Module(&'a str),
    /// A function, after its module and a dot, and the number of a block in it.
    Function(&'a str, u32),
    Member,
}

pub(super) struct Declaration<'a> {
    pub name: Name<'a>,
    pub block: Block,
    pub size: u16,
    /// From the outside in, such as `DA2d,DG,SC`.
    pub chain: &'a str,
    pub is_signed: bool,
    /// A letter for the kind of memory.
    pub space: &'a str,
    pub stack_offset: Option<i16>,
    /// Such as `c,b`.
    pub registers: &'a str,
}

impl<'a> Entry<'a> {
    /// None for a line that is damaged, or of no use here.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (kind, rest) = line.trim().split_once(':')?;
        if rest.contains(char::is_control) {
            return None;
        }
        match kind {
            "M" => Some(Self::Module(rest)),
            "F" => Some(Self::Function(Declaration::parse(rest)?.name)),
            "S" => Declaration::parse(rest).map(Self::Variable),
            "T" => Self::parse_record(rest),
            "L" => Self::parse_link(rest),
            _ => None,
        }
    }

    fn parse_record(text: &'a str) -> Option<Self> {
        let (name, members) = text.strip_suffix(']')?.split_once('[')?;
        let members = members.strip_prefix("({").unwrap_or(members);
        let member = |text: &'a str| {
            let (offset, declaration) = text.split_once("}S:")?;
            let declaration = Declaration::parse(declaration.trim_end_matches(')'))?;
            Some((offset.parse().ok()?, declaration))
        };
        let members = members.split(")({").filter_map(member).collect();
        Some(Self::Record(name.split_once('$')?.1, members))
    }

    fn parse_link(text: &'a str) -> Option<Self> {
        let (name, address) = text.rsplit_once(':')?;
        let place = linked(number(address)?);
        let Some(line) = name.strip_prefix("C$") else {
            return Some(Self::Address(parse_name(name)?.0, place));
        };
        let mut fields = line.rsplitn(4, '$');
        let (block, depth) = (fields.next()?, fields.next()?);
        let (number, file) = (fields.next()?.parse().ok()?, fields.next()?);
        Some(Self::Line(file, number, parse_block(depth, block)?, place))
    }
}

impl<'a> Declaration<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (name, rest) = text.split_once("({")?;
        let (size, rest) = rest.split_once('}')?;
        let (chain, rest) = rest.split_once(':')?;
        let (sign, rest) = rest.split_once("),")?;
        let (rest, registers) = rest.split_once(",[").unwrap_or((rest, ""));
        let mut fields = rest.split(',');
        let (space, is_on_stack) = (fields.next()?, fields.next()? == "1");
        let (name, block) = parse_name(name)?;
        Some(Self {
            name,
            block,
            size: size.parse().ok()?,
            chain,
            is_signed: sign == "S",
            space,
            stack_offset: fields.next()?.parse().ok().filter(|_| is_on_stack),
            registers: registers.trim_end_matches(']'),
        })
    }
}

fn parse_name(text: &str) -> Option<(Name<'_>, Block)> {
    let mut fields = text.split('$');
    let (scope, name) = (fields.next()?, fields.next()?);
    let block = parse_block(fields.next()?, fields.next()?)?;
    let scope = match scope.split_at_checked(1)? {
        ("G", "") => Scope::Global,
        ("S", "") => Scope::Member,
        ("F", module) => Scope::Module(module),
        ("L", function) => Scope::Function(function, block.number),
        _ => return None,
    };
    Some((Name { scope, name }, block))
}

fn parse_block(depth: &str, number: &str) -> Option<Block> {
    let (braces, declarations) = depth.split_once('_').unwrap_or((depth, "0"));
    Some(Block {
        number: number.parse().ok()?,
        depth: (braces.parse().ok()?, declarations.parse().ok()?),
    })
}
