//! Sizes and changes as people read them.

use akin3d_align::{Change, Relation};

/// One line that says what a change is, and where.
pub fn describe_change(change: &Change) -> String {
    let place = |point: [f64; 3]| format!("({})", point.map(|it| trimmed(it, 2)).join(", "));
    let from = change.moved_from.map_or("at".into(), |old| format!("from {} to", place(old)));
    format!(
        "{:8} {} mm {from} {}, {} mm deep, {} mm² of surface",
        change.kind,
        sides(change.extents),
        place(change.centre),
        short(change.depth),
        short(change.area),
    )
}

/// With at least two significant digits, and at least one decimal below 100.
pub fn short(number: f64) -> String {
    let least = if number < 100.0 { 1.0 } else { 0.0 };
    trimmed(number, (1.0 - number.log10().floor()).clamp(least, 4.0) as i32)
}

fn trimmed(number: f64, decimals: i32) -> String {
    let factor = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    ((number * factor).round() / factor + 0.0).to_string()
}

/// The sides of a box, as in `12 x 8.5 x 3`.
pub fn sides(extents: [f64; 3]) -> String {
    extents.map(short).join(" x ")
}

/// A verdict with what it leaves open, as in `revised, mirror image, 96% and 93% shared`.
pub fn describe_relation(relation: &Relation) -> String {
    use akin3d_align::Verdict::{Different, Mirrored, Near};
    let Relation { verdict, mirrored, shared, scale, .. } = *relation;
    // Rounding down keeps 100% for a surface that is all shared.
    let [a, b] = shared.map(|share| (100.0 * share).floor());
    let facts = [
        Some(verdict.to_string()),
        (mirrored && verdict != Mirrored).then(|| "mirror image".into()),
        ((scale - 1.0).abs() >= 1e-3).then(|| format!("scale {}", trimmed(scale, 4))),
        (Near..Different).contains(&verdict).then(|| format!("{a}% and {b}% shared")),
    ];
    Vec::from_iter(facts.into_iter().flatten()).join(", ")
}
