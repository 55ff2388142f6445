//! One way to go through the members of any kind of archive.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::compressed::Stream;
use super::expansion::ExpansionBudget;
use super::members::{Each, Member, Names, Pass, Wanted, no_such_member};
use super::source::Source;
use super::zip::Zip;
use super::{seven_zip, tar};
use crate::{Archive, Error};

/// Calls `each` for the members that are `wanted`, and returns the names of all that it passed.
pub(super) fn for_each(
    source: &Source,
    budget: &ExpansionBudget,
    wanted: Wanted,
    each: Each,
) -> Result<HashSet<String>, Error> {
    let mut names = Names::default();
    let pass = Pass { names: &mut names, budget, wanted, each };
    match source.kind {
        Archive::Zip => {
            let zip = Zip::new(source.open()?)?;
            let hides_members = zip.hides_members();
            names.given = zip.for_each(pass);
            if hides_members {
                return Err(Error::damaged(
                    "some members share a name, and only the last of each is read",
                ));
            }
        }
        Archive::SevenZip => seven_zip::for_each(source, pass)?,
        Archive::Tar | Archive::CompressedTar => tar::for_each(source, pass)?,
        Archive::Compressed => {
            let stem = source.path.file_stem().unwrap_or_default();
            let name = names.add(&stem.to_string_lossy());
            if wanted(&name) {
                let _ = each(only_member(source, name, budget)?);
            }
        }
    }
    Ok(names.given)
}

fn only_member<'a>(
    source: &Source,
    name: String,
    budget: &'a ExpansionBudget,
) -> Result<Member<'a>, Error> {
    let stream = Stream::new(source.open()?, source.size)?;
    let size = stream.size;
    let read = move || {
        let bytes = stream.read()?;
        budget.spend(bytes.len() as u64)?;
        Ok(bytes)
    };
    Ok(Member { name, size, content: Ok(Box::new(read)) })
}

pub(super) fn read_one(source: &Source, name: &str) -> Result<Vec<u8>, Error> {
    let mut found = Err(no_such_member());
    let outcome = for_each(
        source,
        &ExpansionBudget::new(source.size),
        &|other| other == name,
        &mut |member| {
            found = member.content.and_then(|read| read());
            ControlFlow::Break(())
        },
    );
    found.or_else(|missing| outcome.and(Err(missing)))
}
