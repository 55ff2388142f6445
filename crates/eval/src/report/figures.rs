//! The exhibits that are made from scores.

use akin3d_rank::{Method, Ranker};

use super::chart::{self, Axis, Bar, Estimate, Series};
use super::exhibit::{Exhibit, row};
use super::input::Report;
use crate::{Contender, Measures, Outcome, Point, RECALL_LEVELS, Study};

/// A method's name, definition and results.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub contender: &'a Contender<'a>,
    pub outcome: &'a Outcome,
}

impl Entry<'_> {
    pub fn method(&self) -> Option<&Method> {
        if let Contender::Ranker(Ranker { method, .. }) = self.contender {
            Some(method)
        } else {
            None
        }
    }

    pub fn is_single(&self) -> bool {
        matches!(self.method(), Some(Method::Descriptor(_)))
    }

    pub fn selects(&self) -> bool {
        matches!(self.method(), Some(Method::Selection(_)))
    }
}

fn estimate(outcome: &Outcome) -> Estimate {
    let margin = outcome.confidence_95.map_or(0.0, |half| half.r_precision);
    Estimate { mean: outcome.mean.r_precision, margin }
}

fn score(value: f64) -> String {
    format!("{value:.4}")
}

impl Report<'_> {
    /// Every method, in the order in which they were asked for.
    pub(super) fn listed(&self) -> impl Iterator<Item = Entry<'_>> {
        let pairs = self.contenders.methods.iter().zip(&self.outcomes.methods);
        pairs.map(|((name, contender), (_, outcome))| Entry { name, contender, outcome })
    }

    /// The number of a method's colour and marker, which it has in every figure.
    fn look(&self, method: &str) -> usize {
        let Study { by_k, by_descriptor_count, by_size, .. } = self.outcomes;
        let swept = [by_k, by_descriptor_count, by_size].into_iter().flatten();
        let mut names = Vec::from_iter(self.listed().map(|entry| entry.name));
        for point in swept {
            if !names.contains(&point.method.as_str()) {
                names.push(&point.method);
            }
        }
        names.iter().position(|&name| name == method).unwrap_or_default()
    }

    /// Whether it is an imported column, in a collection that has descriptors of its own too.
    fn is_guest(&self, entry: &Entry) -> bool {
        let Contender::Ranker(ranker) = entry.contender else { return false };
        entry.is_single() && self.imported[ranker.columns[0]] && self.imported.contains(&false)
    }

    /// Every method, the best first.
    pub(super) fn entries(&self) -> Vec<Entry<'_>> {
        let mut entries = Vec::from_iter(self.listed());
        entries.sort_by(|a, b| b.outcome.mean.r_precision.total_cmp(&a.outcome.mean.r_precision));
        entries
    }

    /// The `singles` best descriptors and the other methods that are `wanted`, the best first. A
    /// column that was imported beside them is always shown.
    pub(super) fn chosen(&self, singles: usize, wanted: fn(&Entry) -> bool) -> Vec<Entry<'_>> {
        let (mut entries, mut seen) = (self.entries(), 0);
        entries.retain(|entry| {
            if self.is_guest(entry) {
                return true;
            }
            seen += usize::from(entry.is_single());
            if entry.is_single() { seen <= singles } else { wanted(entry) }
        });
        entries
    }

    pub(super) fn measures(&self) -> Exhibit {
        let line = |Entry { name, outcome, .. }: Entry| {
            let scores = outcome.mean.values().map(score).to_vec();
            [row![name], scores, row![score(estimate(outcome).margin)]].concat()
        };
        let headings =
            [row!["method"], Measures::NAMES.map(Into::into).into(), row!["R-precision ±"]];
        Exhibit {
            file: "measures",
            title: "Every measure",
            caption:
                "Intervals are 95%: over the splits, or over the queries if there is one split. \
                      The oracle knows each query's class, and picks its best single descriptor. \
                      It bounds selection, but a method that combines descriptors can beat it."
                    .into(),
            svg: None,
            table: [headings.concat()]
                .into_iter()
                .chain(self.entries().into_iter().map(line))
                .collect(),
        }
    }

    pub(super) fn by_k(&self) -> Option<Exhibit> {
        let caption = "k is how many of the nearest training objects an impurity is taken over.";
        self.sweep("figure-2", "Figure 2. R-precision by k", caption, "k", &self.outcomes.by_k)
    }

    pub(super) fn descriptor_bars(&self) -> Exhibit {
        let entries = self.chosen(usize::MAX, |entry| entry.selects());
        self.bars("figure-3", "Figure 3. Each descriptor, and selection", &entries)
    }

    pub(super) fn descriptor_curves(&self) -> Exhibit {
        let entries = self.chosen(usize::MAX, |entry| entry.selects());
        self.curves("figure-4", "Figure 4. Precision and recall of each descriptor", &entries)
    }

    pub(super) fn combination_curves(&self) -> Exhibit {
        let entries =
            self.chosen(1, |it| !it.selects() && !matches!(it.contender, Contender::Oracle(_)));
        self.curves("figure-5", "Figure 5. Precision and recall of the combinations", &entries)
    }

    pub(super) fn method_bars(&self) -> Exhibit {
        self.bars(
            "figure-6",
            "Figure 6. The methods and the best descriptor",
            &self.chosen(1, |_| true),
        )
    }

    pub(super) fn by_descriptor_count(&self) -> Option<Exhibit> {
        let points = &self.outcomes.by_descriptor_count;
        let most = points.iter().map(|point| point.value).max()?;
        let bar = |Point { method, value, of }: &Point<Outcome>| {
            let name = format!("{method}, {value} descriptors");
            Bar { name, look: self.look(method), estimate: estimate(of), is_faint: *value < most }
        };
        Some(Exhibit {
            file: "five-against-fifteen",
            title: "Five descriptors against fifteen",
            caption: "The five are those that the paper found best.".into(),
            svg: Some(chart::bars(&points.iter().map(bar).collect::<Vec<_>>())),
            table: sweep_table("descriptors", points),
        })
    }

    pub(super) fn by_size(&self) -> Option<Exhibit> {
        let caption = "Each descriptor alone, with vectors of this many numbers.";
        self.sweep("sizes", "R-precision by size", caption, "size", &self.outcomes.by_size)
    }

    pub(super) fn by_class(&self) -> Exhibit {
        let entries = self.entries();
        let mut sizes = vec![0; self.classes.len()];
        self.benchmark
            .items
            .iter()
            .flat_map(|item| item.class)
            .for_each(|it| sizes[it as usize] += 1);
        let line = |(class, (name, size)): (u32, (&String, usize))| {
            let of =
                |entry: &Entry| entry.outcome.by_class.get(&class).map(|it| score(it.r_precision));
            [row![name, size], entries.iter().map(|entry| of(entry).unwrap_or_default()).collect()]
                .concat()
        };
        let mut table: Vec<_> = (0..).zip(self.classes.iter().zip(sizes)).map(line).collect();
        table.sort();
        let methods = entries.iter().map(|entry| entry.name.to_owned()).collect();
        table.insert(0, [row!["class", "members"], methods].concat());
        let caption = "The mean R-precision of each class's queries.".into();
        Exhibit { file: "classes", title: "Each class", caption, svg: None, table }
    }

    fn bars(&self, file: &'static str, title: &'static str, entries: &[Entry]) -> Exhibit {
        let bar = |entry: &Entry| Bar {
            name: entry.name.into(),
            look: self.look(entry.name),
            estimate: estimate(entry.outcome),
            is_faint: false,
        };
        let bars: Vec<_> = entries.iter().map(bar).collect();
        let mut table = vec![row!["method", "r_precision", "confidence_95"]];
        table
            .extend(bars.iter().map(|Bar { name, estimate: it, .. }| {
                row![name, score(it.mean), score(it.margin)]
            }));
        let caption = "Mean R-precision, with its 95% interval.".into();
        Exhibit { file, title, caption, svg: Some(chart::bars(&bars)), table }
    }

    fn curves(&self, file: &'static str, title: &'static str, entries: &[Entry]) -> Exhibit {
        let recalls = (0..RECALL_LEVELS).map(|level| level as f64 / (RECALL_LEVELS - 1) as f64);
        let across = Axis { title: "recall", ticks: recalls.collect(), logarithmic: false };
        let mut table = vec![row!["method", "recall", "precision"]];
        let mut series = Vec::new();
        for Entry { name, outcome, .. } in entries {
            let points = across.ticks.iter().copied().zip(outcome.precision_by_recall);
            table.extend(
                points.clone().map(|(recall, precision)| row![name, recall, score(precision)]),
            );
            series.push(Series {
                name: format!("{name} ({:.3})", outcome.mean.r_precision),
                look: self.look(name),
                points: points
                    .map(|(recall, mean)| (recall, Estimate { mean, margin: 0.0 }))
                    .collect(),
            });
        }
        let caption = "Interpolated precision, with each method's R-precision in brackets.".into();
        Exhibit {
            file,
            title,
            caption,
            svg: Some(chart::lines(&across, "precision", &series)),
            table,
        }
    }

    fn sweep(
        &self,
        file: &'static str,
        title: &'static str,
        caption: &str,
        setting: &'static str,
        points: &[Point<Outcome>],
    ) -> Option<Exhibit> {
        let values = || points.iter().map(|point| point.value);
        let (low, high) = (values().min()?, values().max()?);
        let logarithmic = high > 20 * low;
        let next = |&tick: &usize| Some(if logarithmic { 2 * tick } else { tick + 1 });
        let ticks =
            std::iter::successors(Some(low), next).take_while(|&tick| tick < high).chain([high]);
        let across =
            Axis { title: setting, ticks: ticks.map(|tick| tick as f64).collect(), logarithmic };
        let series = |points: &[Point<Outcome>]| Series {
            name: points[0].method.clone(),
            look: self.look(&points[0].method),
            points: points.iter().map(|point| (point.value as f64, estimate(&point.of))).collect(),
        };
        let series: Vec<_> = points.chunk_by(|a, b| a.method == b.method).map(series).collect();
        let svg = Some(chart::lines(&across, "R-precision", &series));
        Some(Exhibit {
            file,
            title,
            caption: caption.into(),
            svg,
            table: sweep_table(setting, points),
        })
    }
}

fn sweep_table(setting: &str, points: &[Point<Outcome>]) -> Vec<Vec<String>> {
    let line = |Point { method, value, of }: &Point<Outcome>| {
        row![method, value, score(estimate(of).mean), score(estimate(of).margin)]
    };
    let headings = row!["method", setting, "r_precision", "confidence_95"];
    [headings].into_iter().chain(points.iter().map(line)).collect()
}
