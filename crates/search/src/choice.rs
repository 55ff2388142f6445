//! From the names of a method and of descriptors to the columns that are ranked by.

use akin3d_describe::parse_set;
use akin3d_model::columns::{default_columns, main_columns};
use akin3d_model::{Error, Result, columns};
use akin3d_rank::{Method, Ranker};
use akin3d_store::{StoredColumn, Transaction};
use akin3d_vector::Column;
use akin3d_vector::Metric;

/// The settings that every method shares.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct RankOptions {
    /// The descriptors to combine, as a comma-separated list of sets and names, imported ones too.
    /// Without it, the paper's methods use all that the library computes or, failing those, all that
    /// were imported.
    pub descriptors: Option<String>,
    /// How many of the nearest labelled models an impurity is taken over.
    pub k: usize,
    /// The p of the Lₚ distance, for the descriptors that have one; otherwise each keeps its own.
    pub norm: Option<f32>,
}

impl Default for RankOptions {
    fn default() -> Self {
        Self { descriptors: None, k: 3, norm: None }
    }
}

impl RankOptions {
    /// The ranker of `method` over the columns with these `names`, which are among `columns`.
    pub fn ranker(&self, method: &Method, names: &[String], columns: &[Column]) -> Ranker {
        let place = |name: &String| columns.iter().position(|column| column.name == *name);
        Ranker {
            method: method.clone(),
            k: self.k,
            columns: names.iter().filter_map(place).collect(),
        }
    }
}

/// The columns that a library holds, in table order, and a request's choice among them.
pub struct Choice<'a> {
    held: Vec<StoredColumn>,
    tx: &'a Transaction<'a>,
    options: &'a RankOptions,
}

impl<'a> Choice<'a> {
    /// Checks the options, and that the library has columns.
    pub fn new(tx: &'a Transaction<'a>, options: &'a RankOptions) -> Result<Self> {
        let bad = |text: &str| Err(Error::BadOption(text.into()));
        if options.k == 0 {
            return bad("k must be at least 1");
        }
        if options.norm.is_some_and(|p| p.is_nan() || p <= 0.0) {
            return bad("the norm must be above 0, such as 1, 2 or inf");
        }
        let held = columns::all(tx)?;
        if held.is_empty() {
            return Err(Error::Empty);
        }
        let longest = held
            .iter()
            .map(|it| it.space)
            .filter(|it| matches!(it.metric, Metric::Minkowski(_)))
            .max_by_key(|it| it.size);
        if let Some(cause) =
            options.norm.zip(longest).and_then(|(p, it)| columns::misfit(it.with_norm(p), &[]))
        {
            return bad(&cause);
        }
        Ok(Self { held, tx, options })
    }

    /// The names of the columns that `method` ranks by.
    pub fn columns_for(&self, method: &Method) -> Result<Vec<String>> {
        match (method, &self.options.descriptors) {
            (Method::Descriptor(name), _) => match self.named(name) {
                Ok(one) if one.len() == 1 => Ok(one),
                _ => Err(self.no_such_method(name)),
            },
            (_, Some(list)) => self.named(list),
            (Method::Default | Method::Fused, None) => {
                Ok(default_columns(&self.held).into_iter().map(|column| column.name).collect())
            }
            // Blank embeddings would push their shapes back.
            (_, None) => self.filled(main_columns(&self.held), columns::is_vision),
        }
    }

    /// The imported columns that every shape has, in a library that also computes its own.
    pub fn imported_beside_own(&self) -> Result<Vec<String>> {
        let main = main_columns(&self.held);
        self.filled(self.held.iter().filter(|it| !main.contains(it)).cloned().collect(), |_| true)
    }

    /// The names of `columns`, but for those that `may_have_gaps` and do.
    fn filled(
        &self,
        columns: Vec<StoredColumn>,
        may_have_gaps: fn(&StoredColumn) -> bool,
    ) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for column in columns {
            if !may_have_gaps(&column) || self.tx.is_filled(column.id)? {
                names.push(column.name);
            }
        }
        Ok(names)
    }

    /// The names in a set of descriptors, if the library holds them all.
    pub fn whole_set(&self, set: &str) -> Option<Vec<String>> {
        self.named(set).ok().filter(|names| names.iter().all(|name| self.holds(name)))
    }

    fn holds(&self, name: &str) -> bool {
        self.held.iter().any(|column| column.name == name)
    }

    fn names(&self, wanted: impl Fn(&StoredColumn) -> bool) -> Vec<String> {
        self.held.iter().filter(|column| wanted(column)).map(|column| column.name.clone()).collect()
    }

    fn named(&self, list: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for item in list.split(',').map(str::trim) {
            let sized =
                self.names(|it| it.name.split_once(':').is_some_and(|(name, _)| name == item));
            if self.holds(item) {
                names.push(item.to_owned());
            } else if item == "all" {
                names.extend(self.names(|_| true));
            } else if sized.len() == 1 {
                names.extend(sized);
            } else {
                names.extend(parse_set(item)?.iter().map(ToString::to_string));
            }
        }
        Ok(self.in_order(names))
    }

    /// In table order. Names that the library lacks come last, to be refused when they are loaded.
    pub fn in_order(&self, names: Vec<String>) -> Vec<String> {
        let mut ordered = self.names(|column| names.contains(&column.name));
        ordered.extend(names.into_iter().filter(|name| !self.holds(name)));
        ordered
    }

    fn no_such_method(&self, name: &str) -> Error {
        let methods = Method::combining().map(|method| method.to_string());
        let known = methods.chain(self.names(|_| true)).collect::<Vec<_>>().join(", ");
        Error::BadOption(format!("\"{name}\" is not a method; use {known}"))
    }
}
