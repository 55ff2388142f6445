//! Which shapes a query is about.

use crate::ShapeId;

/// Some of a library's shapes.
#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// Every shape.
    All,
    /// Those that came or changed after this generation.
    ChangedAfter(u64),
    /// Those with these keys.
    These(&'a [ShapeId]),
}

impl Scope<'_> {
    /// A condition that holds where `column` is the key of such a shape.
    pub(crate) fn matching(self, column: &str) -> String {
        match self {
            Self::All => "1 = 1".into(),
            Self::ChangedAfter(since) => {
                format!("{column} IN (SELECT shape FROM journal WHERE generation > {since})")
            }
            Self::These(shapes) => {
                let keys: String = shapes.iter().map(|shape| format!(",{}", shape.0)).collect();
                format!("{column} IN (0{keys})")
            }
        }
    }
}
