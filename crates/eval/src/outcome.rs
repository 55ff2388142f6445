//! Means over queries and splits, with their confidence intervals.

use std::collections::BTreeMap;

use akin3d_rank::Class;
use serde::Serialize;

use crate::measures::{Measures, RECALL_LEVELS};

/// The results of one contender.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// The mean over each split's queries, and then over the splits.
    #[serde(flatten)]
    pub mean: Measures,
    /// Half the width of each mean's 95% confidence interval: over the splits if there are several,
    /// or else over the queries. Absent for a single query.
    pub confidence_95: Option<Measures>,
    /// The mean interpolated precision at a recall of 0, 0.1, and so on to 1.
    pub precision_by_recall: [f64; RECALL_LEVELS],
    /// How many rankings were scored, in all splits together.
    pub queries: usize,
    /// The mean over the queries of each class.
    #[serde(skip)]
    pub by_class: BTreeMap<Class, Measures>,
    /// For each item that was a query, its mean over the splits in which it was one.
    #[serde(skip)]
    pub by_query: BTreeMap<u32, Measures>,
}

/// The score of one ranking.
#[derive(Clone, Copy)]
pub(crate) struct Score {
    pub measures: Measures,
    pub precision_by_recall: [f64; RECALL_LEVELS],
}

/// Running sums for one contender.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    all: Sample,
    by_split: BTreeMap<usize, Sample>,
    by_class: BTreeMap<Class, Sample>,
    by_query: BTreeMap<u32, Sample>,
    precision_by_recall: [f64; RECALL_LEVELS],
}

impl Tally {
    pub fn add(&mut self, split: usize, (query, class): (u32, Class), score: &Score) {
        self.all.add(score.measures);
        self.by_split.entry(split).or_default().add(score.measures);
        self.by_class.entry(class).or_default().add(score.measures);
        self.by_query.entry(query).or_default().add(score.measures);
        for (sum, precision) in self.precision_by_recall.iter_mut().zip(score.precision_by_recall) {
            *sum += precision;
        }
    }

    /// Nothing if no query was scored.
    pub fn outcome(self) -> Option<Outcome> {
        let mut splits = Sample::default();
        self.by_split.values().for_each(|split| splits.add(split.mean()));
        let sample = if splits.count > 1 { splits } else { self.all };
        let queries = self.all.count;
        (queries > 0).then(|| Outcome {
            mean: sample.mean(),
            confidence_95: sample.confidence_95(),
            precision_by_recall: self.precision_by_recall.map(|sum| sum / queries as f64),
            queries,
            by_class: self.by_class.iter().map(|(&class, sums)| (class, sums.mean())).collect(),
            by_query: self.by_query.iter().map(|(&query, sums)| (query, sums.mean())).collect(),
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Sample {
    count: usize,
    sums: [f64; 6],
    squares: [f64; 6],
}

impl Sample {
    fn add(&mut self, measures: Measures) {
        self.count += 1;
        for (index, value) in measures.values().into_iter().enumerate() {
            self.sums[index] += value;
            self.squares[index] += value * value;
        }
    }

    fn mean(&self) -> Measures {
        Measures::from_values(self.sums.map(|sum| sum / self.count as f64))
    }

    fn confidence_95(&self) -> Option<Measures> {
        let n = self.count as f64;
        let half_width = |index: usize| {
            let variance = (self.squares[index] - self.sums[index].powi(2) / n) / (n - 1.0);
            student_975(self.count - 1) * (variance.max(0.0) / n).sqrt()
        };
        (self.count > 1).then(|| Measures::from_values(std::array::from_fn(half_width)))
    }
}

/// The 97.5th percentile of Student's t: tabulated at first, and then by its series in 1 / freedom.
fn student_975(freedom: usize) -> f64 {
    let x = (freedom as f64).recip();
    let series = 1.959_964 + x * (2.372_27 + x * (2.822_50 + x * (2.555_85 + x * 1.589_53)));
    *[12.706, 4.303, 3.182].get(freedom - 1).unwrap_or(&series)
}

#[cfg(test)]
mod tests {
    #[test]
    fn percentiles_of_t_are_those_of_the_tables() {
        for (freedom, t) in [(1, 12.706), (4, 2.776), (9, 2.262), (99, 1.984)] {
            assert!((super::student_975(freedom) - t).abs() < 1e-3);
        }
    }
}
