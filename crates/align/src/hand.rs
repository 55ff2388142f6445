//! Tells a part from its other hand, quickly enough for each result of a search.

use serde::Serialize;

use crate::aligner::Aligner;
use crate::surface::Surface;

/// Below this score the two have too little in common for the question to have an answer.
const MIN_SCORE: f32 = 0.35;
/// Scores that are closer than this do not tell the hands apart.
const MARGIN: f32 = 0.01;

/// Whether one model fits another better as it is or in a mirror.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hand {
    /// It fits better as it is.
    Same,
    /// Its mirror image fits better.
    Mirrored,
    /// Both fit equally, since what the two share is symmetric.
    Symmetric,
    /// Neither fits.
    Unrelated,
}

/// Which hand of `a` fits `b`, also where `b` is a revision or a rescaled copy.
pub fn hand(a: &Surface, b: &Surface) -> Hand {
    let true_scale = a.millimetres / b.millimetres;
    let is_rescaled =
        a.signature().may_be_similar(b.signature()) || !(0.7..1.4).contains(&true_scale);
    let mut aligner =
        Aligner::new(a, b, if is_rescaled { 1.0 } else { true_scale }, is_rescaled, 0.0);
    aligner.search_quickly();
    let [same, mirrored] = [false, true].map(|hand| aligner.score(hand));
    if same.max(mirrored) < MIN_SCORE {
        Hand::Unrelated
    } else if (same - mirrored).abs() < MARGIN {
        Hand::Symmetric
    } else if same > mirrored {
        Hand::Same
    } else {
        Hand::Mirrored
    }
}
