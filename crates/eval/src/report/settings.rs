//! The report's header: what each method ranked by, without which its scores cannot be compared.

use super::input::Report;
use crate::Contender;

impl Report<'_> {
    /// The summary, and a sentence for each choice of descriptors that methods were given.
    pub(super) fn header(&self) -> Vec<String> {
        let mut choices: Vec<(Vec<usize>, Vec<&str>)> = Vec::new();
        for entry in self.listed().filter(|entry| !entry.is_single()) {
            let mut columns = match entry.contender {
                Contender::Ranker(ranker) => ranker.columns.clone(),
                Contender::Oracle(columns) => columns.clone(),
                Contender::Matrix(_) => continue,
            };
            columns.sort_unstable();
            match choices.iter_mut().find(|(known, _)| *known == columns) {
                Some((_, methods)) => methods.push(entry.name),
                None => choices.push((columns, vec![entry.name])),
            }
        }
        let with_distance = |&column: &usize| {
            let column = &self.benchmark.collection.columns[column];
            format!("{} ({})", column.name, column.space.metric)
        };
        let sentence = |(columns, methods): &(Vec<usize>, Vec<&str>)| {
            let columns = Vec::from_iter(columns.iter().map(with_distance)).join(", ");
            format!("The descriptors and distances of {}: {columns}.", methods.join(", "))
        };
        let mut header = vec![self.summary.clone()];
        header.extend(choices.iter().map(sentence));
        let is_combined = |column: &usize| choices.iter().any(|it| it.0.contains(column));
        let alone = (0..self.imported.len()).filter(|column| !is_combined(column));
        let alone = Vec::from_iter(alone.map(|column| with_distance(&column))).join(", ");
        header.extend((!alone.is_empty()).then(|| format!("Scored only alone: {alone}.")));
        header
    }
}
