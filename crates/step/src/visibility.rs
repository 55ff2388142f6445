//! What a file says is not to be shown: invisible bodies, layers and instances.

use std::collections::HashSet;

use stepmesh::p21::Exchange;

use crate::exchange::{self, Entity};

/// The items, representations and placements that are invisible in every view.
#[derive(Default)]
pub struct Hidden {
    ids: HashSet<u64>,
    /// Whether something is hidden at only some of the places that show it, and so was kept.
    pub is_undecided: bool,
}

impl Hidden {
    pub fn of(file: &Exchange) -> Self {
        let mut hidden = Self::default();
        let lists = exchange::select(file, |kind| kind == "INVISIBILITY").into_iter();
        // One that depends on a context belongs to a saved view.
        let lists = lists.filter(|list| !list.is("CONTEXT_DEPENDENT_INVISIBILITY"));
        let mut pending = Vec::from_iter(lists.flat_map(|list| list.referenced().flatten()));
        while let Some(entity) = pending.pop() {
            if !hidden.ids.insert(entity.id) {
                continue;
            } else if entity.is("PRESENTATION_LAYER_ASSIGNMENT") {
                pending.extend(entity.referenced().flatten());
            } else if entity.kinds().any(|kind| kind.ends_with("STYLED_ITEM")) {
                pending.extend(hidden.subject_of(entity));
            }
        }
        hidden
    }

    /// What a style applies to: its item, or only the one instance that is its context.
    fn subject_of<'a>(&mut self, styled: Entity<'a>) -> Option<Entity<'a>> {
        if let Some(styled) = styled.as_type("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM") {
            let path = styled.entities(styled.counted_back(1)).ok()?;
            self.is_undecided |= path.len() > 1;
            return path.first().copied().filter(|_| path.len() == 1);
        }
        let record = styled.as_supertype("STYLED_ITEM");
        // Within a complex entity, the record lacks the name that it inherits.
        let first = usize::from(styled.kinds().count() == 1);
        let styles = record.entities(first).unwrap_or_default();
        match styles.iter().find_map(|style| style.as_type("PRESENTATION_STYLE_BY_CONTEXT")) {
            Some(style) => style.entity(style.counted_back(1)).ok(),
            None => record.entity(first + 1).ok(),
        }
    }

    pub fn contains(&self, entity: Entity) -> bool {
        self.ids.contains(&entity.id)
    }

    /// Whether an item is hidden itself, or through all of its shells.
    pub fn covers(&self, item: Entity) -> bool {
        let mut shells = item.referenced().flatten().peekable();
        self.contains(item)
            || shells.peek().is_some_and(|first| first.kind().ends_with("_SHELL"))
                && shells.all(|shell| self.contains(shell))
    }
}
