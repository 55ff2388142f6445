//! kNN classification: a majority vote of the nearest training objects.

use std::cmp::Reverse;

use crate::{Class, Hit, Impurity, Query, Ranker, top_k};

/// How the `k` nearest training objects voted.
#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    /// The voters, nearest first.
    pub voters: Vec<Hit>,
    /// Each class with its votes: most first. A tie goes to the class with the nearer voter.
    pub classes: Vec<(Class, usize)>,
    /// The entropy of the voters' classes: 0 if they agree.
    pub impurity: f32,
}

impl Ranker {
    /// Lets the training objects that this method finds nearest vote. The example itself does not.
    pub fn classify(&self, query: &Query) -> Vote {
        let mut labelled = vec![false; query.example.collection.rows()];
        for &(row, _) in query.training.objects() {
            labelled[row as usize] = Some(row) != query.example.row && query.admits(row);
        }
        let mut voters =
            self.rank(&Query { filter: Some(&labelled), wanted: self.k, ..*query }).hits;
        top_k::select_sorted(&mut voters, self.k);
        let votes = || voters.iter().filter_map(|voter| query.training.class_of(voter.row));
        let mut classes: Vec<(Class, usize)> = Vec::new();
        for vote in votes() {
            match classes.iter_mut().find(|(class, _)| *class == vote) {
                Some((_, count)) => *count += 1,
                None => classes.push((vote, 1)),
            }
        }
        classes.sort_by_key(|&(_, count)| Reverse(count));
        Vote { impurity: Impurity::Entropy.of(votes()), classes, voters }
    }
}
