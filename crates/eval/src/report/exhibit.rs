//! One figure or table of a report.

/// A figure or a table.
pub struct Exhibit {
    /// The name of its files, without an extension.
    pub file: &'static str,
    pub title: &'static str,
    pub caption: String,
    /// Without a drawing, the page shows the table.
    pub svg: Option<String>,
    /// The first row holds the headings.
    pub table: Vec<Vec<String>>,
}

/// A row of a table, from anything that can be shown.
macro_rules! row {
    ($($cell:expr),*) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;

/// `text` as it may stand in HTML or SVG, between tags or in a quoted attribute.
pub fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write a control character.
    text.replace('"', "&quot;").replace(char::is_control, "\u{fffd}")
}
