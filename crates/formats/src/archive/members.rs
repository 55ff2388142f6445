//! One way to go through the members of any kind of archive.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Read, Seek, SeekFrom},
    ops::ControlFlow,
};

use flate2::read::MultiGzDecoder;

use super::{
    expansion::{self, Allowance},
    seven_zip,
    source::Source,
    tar,
    zip::Zip,
};
use crate::{Archive, Error};

/// Decompresses a member when called.
pub(super) type Content<'a> = Box<dyn FnOnce() -> Result<Vec<u8>, Error> + 'a>;
pub(super) type Wanted<'a> = &'a dyn Fn(&str) -> bool;
pub(super) type Each<'a> = &'a mut dyn FnMut(Member) -> ControlFlow<()>;

pub(super) struct Member<'a> {
    pub name: String,
    pub size: u64,
    pub content: Result<Content<'a>, Error>,
}

/// Gives each member a relative name that no other has.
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

/// Calls `each` for the members that are `wanted`, and returns the names of all that it passed.
pub(super) fn for_each(
    source: &Source,
    allowance: &Allowance,
    wanted: Wanted,
    each: Each,
) -> Result<HashSet<String>, Error> {
    let mut names = Names::default();
    match source.kind {
        Archive::Zip => {
            let zip = Zip::new(source.open()?)?;
            let hides_members = zip.hides_members();
            names.given = zip.for_each(allowance, wanted, each);
            if hides_members {
                return Err(Error::damaged(
                    "some members share a name, and only the last of each is read",
                ));
            }
        }
        Archive::SevenZip => seven_zip::for_each(source, &mut names, allowance, wanted, each)?,
        Archive::Tar | Archive::TarGzip => {
            tar::for_each(source, &mut names, allowance, wanted, each)?;
        }
        Archive::Gzip => {
            let stem = source.path.file_stem().unwrap_or_default();
            let name = names.add(&stem.to_string_lossy());
            if wanted(&name) {
                let _ = each(gzip_member(source, name, allowance)?);
            }
        }
    }
    Ok(names.given)
}

fn gzip_member<'a>(
    source: &Source,
    name: String,
    allowance: &'a Allowance,
) -> Result<Member<'a>, Error> {
    let packed = source.size;
    let mut input = source.open()?;
    let mut trailer = [0; 4];
    input.seek(SeekFrom::Start(packed.saturating_sub(4)))?;
    input.read_exact(&mut trailer).map_err(Error::unpacking)?;
    input.rewind()?;
    // Only a hint: it wraps at 4 GiB, and in a cut-off file it is no size at all.
    let most = expansion::largest_member(packed);
    let size = u64::from(u32::from_le_bytes(trailer));
    // Deflate expands at most 1,032 times, so a larger figure is noise rather than a bomb.
    let size = if size / 1032 > packed { packed } else { size };
    expansion::check_member(size, packed)?;
    let read = move || {
        let bytes = expansion::unpack(MultiGzDecoder::new(input), size, most)?;
        expansion::check_member(bytes.len() as u64, packed)?;
        allowance.spend(bytes.len() as u64)?;
        Ok(bytes)
    };
    Ok(Member { name, size, content: Ok(Box::new(read)) })
}

pub(super) fn read_one(source: &Source, name: &str) -> Result<Vec<u8>, Error> {
    let mut found = Err(no_such_member());
    let outcome =
        for_each(source, &Allowance::new(source.size), &|other| other == name, &mut |member| {
            found = member.content.and_then(|read| read());
            ControlFlow::Break(())
        });
    found.or_else(|missing| outcome.and(Err(missing)))
}

pub(super) fn no_such_member() -> Error {
    io::Error::new(io::ErrorKind::NotFound, "the archive has no such member").into()
}

pub(super) fn link() -> Error {
    Error::NoSurface("it is only a link to another file")
}
