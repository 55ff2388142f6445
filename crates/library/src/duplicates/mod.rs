//! Groups of duplicates and links between variants, each checked on the geometry.

mod groups;
mod judge;
mod marks;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use akin3d_align::{Precision, Signature, VERSION, Verdict, link, link_across};
use akin3d_files::{Earlier, Outputs};
use akin3d_formats::split_archive_path;
use akin3d_mesh::Scene;
use serde::Serialize;

use judge::Checker;
pub(crate) use marks::Marks;

use crate::reread::{Copies, read_all};
use crate::{Error, Library, ModelPath, Observer, Result, Skipped};

/// Without a byte order mark, Excel garbles names that are not ASCII.
const CSV_HEADINGS: &str =
    "\u{feff}\"group\",\"path\",\"verdict\",\"matches\",\"scale\",\"deviation\",\"bytes\"\n";

/// What to report.
#[derive(Clone, Copy, Default)]
pub struct DuplicateOptions<'a> {
    /// Only these verdicts; with none, all of them.
    pub verdicts: &'a [Verdict],
    /// Only this library's models in these folders or archives; with none, all of them.
    pub folders: &'a [PathBuf],
    /// Only what the library shares with this other one.
    pub against: Option<&'a Library>,
}

/// The copies and variants in a library.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Duplicates {
    /// The most wasteful first.
    pub groups: Vec<Group>,
    /// Closest verdicts first. A family of n variants has n - 1 links.
    pub variants: Vec<Variant>,
    /// What all groups waste.
    pub wasted_bytes: u64,
    /// How many pairs this call aligned; the other verdicts were remembered.
    pub checked: u64,
    /// Models that could not be checked.
    pub skipped: Vec<Skipped>,
}

/// One shape at one size.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// The length of all members but the first. Links to one file count once.
    pub wasted_bytes: u64,
    /// At least two.
    pub members: Vec<Member>,
}

/// One model of a group.
#[derive(Clone, Debug, Serialize)]
pub struct Member {
    /// Where it is.
    pub path: ModelPath,
    /// The earlier member that it matches best; `None` for the first.
    pub copy_of: Option<ModelPath>,
    /// `identical` or `same`; `None` for the first.
    pub verdict: Option<Verdict>,
    /// Its length.
    pub bytes: u64,
    /// Whether it is of the other library.
    pub other_library: bool,
}

/// Two groups or lone models that are scaled, mirrored or near.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// The first; of the other library, if there is one.
    pub a: ModelPath,
    /// The second.
    pub b: ModelPath,
    /// How they are related.
    pub verdict: Verdict,
    /// B's size over A's.
    pub scale: f64,
    /// The largest distance between them, as a share of B's diameter.
    pub deviation: f64,
}

/// A shape of one of the libraries that are searched.
struct Entry {
    copies: Copies,
    /// `None` where the shape can only be identical to another.
    signature: Option<Signature>,
    is_other: bool,
}

/// What the store keeps to shortlist a scene that `mesh` shows whole.
pub(crate) fn stored_signature(signature: Option<Signature>, partial: bool) -> Vec<u8> {
    signature.filter(|_| !partial).map_or_else(Vec::new, |signature| signature.to_bytes().into())
}

impl Library {
    /// Finds duplicates and variants. Verdicts are remembered, also when the call is cancelled.
    pub fn duplicates(&self, options: DuplicateOptions, observer: Observer) -> Result<Duplicates> {
        let wants = |verdict| options.verdicts.is_empty() || options.verdicts.contains(&verdict);
        let loosest = options.verdicts.iter().copied().max().unwrap_or(Verdict::Near);
        let (mut entries, mut skipped) = (Vec::new(), Vec::new());
        for (library, is_other) in
            options.against.map(|it| (it, true)).into_iter().chain([(self, false)])
        {
            let folders = self.indexed_folders(if is_other { &[] } else { options.folders })?;
            let found =
                library.entries(is_other, &folders, loosest > Verdict::Identical, observer)?;
            entries.extend(found.0);
            skipped.extend(found.1);
        }
        // The numbers of the shapes that have signatures are then their places in both lists.
        entries.sort_by_key(|entry| entry.signature.is_none());
        let signatures: Vec<Signature> =
            entries.iter().map_while(|entry| entry.signature).collect();
        let marks = self.store.read(Marks::load)?;

        let mut checker = Checker::new(self, &entries, &marks, observer)?;
        let links = match options.against {
            None => link(&signatures, loosest, &mut checker)?,
            Some(_) => {
                let boundary = entries[..signatures.len()].partition_point(|entry| entry.is_other);
                link_across(&signatures, boundary, loosest, &mut checker)?
            }
        };
        let mut groups = groups::gather(&entries, &links, &marks, wants);
        if options.against.is_some() {
            let has_side =
                |group: &Group, side| group.members.iter().any(|it| it.other_library == side);
            groups.retain(|group| has_side(group, true) && has_side(group, false));
        }
        let variants =
            links.iter().filter(|link| !link.verdict.is_duplicate() && wants(link.verdict));
        let mut variants: Vec<Variant> =
            variants.filter_map(|link| checker.variant(link)).collect();
        variants.sort_by(|x, y| (x.verdict, &x.a, &x.b).cmp(&(y.verdict, &y.a, &y.b)));
        skipped.append(&mut checker.skipped);
        let wasted_bytes = groups.iter().map(|group| group.wasted_bytes).sum();
        Ok(Duplicates { groups, variants, wasted_bytes, checked: checker.checked, skipped })
    }

    fn entries(
        &self,
        is_other: bool,
        folders: &[PathBuf],
        with_signatures: bool,
        observer: Observer,
    ) -> Result<(Vec<Entry>, Vec<Skipped>)> {
        let mut signatures = HashMap::new();
        let mut all = self.store.read(|records| {
            if with_signatures {
                records.each_signature(VERSION, |shape, bytes| {
                    signatures.insert(shape, Signature::from_bytes(bytes));
                })?;
            }
            Copies::all(records)
        })?;
        if !folders.is_empty() {
            let is_inside = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
            all.retain_mut(|copies| {
                copies.models.retain(|it| {
                    is_inside(&it.path)
                        || split_archive_path(&it.path).is_some_and(|it| is_inside(&it.0))
                });
                !copies.models.is_empty()
            });
        }
        let is_lacking =
            |copies: &&Copies| with_signatures && !signatures.contains_key(&copies.shape.id);
        let lacking: Vec<&Copies> = all.iter().filter(is_lacking).collect();
        let sign = |_: &Copies, scene: Scene| {
            let (precision, partial) = (Precision::of(&scene), scene.partial);
            stored_signature(Signature::of(&scene.into_mesh(), precision), partial)
        };
        let skipped = read_all(&lacking, ("Measuring", observer), sign, |signed| {
            self.store.write(|records| {
                signed.iter().try_for_each(|(copies, bytes)| {
                    signatures.insert(copies.shape.id, Signature::from_bytes(bytes));
                    Ok(records.put_signature(copies.shape.id, VERSION, bytes)?)
                })
            })
        })?;
        let entry = |copies: Copies| Entry {
            signature: signatures.get(&copies.shape.id).copied().flatten(),
            copies,
            is_other,
        };
        Ok((all.into_iter().map(entry).collect(), skipped))
    }
}

impl Duplicates {
    /// Writes a row for each member of a group and for each variant. With `force` it replaces any
    /// file but a model or a library, and otherwise only an earlier list.
    pub fn write_csv(&self, path: &Path, force: bool) -> Result<()> {
        let outputs = Outputs::new(Earlier::StartsWith(CSV_HEADINGS.as_bytes()), force);
        outputs.write(path, |out| self.write_rows(out)).map_err(Error::Output)
    }

    fn write_rows(&self, out: &mut dyn io::Write) -> io::Result<()> {
        out.write_all(CSV_HEADINGS.as_bytes())?;
        let mut table = csv::WriterBuilder::new()
            .has_headers(false)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(out);
        // A path is absolute and quoted, so no spreadsheet takes any of it for a formula.
        let none = None::<f64>;
        for (group, number) in self.groups.iter().zip(1..) {
            for Member { path, copy_of, verdict, bytes, .. } in &group.members {
                table.serialize((number, path, verdict, copy_of, none, none, bytes))?;
            }
        }
        for Variant { a, b, verdict, scale, deviation } in &self.variants {
            table.serialize((none, b, verdict, a, scale, deviation, none))?;
        }
        table.flush()
    }
}
