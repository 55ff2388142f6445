//! Which items are training data, which are queries, and which can be retrieved.

use akin3d_rank::{Class, Training};
use akin3d_vector::Row;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

/// One object that can be found. Copies are separate items that share a row, so a query's copies
/// are results, as they are in a search, and each is relevant or not by its own class.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Its vectors.
    pub row: Row,
    /// Its true class; none for a distractor.
    pub class: Option<Class>,
}

/// How a benchmark's labelled items are used. Unlabelled items are always distractors.
#[derive(Clone, Debug)]
pub enum Protocol {
    /// Each labelled item is a query against all the others. These labels are the training data,
    /// except for the query's own.
    LeaveOneOut(Training),
    /// The paper's protocol: a random half is training data and is left out of the database, and
    /// the other half are the queries.
    HalfSplit {
        /// How many times the halves are drawn.
        splits: usize,
        /// The same seed draws the same halves.
        seed: u64,
    },
}

/// One division of the items.
pub(crate) struct Split {
    pub training: Training,
    /// For each row.
    pub left_out: Vec<bool>,
}

impl Protocol {
    pub(crate) fn splits(&self, items: &[Item], collection_rows: usize) -> Vec<Split> {
        // Matrices alone are scored with no columns.
        let rows = items.iter().map(|item| item.row as usize + 1);
        let rows = rows.fold(collection_rows, usize::max);
        let (splits, seed) = match self {
            Self::LeaveOneOut(training) => {
                return vec![Split { training: training.clone(), left_out: vec![false; rows] }];
            }
            Self::HalfSplit { splits, seed } => (*splits, *seed),
        };
        let labels = || items.iter().filter_map(|item| Some((item.row, item.class?)));
        // Rows are sampled, not items: a copy in the training half would leak its duplicate's class.
        let mut seen = vec![false; rows];
        let first_sight = |&row: &Row| !std::mem::replace(&mut seen[row as usize], true);
        let mut labelled: Vec<Row> = labels().map(|(row, _)| row).filter(first_sight).collect();
        let mut random = Pcg64::seed_from_u64(seed);
        let draw = |_| {
            labelled.shuffle(&mut random);
            let mut left_out = vec![false; rows];
            labelled[..labelled.len() / 2].iter().for_each(|&row| left_out[row as usize] = true);
            let training = Training::new(labels().filter(|&(row, _)| left_out[row as usize]));
            Split { training, left_out }
        };
        (0..splits).map(draw).collect()
    }
}
