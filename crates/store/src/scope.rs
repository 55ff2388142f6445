//! Which shapes a query is about.

use crate::Transaction;
use crate::value::key;

key! {
    /// A shape. Which shape gets which key depends on the order in which threads finish.
    ShapeId
}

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

impl Transaction<'_> {
    /// A condition that holds where `column` is the key of a shape of `scope`.
    pub(crate) fn among(&self, scope: Scope, column: &str) -> String {
        match scope {
            Scope::All => "1 = 1".into(),
            Scope::ChangedAfter(since) => {
                format!("{column} IN (SELECT shape FROM journal WHERE generation > {since})")
            }
            Scope::These(shapes) => {
                let keys = Vec::from_iter(shapes.iter().map(|shape| shape.0.to_string())).join(",");
                // PostgreSQL takes longer to plan a list of thousands than to look them up.
                match self.is_postgres() {
                    true => format!("{column} IN (SELECT unnest(CAST('{{{keys}}}' AS BIGINT[])))"),
                    false => format!("{column} IN ({keys})"),
                }
            }
        }
    }
}
