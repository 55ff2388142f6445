//! One way to go through the members of any kind of archive.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};
use std::ops::ControlFlow;

use flate2::read::MultiGzDecoder;

use super::expansion::{self, ExpansionBudget};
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
        Archive::Tar | Archive::TarGzip => tar::for_each(source, pass)?,
        Archive::Gzip => {
            let stem = source.path.file_stem().unwrap_or_default();
            let name = names.add(&stem.to_string_lossy());
            if wanted(&name) {
                let _ = each(gzip_member(source, name, budget)?);
            }
        }
    }
    Ok(names.given)
}

fn gzip_member<'a>(
    source: &Source,
    name: String,
    budget: &'a ExpansionBudget,
) -> Result<Member<'a>, Error> {
    let packed = source.size;
    let mut input = source.open()?;
    let mut trailer = [0; 4];
    input.seek(SeekFrom::Start(packed.saturating_sub(4)))?;
    input.read_exact(&mut trailer).map_err(Error::unpacking)?;
    input.rewind()?;
    // Only a hint: it wraps at 4 GiB, and in a cut-off file it is no size at all.
    let max = expansion::max_member_size(packed);
    let size = u64::from(u32::from_le_bytes(trailer));
    // Deflate expands at most 1,032 times, so a larger figure is noise rather than a bomb.
    let size = if size / 1032 > packed { packed } else { size };
    expansion::check_member(size, packed)?;
    let read = move || {
        let bytes = expansion::unpack(MultiGzDecoder::new(input), size, max)?;
        expansion::check_member(bytes.len() as u64, packed)?;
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
