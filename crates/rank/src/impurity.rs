//! How mixed the classes of a few objects are.

use crate::Class;

/// A measure that is 0 when all objects share a class, and grows as their classes mix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impurity {
    /// Definition 1: −Σ p log₂ p over the classes' shares.
    Entropy,
    /// 1 − Σ p².
    Gini,
    /// 1 − max p.
    Misclassification,
}

impl Impurity {
    /// Every measure.
    pub const ALL: [Self; 3] = [Self::Entropy, Self::Gini, Self::Misclassification];

    /// The first word of the methods that use this measure.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entropy => "entropy",
            Self::Gini => "gini",
            Self::Misclassification => "misclassification",
        }
    }

    /// The impurity of objects with these classes; 0 for no objects.
    pub fn of(self, classes: impl IntoIterator<Item = Class>) -> f32 {
        let shares = class_shares(classes.into_iter().collect());
        if shares.len() < 2 {
            return 0.0;
        }
        let shares = shares.into_iter();
        let impurity: f64 = match self {
            Self::Entropy => shares.map(|share| -share * share.log2()).sum(),
            Self::Gini => 1.0 - shares.map(|share| share * share).sum::<f64>(),
            Self::Misclassification => 1.0 - shares.fold(0.0, f64::max),
        };
        // Summing in f64 and rounding makes equal impurities compare equal, so selection sees ties.
        impurity as f32
    }
}

fn class_shares(mut classes: Vec<Class>) -> Vec<f64> {
    classes.sort_unstable();
    classes.chunk_by(Class::eq).map(|class| class.len() as f64 / classes.len() as f64).collect()
}
