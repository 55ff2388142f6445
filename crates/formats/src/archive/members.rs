//! What the readers of all kinds of archive share: members, their names and their errors.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::ControlFlow;

use super::expansion::ExpansionBudget;
use crate::Error;

/// Decompresses a member when called.
pub(super) type Content<'a> = Box<dyn FnOnce() -> Result<Vec<u8>, Error> + 'a>;
pub(super) type Wanted<'a> = &'a dyn Fn(&str) -> bool;
pub(super) type Each<'a> = &'a mut dyn FnMut(Member) -> ControlFlow<()>;

pub(super) struct Member<'a> {
    pub name: String,
    pub size: u64,
    pub content: Result<Content<'a>, Error>,
}

/// One pass over an archive, which calls `each` for the members that are `wanted`.
pub(super) struct Pass<'a> {
    pub names: &'a mut Names,
    pub budget: &'a ExpansionBudget,
    pub wanted: Wanted<'a>,
    pub each: Each<'a>,
}

/// Gives each member a unique relative name.
#[derive(Default)]
pub(super) struct Names {
    pub given: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Names {
    pub fn add(&mut self, stored: &str) -> String {
        let steps = stored.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
        let plain = steps.collect::<Vec<_>>().join("/").replace('\0', "\u{fffd}");
        let mut name = plain.clone();
        while !self.given.insert(name.clone()) {
            let copy = self.repeats.entry(plain.clone()).or_insert(1);
            *copy += 1;
            let file = plain.rfind('/').map_or(0, |slash| slash + 1);
            let dot = plain[file..].find('.').map_or(plain.len(), |dot| file + dot);
            name = format!("{} ({copy}){}", &plain[..dot], &plain[dot..]);
        }
        name
    }
}

pub(super) fn no_such_member() -> Error {
    io::Error::new(io::ErrorKind::NotFound, "the archive has no such member").into()
}

pub(super) fn link() -> Error {
    Error::NoSurface("it is only a link to another file")
}
