//! Gives the clean-up what the library knows, and brings the library up to date after it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use akin3d_align::{Surface, Verdict, verify};
use akin3d_cleanup::{self as cleanup, Catalogue, Duplicate, Moves, Plan, PlanOptions};
use akin3d_formats::Format;
use akin3d_model::{Copies, Error, Observer, Result, locate, read_model};
use akin3d_relations::{Marks, Member};
use akin3d_scan::IndexOptions;
use akin3d_store::{Content, ModelPath};

use crate::duplicates::find::DuplicateOptions;
use crate::library::Library;

impl Library {
    /// Proposes which duplicates to move to quarantine. It changes no file.
    pub fn plan_cleanup(&self, mut options: PlanOptions, observer: Observer) -> Result<Plan> {
        let verdicts = &[Verdict::Identical, Verdict::Same];
        let wanted = DuplicateOptions { verdicts, folders: &options.folders, ..Default::default() };
        let found = self.duplicates(wanted, observer)?;
        for folders in [&mut options.folders, &mut options.protect, &mut options.prefer] {
            *folders = self.indexed_folders(folders)?;
        }
        let known = Known::load(self)?;
        let groups = found.groups.iter().map(|group| {
            group.members.iter().filter_map(|Member { path, .. }| {
                Some(Duplicate { path, content: known.contents.get(path)?.0 })
            })
        });
        let groups: Vec<_> = groups.map(Vec::from_iter).filter(|files| files.len() > 1).collect();
        cleanup::propose(&groups, &options, &known, observer)
    }

    /// Moves to quarantine each file of the plan that is still a copy of one that is kept.
    pub fn apply_cleanup(&self, mut plan: Plan, observer: Observer) -> Result<Moves> {
        for path in plan.groups.iter_mut().flat_map(|it| it.keep.iter_mut().chain(&mut it.moves)) {
            *path = locate::absolute(path)?;
        }
        let lock = self.lock_for_upkeep(observer)?;
        let moves = cleanup::apply(&plan, &Known::load(self)?, observer)?;
        drop(lock);
        self.catch_up(moves.moved.iter().map(|moved| &moved.from), observer)?;
        Ok(moves)
    }

    /// The applied plans that can be undone, oldest first.
    pub fn cleanup_runs(&self) -> Result<Vec<cleanup::Run>> {
        Ok(cleanup::runs(&self.root_paths()?))
    }

    /// Puts back the files of the run with this name, or of the latest.
    pub fn undo_cleanup(&self, name: Option<&str>, observer: Observer) -> Result<Moves> {
        let lock = self.lock_for_upkeep(observer)?;
        let run =
            self.cleanup_runs()?.into_iter().rfind(|run| name.is_none_or(|it| run.name == it));
        let run = run.ok_or_else(|| Error::NothingToUndo(name.map(String::from)))?;
        let moves = cleanup::undo(run, observer)?;
        drop(lock);
        self.catch_up(moves.moved.iter().map(|moved| &moved.to), observer)?;
        Ok(moves)
    }

    /// The folders and files that scans start from.
    pub fn root_paths(&self) -> Result<Vec<PathBuf>> {
        let roots = self.store.read(|tx| tx.roots())?;
        Ok(roots.iter().map(|root| root.path.to_path_buf()).collect())
    }

    /// Scans the roots in which files have come or gone.
    fn catch_up<'a>(
        &self,
        changed: impl Iterator<Item = &'a ModelPath>,
        observer: Observer,
    ) -> Result<()> {
        let above: HashSet<_> = changed.flat_map(|it| it.ancestors()).collect();
        let mut touched = self.root_paths()?;
        touched.retain(|root| above.contains(root.as_path()));
        if !touched.is_empty() {
            self.index(&touched, &IndexOptions::default(), observer)?;
        }
        Ok(())
    }
}

struct Known {
    roots: Vec<PathBuf>,
    side_files: Vec<(PathBuf, PathBuf)>,
    contents: HashMap<ModelPath, Content>,
    marks: Marks,
}

impl Known {
    fn load(library: &Library) -> Result<Self> {
        let roots = library.root_paths()?;
        library.store.read(|tx| {
            let mut side_files = Vec::new();
            for root in &roots {
                let found = tx.side_files_under(&root.as_path().into())?.into_iter();
                side_files
                    .extend(found.map(|(it, side)| (it.to_path_buf(), side.path.to_path_buf())));
            }
            let mut contents = HashMap::new();
            for Copies { shape, models, .. } in Copies::all(tx)? {
                let files = models.into_iter().filter(|model| model.file.is_some());
                contents.extend(files.map(|model| (model.path, shape.content)));
            }
            Ok(Self { roots: roots.clone(), side_files, contents, marks: Marks::load(tx)? })
        })
    }
}

impl Catalogue for Known {
    fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    fn side_files(&self) -> &[(PathBuf, PathBuf)] {
        &self.side_files
    }

    fn are_apart(&self, a: &Path, b: &Path) -> bool {
        let model = |path: &Path| {
            self.contents.get_key_value(&path.into()).map(|(it, &content)| (content, it))
        };
        model(a).zip(model(b)).is_some_and(|(a, b)| self.marks.separate(a, b))
    }

    fn defects(&self, model: &Path) -> usize {
        read_model(model).map_or(usize::MAX, |read| {
            cleanup::count_defects(read.scene.into_mesh().corners().map(|it| it.map(Into::into)))
        })
    }

    fn check(&self, kept: &Path, copy: &Path, same_bytes: bool, same: bool) -> Result<(), String> {
        let format = Format::of(copy).ok();
        let is_twin = same_bytes && format == Format::of(kept).ok();
        // Only side files could tell twins apart. An STL has none, and one folder shares them.
        if is_twin && (matches!(format, None | Some(Format::Stl)) || kept.parent() == copy.parent())
        {
            return Ok(());
        }
        let is_copy = format.is_some()
            && match (read_model(copy), read_model(kept)) {
                (Err(_), Err(_)) if is_twin => true,
                (Err(cause), _) => return Err(cause.to_string()),
                (_, Err(cause)) => return Err(format!("the file to keep is unusable: {cause}")),
                (Ok(ours), Ok(theirs)) => {
                    let verdict =
                        || verify(&Surface::of(theirs.scene).ok()?, &Surface::of(ours.scene).ok()?);
                    ours.content == theirs.content
                        || same && verdict().is_some_and(|found| found.verdict == Verdict::Same)
                }
            };
        let relation = if same { "the same shape as" } else { "identical to" };
        is_copy
            .then_some(())
            .ok_or_else(|| format!("it is not {relation} {}", ModelPath::from(kept)))
    }
}
