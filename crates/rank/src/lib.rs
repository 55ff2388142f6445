//! Rankings from named vector columns and optional labels. Nothing here knows of 3D.
//!
//! A [`Ranker`] answers a [`Query`] over a [`Collection`]. Searching and evaluation both call
//! [`Ranker::rank`], so what is measured is what users get.
//!
//! The default method fuses distances and diffuses over a kNN [`Graph`]. The others choose or weight
//! descriptors by [`Impurity`]. The definitions cited are those of Bustos, Keim, Saupe, Schreck and
//! Vranić, "Using Entropy Impurity for Improved 3D Object Similarity Search".
//!
//! ```
//! use akin3d_rank::{Collection, Hit, Method, Query, Ranker, Training};
//! use akin3d_vector::{Column, Space};
//!
//! let (space, labels) = (Space::l1(1), Training::default());
//! let mut columns = [Column::new("length", space)];
//! columns[0].push(&space.encode(&[9.0]));
//! columns[0].push(&space.encode(&[3.0]));
//! let example = Collection::new(&columns).example(vec![space.encode(&[1.0])]);
//! let ranker = Ranker { method: Method::EqualWeights, k: 3, columns: vec![0] };
//! let ranking = ranker.rank(&Query { wanted: 1, ..Query::new(&example, &labels) });
//! assert_eq!(ranking.hits, [Hit { row: 1, distance: 2.0 / 8.0 }]);
//! ```

mod blend;
mod classify;
mod default;
mod impurity;
mod meaning;
mod method;
mod paper;
mod query;
mod ranking;
mod refine;
mod similarity;
mod top_k;
mod training;

pub use blend::Blend;
pub use classify::Vote;
pub use default::{Fusion, Graph, ListedNeighbours, Node};
pub use impurity::Impurity;
pub use meaning::Meanings;
pub use method::{Method, Ranker};
pub use query::{Collection, Example, Query};
pub use ranking::{Contribution, Hit, Ranking};
pub use similarity::{Similarity, similarity};
pub use training::{Class, Training};
