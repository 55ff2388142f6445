//! The stored form of what was found, which spares an unchanged library the search.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use akin3d_align::{Relation, VERSION, Verdict};
use akin3d_store::ModelPath;

use crate::find::Request;
use crate::found::{Duplicates, Group, Member, Variant};

type StoredMember<'a> = (&'a [u8], Option<&'a [u8]>, Option<Verdict>, u64);
type Stored<'a> = (Vec<Vec<StoredMember<'a>>>, Vec<[&'a [u8]; 3]>);

/// What the answer is kept under, unless it also depends on another library.
pub(crate) fn name(request: Request) -> Option<String> {
    let Request { verdicts, folders, against: None, border: None, any_scale } = request else {
        return None;
    };
    let folders = BuildHasherDefault::<DefaultHasher>::new().hash_one(folders);
    Some(format!("duplicates {VERSION} {verdicts:?} {any_scale} {folders:x}"))
}

pub(crate) fn to_bytes(found: &Duplicates) -> Vec<u8> {
    let groups = found.groups.iter().map(|group| {
        Vec::from_iter(group.members.iter().map(|it| {
            (it.path.as_bytes(), it.copy_of.as_ref().map(ModelPath::as_bytes), it.verdict, it.bytes)
        }))
    });
    let relations = Vec::from_iter(found.variants.iter().map(|it| it.relation.to_bytes()));
    let variants = found.variants.iter().zip(&relations);
    let variants = variants.map(|(it, relation)| [it.a.as_bytes(), it.b.as_bytes(), relation]);
    let stored: Stored = (groups.collect(), variants.collect());
    postcard::to_allocvec(&stored).expect("lists of known lengths can be written")
}

pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Duplicates> {
    let (groups, variants): Stored = postcard::from_bytes(bytes).ok()?;
    let member = |(path, copy_of, verdict, bytes): StoredMember| Member {
        path: ModelPath::from_bytes(path),
        copy_of: copy_of.map(ModelPath::from_bytes),
        verdict,
        bytes,
        other_library: false,
    };
    let variant = |[a, b, relation]: [&[u8]; 3]| {
        let [a, b] = [a, b].map(ModelPath::from_bytes);
        Some(Variant { a, b, relation: Relation::from_bytes(relation)? })
    };
    // Files may have been linked since, so the waste is measured again.
    let groups = groups.into_iter().map(|it| Group::of(it.into_iter().map(member).collect()));
    Some(Duplicates::of(
        groups.collect(),
        variants.into_iter().map(variant).collect::<Option<_>>()?,
    ))
}
