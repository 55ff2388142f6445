//! Which class each object is in.

use std::collections::HashMap;

/// One object's class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The object, as the source names it.
    pub id: String,
    /// Its class; empty for an object that is listed without one.
    pub class: String,
    /// Its line in the source; 0 if the source is not a file.
    pub line: u64,
}

/// Labels in their source's order, and the hierarchy of their classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// The labels.
    pub labels: Vec<Label>,
    /// The parent of each class that has one. No class is its own ancestor.
    pub(crate) parents: HashMap<String, String>,
}

impl Labels {
    /// Labels `id` with the last class of `lineage`, which is named `outer/inner`.
    pub fn add_nested<'a>(&mut self, id: String, lineage: impl IntoIterator<Item = &'a str>) {
        let child = |parent: String, name: String| {
            let child = format!("{parent}/{name}");
            self.parents.insert(child.clone(), parent);
            child
        };
        if let Some(class) = lineage.into_iter().map(str::to_owned).reduce(child) {
            self.labels.push(Label { id, class, line: 0 });
        }
    }

    /// `class` and the classes above it, the topmost first.
    pub fn lineage<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        let parent = |class: &&str| self.parents.get(*class).map(String::as_str);
        let mut lineage: Vec<_> = std::iter::successors(Some(class), parent).collect();
        lineage.reverse();
        lineage
    }

    /// Merges the classes below `level` of the hierarchy, where 1 is the top, into their ancestors.
    pub fn coarsen(&mut self, level: usize) {
        for index in 0..self.labels.len() {
            let lineage = self.lineage(&self.labels[index].class);
            self.labels[index].class = lineage[level.clamp(1, lineage.len()) - 1].to_owned();
        }
    }
}

/// From ids and their classes.
impl FromIterator<(String, String)> for Labels {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let labels = (1..).zip(pairs).map(|(line, (id, class))| Label { id, class, line });
        Self { labels: labels.collect(), parents: HashMap::new() }
    }
}
