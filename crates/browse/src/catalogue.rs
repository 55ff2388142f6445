//! All that selections test, held in memory so that each letter typed takes one quick pass.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{MAIN_SEPARATOR, Path};

use akin3d_model::{Filter, Result};
use akin3d_store::{ModelId, ModelPath, Root, Transaction};

use crate::designs::{Design, Designs};
use crate::selection::{ClassFilter, Order, Selection};
use crate::words::{Letters, Words, folded};

/// The models of one edition of a library, in the order of their paths.
#[derive(Default)]
pub(super) struct Catalogue {
    pub rows: Vec<Row>,
    /// Every row's name, and then the same folded, end to end.
    names: Vec<u8>,
    folded_names: String,
    /// Each ends in a separator.
    pub folders: Vec<ModelPath>,
    /// Each folder's path inside its root, folded.
    folded_folders: Vec<(String, Letters)>,
    formats: Vec<String>,
    classes: Vec<Option<String>>,
    pub roots: Vec<Root>,
    designs: usize,
}

/// One model. Its small numbers are places in the catalogue's lists.
pub(super) struct Row {
    pub id: ModelId,
    pub folder: u32,
    design: u32,
    format: u32,
    class: u32,
    /// Where its name ends, and its folded name.
    ends: [u32; 2],
    letters: Letters,
    extents: [f32; 3],
    triangles: f32,
    bytes: f32,
}

/// What a selection lists.
pub(super) struct Listing {
    /// The place of each listed row, and how many models it stands for.
    pub entries: Vec<(u32, u32)>,
    /// How many models pass in each folder.
    pub by_folder: Vec<u32>,
}

/// Numbers values in the order in which they first come.
struct Numbering<T>(HashMap<T, u32>);

impl<T: Hash + Eq> Numbering<T> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn number<Q>(&mut self, value: &Q) -> u32
    where
        Q: Hash + Eq + ToOwned<Owned = T> + ?Sized,
        T: std::borrow::Borrow<Q>,
    {
        let next = self.0.len() as u32;
        self.0
            .get(value)
            .copied()
            .unwrap_or_else(|| *self.0.entry(value.to_owned()).or_insert(next))
    }

    fn into_values(self) -> impl Iterator<Item = T> {
        let mut numbered = Vec::from_iter(self.0);
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(value, _)| value)
    }
}

/// Members of archives have `/` on every system.
pub(super) fn is_separator(&byte: &u8) -> bool {
    byte == b'/' || byte == MAIN_SEPARATOR as u8
}

impl Catalogue {
    pub fn load(tx: &Transaction, designs: &Designs) -> Result<Self> {
        let mut all = Self { roots: tx.roots()?, ..Self::default() };
        let (mut folders, mut formats) = (Numbering::<Vec<u8>>::new(), Numbering::<String>::new());
        let (mut classes, mut numbers) = (Numbering::<String>::new(), Numbering::<Design>::new());
        tx.each_listed(|model| {
            let start = model.path.iter().rposition(is_separator).map_or(0, |at| at + 1);
            let (folder, name) = model.path.split_at(start);
            all.names.extend(name);
            let folded = folded(&String::from_utf8_lossy(name));
            all.folded_names.push_str(&folded);
            all.rows.push(Row {
                id: model.id,
                folder: folders.number(folder),
                design: numbers.number(&designs.of(model.id, model.shape)),
                format: formats.number(model.format),
                class: classes.number(model.class.unwrap_or_default()),
                ends: [all.names.len() as u32, all.folded_names.len() as u32],
                letters: Letters::of(&folded),
                extents: model.extents.map(|side| side as f32),
                triangles: model.triangles as f32,
                bytes: model.bytes as f32,
            });
        })?;
        all.folders = folders.into_values().map(|it| ModelPath::from_bytes(&it)).collect();
        all.folded_folders = all.folders.iter().map(|it| all.searchable(it)).collect();
        all.formats = formats.into_values().collect();
        all.classes =
            classes.into_values().map(|it| Some(it).filter(|it| !it.is_empty())).collect();
        all.designs = numbers.0.len();
        Ok(all)
    }

    /// The part of a folder that words match. What all models share would tell none apart.
    fn searchable(&self, folder: &Path) -> (String, Letters) {
        let bases = self.roots.iter().filter_map(|root| match self.roots.len() {
            1 if folder.starts_with(&root.path) => Some(&*root.path),
            _ => root.path.parent(),
        });
        let inside = bases.filter_map(|base| folder.strip_prefix(base).ok());
        let folded = folded(
            &inside.min_by_key(|it| it.as_os_str().len()).unwrap_or(folder).to_string_lossy(),
        );
        let letters = Letters::of(&folded);
        (folded, letters)
    }

    pub fn list(&self, selection: &Selection) -> Result<Listing> {
        let Selection { filter, words, fold, class, order } = selection;
        let (words, matcher) = (Words::new(words), filter.matcher()?);
        let by_folder =
            Filter { folders: filter.folders.clone(), ..Filter::default() }.matcher()?;
        let by_format =
            Filter { formats: filter.formats.clone(), ..Filter::default() }.matcher()?;
        let by_name = Filter { names: filter.names.clone(), ..Filter::default() }.matcher()?;
        // For each folder that passes, the words that it leaves to the name.
        let folders =
            self.folders.iter().zip(&self.folded_folders).map(|(path, (folded, letters))| {
                by_folder
                    .allows_name(path, "")
                    .then(|| words.lacking(words.all(), folded, *letters))
            });
        let folders = Vec::from_iter(folders);
        let formats = self.formats.iter().map(|it| by_format.allows_name(Path::new(""), it));
        let formats = Vec::from_iter(formats);
        let classes = Vec::from_iter(self.classes.iter().map(|it| class.allows(it.as_deref())));

        let is_by_size = filter.lengths().next().is_some();

        let (mut passing, mut starts) = (Vec::new(), [0; 2]);
        let mut by_folder = vec![0; self.folders.len()];
        for (place, row) in self.rows.iter().enumerate() {
            let [name, folded] = [0, 1].map(|it| starts[it] as usize..row.ends[it] as usize);
            starts = row.ends;
            let Some(left) = folders[row.folder as usize] else { continue };
            let folded = &self.folded_names[folded];
            let has_name = || {
                let name = String::from_utf8_lossy(&self.names[name]);
                by_name.allows_name(Path::new(&*name), "")
            };
            if formats[row.format as usize]
                && classes[row.class as usize]
                && words.lacking(left, folded, row.letters) == 0
                && (!is_by_size || matcher.allows_size(row.extents.map(f64::from)))
                && (filter.names.is_empty() || has_name())
            {
                let is_named = words.lacking(words.all() & !left, folded, row.letters) == 0;
                passing.push((order.precedence(row, is_named), place as u32));
                by_folder[row.folder as usize] += 1;
            }
        }
        passing.sort_by(|a, b| b.0.total_cmp(&a.0));
        let entries = match fold {
            true => self.fold(&passing),
            false => passing.iter().map(|&(_, place)| (place, 1)).collect(),
        };
        Ok(Listing { entries, by_folder })
    }

    /// One row of each design, and how many it has. Of those that come equally early, it is the one
    /// with the shortest path, since a copy's name is longer than its original's.
    fn fold(&self, sorted: &[(f64, u32)]) -> Vec<(u32, u32)> {
        let design = |place: u32| self.rows[place as usize].design as usize;
        let mut chosen = vec![(0.0, 0, 0); self.designs];
        for &(precedence, place) in sorted {
            let (first, best, count) = &mut chosen[design(place)];
            if *count == 0 || precedence == *first && self.length(place) < self.length(*best) {
                (*first, *best) = (precedence, place);
            }
            *count += 1;
        }
        let entry = |&(_, place): &(f64, u32)| {
            let (_, best, count) = chosen[design(place)];
            (best == place).then_some((place, count))
        };
        sorted.iter().filter_map(entry).collect()
    }

    /// The length of a row's path.
    fn length(&self, place: u32) -> usize {
        let row = &self.rows[place as usize];
        let start = place.checked_sub(1).map_or(0, |before| self.rows[before as usize].ends[0]);
        self.folders[row.folder as usize].as_bytes().len() + (row.ends[0] - start) as usize
    }
}

impl ClassFilter {
    fn allows(&self, class: Option<&str>) -> bool {
        match self {
            Self::Any => true,
            Self::Unlabelled => class.is_none(),
            Self::Named(name) => class == Some(name),
        }
    }
}

impl Order {
    /// `is_named` says that the row's name alone has all the words.
    fn precedence(self, row: &Row, is_named: bool) -> f64 {
        match self {
            Self::Path => u8::from(is_named).into(),
            Self::Newest => row.id.0 as f64,
            Self::Size => row.extents.into_iter().fold(0.0, f32::max).into(),
            Self::Triangles => row.triangles.into(),
            Self::Bytes => row.bytes.into(),
        }
    }
}
