//! Rankings from named vector columns and optional labels. Nothing here knows of 3D.
//!
//! A [`Ranker`] answers a [`Query`] over a [`Collection`]. Searching and evaluation both call
//! [`Ranker::rank`], so what is measured is what users get.
//!
//! The definitions cited are those of Bustos, Keim, Saupe, Schreck and Vranić, "Using Entropy
//! Impurity for Improved 3D Object Similarity Search".

mod blend;
mod classify;
mod default;
mod impurity;
mod method;
mod paper;
mod query;
mod ranking;
mod refine;
mod similarity;
mod training;

pub use blend::Blend;
pub use classify::Vote;
pub use default::{Fusion, Graph, Node};
pub use impurity::Impurity;
pub use method::{Method, Ranker};
pub use query::{Collection, Example, Query};
pub use ranking::{Contribution, Hit, Ranking};
pub use similarity::similarity;
pub use training::{Class, Training};
