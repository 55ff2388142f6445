//! What a report holds.

use std::fmt::Display;

use akin3d_store::ModelPath;

/// One result, both as rows and as cards.
#[derive(Default)]
pub struct Report {
    /// The page's heading.
    pub title: String,
    /// A sentence below it.
    pub summary: String,
    /// The table's headings. They also tell an earlier table of this kind from a user's file.
    pub headings: &'static [&'static str],
    /// The table.
    pub rows: Vec<Vec<Cell>>,
    /// The page. A section with no cards is left out.
    pub sections: Vec<Section>,
}

/// One value of the table.
pub struct Cell(pub(crate) String);

impl Cell {
    /// Text, or an empty cell.
    pub fn text(text: Option<impl Display>) -> Self {
        Self(text.map_or_else(String::new, |text| text.to_string()))
    }

    /// A number, or an empty cell.
    pub fn number(number: Option<impl Into<f64>>) -> Self {
        let number = number.map(Into::into).filter(|number| number.is_finite());
        // More digits would only be noise.
        let short = |number: f64| {
            if number.fract() == 0.0 { number.to_string() } else { (number as f32).to_string() }
        };
        Self(number.map_or_else(String::new, short))
    }
}

/// Cards under one heading.
pub struct Section {
    /// The heading.
    pub title: String,
    /// The cards.
    pub cards: Vec<Card>,
}

/// A model or a pair.
pub struct Card {
    /// Shown side by side.
    pub pictures: Vec<Picture>,
    /// The first is the card's name.
    pub lines: Vec<String>,
}

/// A picture on a card.
pub enum Picture {
    /// A thumbnail of this model, drawn when the page is written.
    Model(ModelPath),
    /// A PNG file's bytes, shown at the full width of the page.
    Wide(Vec<u8>),
}
