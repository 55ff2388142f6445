//! Each kind of result as a table and a page.

use akin3d_mesh::{Mesh, Orientation};
use akin3d_model::{Result, read_member, read_model};
use akin3d_relations::{Diff, Duplicates, Member, PairStatus, Succession, Variant};
use akin3d_report::{Card, Cell, Exports, Picture, Report, Section};
use akin3d_search::{Found, SearchResults};
use akin3d_store::{ModelPath, Skipped};

use crate::library::Library;
use crate::where_used::{Usage, WhereUsed};
use crate::wording::{describe_change, describe_relation, sides};

/// The rest of a pair's changes are only counted.
const MAX_CHANGES: usize = 8;

/// A result that can be written as a table and as a page.
pub trait Reportable {
    /// The table's headings.
    const HEADINGS: &'static [&'static str];
    /// The table and the page.
    fn report(&self) -> Report;
}

/// Runs `work`, and writes its result to the files that are asked for.
pub fn with_exports<T: Reportable>(
    exports: Exports,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    exports.of(T::HEADINGS, work, T::report, &upright_file)
}

fn upright_file(path: &ModelPath) -> Option<Mesh> {
    Some(read_model(path).ok()?.into_upright(Orientation::default()))
}

impl Library {
    /// Like [`with_exports`], for a result of this library, whose models stand as it shows them.
    pub fn with_exports<T: Reportable>(
        &self,
        exports: Exports,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        exports.of(T::HEADINGS, work, T::report, &|path| self.upright_at(path))
    }

    /// The member or other file at `path` as it is shown, if it can be read.
    pub fn upright_at(&self, path: &ModelPath) -> Option<Mesh> {
        match self.summaries([path]).ok()?.pop() {
            Some(it) => {
                Some(read_member(&self.store, &it.model).ok()?.into_upright(it.orientation))
            }
            // Anything else is an id in another library, which must not be opened as a file.
            None => path.is_absolute().then(|| upright_file(path))?,
        }
    }
}

fn text(text: impl std::fmt::Display) -> Cell {
    Cell::text(Some(text))
}

fn shares(shared: Option<[f64; 2]>) -> [Cell; 2] {
    [0, 1].map(|side| Cell::number(shared.map(|shared| shared[side])))
}

fn card(paths: &[&ModelPath], lines: impl IntoIterator<Item = String>) -> Card {
    let pictures = paths.iter().map(|&path| Picture::Model(path.clone())).collect();
    Card { pictures, lines: lines.into_iter().filter(|line| !line.is_empty()).collect() }
}

fn section(title: impl ToString, cards: impl IntoIterator<Item = Card>) -> Section {
    Section { title: title.to_string(), cards: cards.into_iter().collect() }
}

fn skipped(skipped: &[Skipped], name: impl Fn(&ModelPath) -> String) -> Section {
    section("Skipped", skipped.iter().map(|it| card(&[], [name(&it.path), it.reason.clone()])))
}

impl Reportable for SearchResults {
    const HEADINGS: &'static [&'static str] = &[
        "rank",
        "path",
        "similarity",
        "distance",
        "verdict",
        "mirrored",
        "query_shared",
        "model_shared",
        "class",
        "format",
        "x_mm",
        "y_mm",
        "z_mm",
    ];

    fn report(&self) -> Report {
        let (mut rows, mut cards) = (Vec::new(), Vec::new());
        for (rank, Found { summary, score }) in (1..).zip(&self.results) {
            let (path, extents) = (&summary.model.path, summary.extents());
            let mut row = vec![Cell::number(Some(rank)), text(path)];
            row.extend([score.similarity, score.distance].map(|it| Cell::number(Some(it))));
            row.extend([Cell::text(score.verdict), text(score.mirrored)]);
            row.extend(shares(score.shared));
            row.extend([Cell::text(summary.class.as_ref()), text(&summary.model.format)]);
            row.extend([0, 1, 2].map(|axis| Cell::number(extents.map(|it| it[axis]))));
            rows.push(row);
            let size = extents.map(|extents| format!("{} mm", sides(extents)));
            let similarity =
                score.similarity.is_finite().then(|| format!("similarity {:.2}", score.similarity));
            let facts = [
                Some(format!("{rank}. {path}")),
                size,
                score.remark(),
                similarity,
                summary.class.clone(),
            ];
            cards.push(card(&[path], facts.into_iter().flatten()));
        }
        let (summary, sections) =
            (format!("Models found: {}", rows.len()), vec![section("Results", cards)]);
        Report { title: "Search results".into(), summary, headings: Self::HEADINGS, rows, sections }
    }
}

impl Reportable for WhereUsed {
    const HEADINGS: &'static [&'static str] = &["path", "verdict", "count", "part_names"];

    fn report(&self) -> Report {
        let (mut rows, mut cards) = (Vec::new(), Vec::new());
        for Usage { path, verdict, count, placements } in &self.results {
            let names = placements.iter().map(|it| &*it.name).filter(|name| !name.is_empty());
            let names = Vec::from_iter(std::collections::BTreeSet::from_iter(names)).join(", ");
            rows.push(vec![
                text(path),
                text(verdict),
                Cell::number(Some(*count as f64)),
                text(&names),
            ]);
            cards.push(card(&[path], [path.to_string(), format!("{count} × {verdict}"), names]));
        }
        let sections = vec![section("Used in", cards), skipped(&self.skipped, ToString::to_string)];
        let summary = format!("Uses found: {}", rows.len());
        Report {
            title: "Where a part is used".into(),
            summary,
            headings: Self::HEADINGS,
            rows,
            sections,
        }
    }
}

impl Reportable for Duplicates {
    const HEADINGS: &'static [&'static str] = &[
        "group",
        "path",
        "verdict",
        "matches",
        "scale",
        "deviation",
        "bytes",
        "mirrored",
        "match_shared",
        "path_shared",
        "side",
    ];

    fn report(&self) -> Report {
        let (mut rows, mut copies, mut variants) = (Vec::new(), Vec::new(), Vec::new());
        let empty = || Cell::text(None::<&str>);
        let side = |is_other| Cell::text(self.side(is_other));
        let marked = |path: &ModelPath, is_other| match self.side(is_other) {
            Some(side) => format!("{path} ({side})"),
            None => path.to_string(),
        };
        for (number, group) in (1..).zip(&self.groups) {
            let mut lines = Vec::new();
            for Member { path, copy_of, verdict, bytes, other_library } in &group.members {
                let mut row = vec![Cell::number(Some(number)), text(path), Cell::text(*verdict)];
                row.extend([
                    Cell::text(copy_of.as_ref()),
                    empty(),
                    empty(),
                    Cell::number(Some(*bytes as f64)),
                ]);
                rows.push(
                    row.into_iter()
                        .chain([empty(), empty(), empty(), side(*other_library)])
                        .collect(),
                );
                let path = marked(path, *other_library);
                lines.push(verdict.map_or_else(|| path.clone(), |it| format!("{it}: {path}")));
            }
            copies.push(card(&[&group.members[0].path], lines));
        }
        for Variant { a, b, relation } in &self.variants {
            let mut row = vec![empty(), text(b), text(relation.verdict), text(a)];
            row.extend([relation.scale, relation.deviation].map(|it| Cell::number(Some(it))));
            row.extend(
                [empty(), text(relation.mirrored)].into_iter().chain(shares(Some(relation.shared))),
            );
            row.push(side(false));
            rows.push(row);
            variants.push(card(
                &[a, b],
                [describe_relation(relation), marked(a, true), marked(b, false)],
            ));
        }
        let summary =
            format!("Groups of copies: {}. Pairs of variants: {}.", copies.len(), variants.len());
        let unchecked = skipped(&self.skipped, ToString::to_string);
        let sections = vec![section("Copies", copies), section("Variants", variants), unchecked];
        Report { title: "Duplicates".into(), summary, headings: Self::HEADINGS, rows, sections }
    }
}

impl Reportable for Diff {
    const HEADINGS: &'static [&'static str] =
        &["status", "old", "new", "verdict", "old_shared", "new_shared", "changes", "reason"];

    fn report(&self) -> Report {
        let name = |path: &ModelPath| self.relative(path).to_string();
        let row = |status: &str,
                   [old, new]: [Option<&ModelPath>; 2],
                   pair: Option<&Succession>,
                   reason: Option<&String>| {
            let relation = pair.map(|pair| pair.relation);
            let mut row = vec![text(status), Cell::text(old), Cell::text(new)];
            row.push(Cell::text(relation.map(|it| it.verdict)));
            row.extend(shares(relation.map(|it| it.shared)));
            row.extend([Cell::number(pair.map(|it| it.changes.len() as f64)), Cell::text(reason)]);
            row
        };
        let (mut rows, mut sections) = (Vec::new(), Vec::new());
        for status in PairStatus::ALL {
            let pairs = || self.with_status(status);
            rows.extend(
                pairs()
                    .map(|it| row(status.name(), [Some(&it.old), Some(&it.new)], Some(it), None)),
            );
            let title = status.name()[..1].to_uppercase() + &status.name()[1..];
            sections.push(section(title, pairs().map(|pair| pair_card(self, pair))));
        }
        rows.extend(self.added.iter().map(|it| row("added", [None, Some(it)], None, None)));
        rows.extend(self.removed.iter().map(|it| row("removed", [Some(it), None], None, None)));
        for Skipped { path, reason } in &self.skipped {
            let sides = [&self.old, &self.new]
                .map(|it| Some(path).filter(|_| path.as_bytes().starts_with(it.as_bytes())));
            rows.push(row("skipped", sides, None, Some(reason)));
        }
        let alone = [("Added", &self.added), ("Removed", &self.removed)].map(|(title, paths)| {
            section(title, paths.iter().map(|path| card(&[path], [name(path)])))
        });
        // What must be made again comes first.
        sections.splice(2..2, alone.into_iter().chain([skipped(&self.skipped, name)]));
        let [old, new] = [&self.old, &self.new]
            .map(|side| side.file_name().unwrap_or_default().to_string_lossy());
        let title = format!("What changed from {old} to {new}");
        Report { title, summary: self.summary(), headings: Self::HEADINGS, rows, sections }
    }
}

fn pair_card(diff: &Diff, pair: &Succession) -> Card {
    let mut lines = vec![diff.names(pair), describe_relation(&pair.relation)];
    lines.extend(pair.changes.iter().take(MAX_CHANGES).map(describe_change));
    let rest = pair.changes.len().saturating_sub(MAX_CHANGES);
    lines.extend((rest > 0).then(|| format!("and {rest} smaller")));
    match (&pair.picture, pair.status) {
        (Some(png), _) => Card { pictures: vec![Picture::Wide(png.clone())], lines },
        (None, PairStatus::Changed | PairStatus::Mirrored) => card(&[&pair.old, &pair.new], lines),
        (None, _) => card(&[&pair.new], lines),
    }
}
