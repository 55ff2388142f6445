//! The exhibits that show actual rankings, from the protocol's first split.

use std::collections::HashMap;

use akin3d_rank::{Class, Query};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rayon::prelude::*;

use super::chart::{WIDTH, svg, text};
use super::exhibit::{Exhibit, escaped, row};
use super::figures::Entry;
use super::input::Report;
use crate::benchmark::Round;
use crate::{Benchmark, Contender, distances_by_row};

const SHOWN_RESULTS: usize = 8;
/// The tier image has a pixel for each pair of at most this many items.
const MAX_TIER_ITEMS: usize = 1000;
/// The room for class names beside it.
const NAMES_WIDTH: f64 = 130.0;
const NAME_HEIGHT: f64 = 9.0;
const MAX_NAME_LETTERS: usize = 24;
/// The background, the lines between classes, and the three tiers.
const PALETTE: [[u8; 3]; 5] = [[255; 3], [232, 235, 240], [0, 0, 0], [213, 60, 0], [86, 160, 233]];
const TIERS: [&str; 3] = ["nearest neighbour", "first tier", "second tier"];

impl Benchmark<'_> {
    fn class(&self, item: u32) -> Option<Class> {
        self.items[item as usize].class
    }

    /// The database less `query`, nearest first by the round's ranker at `place`.
    fn results(&self, round: &Round, place: usize, query: u32) -> Vec<u32> {
        let Contender::Ranker(ranker) = &round.contenders[place] else { return Vec::new() };
        let example = self.collection.member(self.items[query as usize].row);
        let request = Query::new(&example, &round.split.training);
        let distances =
            distances_by_row(ranker, &Query { left_out: Some(&round.split.left_out), ..request });
        let distance = |&item: &u32| distances[self.items[item as usize].row as usize];
        let mut results: Vec<u32> =
            round.database.iter().copied().filter(|&it| it != query).collect();
        results.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        results
    }
}

impl Report<'_> {
    /// Runs `draw` with the first split's round of `entries`, and its queries class by class.
    fn in_first_round<T>(&self, entries: &[Entry], draw: impl FnOnce(&Round, &[&[u32]]) -> T) -> T {
        let splits = self.protocol.splits(self.benchmark.items, self.benchmark.collection.rows());
        let contenders: Vec<_> = entries.iter().map(|entry| entry.contender.clone()).collect();
        let round = self.benchmark.rounds(&splits[..1], &contenders).remove(0);
        let class = |&item: &u32| Some(&self.classes[self.benchmark.class(item)? as usize]);
        let mut queries: Vec<u32> =
            round.database.iter().copied().filter(|it| class(it).is_some()).collect();
        queries.sort_by_key(class);
        draw(&round, &queries.chunk_by(|a, b| class(a) == class(b)).collect::<Vec<_>>())
    }

    pub(super) fn example(&self) -> Option<Exhibit> {
        let mut entries = self.chosen(2, |entry| entry.method().is_some() && !entry.selects());
        entries.reverse();
        self.in_first_round(&entries, |round, classes| {
            let query = classes.iter().rev().max_by_key(|members| members.len())?[0];
            let (cell, pitch) = (WIDTH / (SHOWN_RESULTS + 1) as f64, 128.0);
            let mut pictures = HashMap::new();
            let mut table = vec![row!["method", "rank", "result", "relevant"]];
            let mut body = String::new();
            for (place, Entry { name, .. }) in entries.iter().enumerate() {
                let top = pitch * place as f64;
                body += &text(2.0, top + 12.0, "start", name);
                let results = self.benchmark.results(round, place, query);
                for (rank, item) in
                    [query].into_iter().chain(results).take(SHOWN_RESULTS + 1).enumerate()
                {
                    let relevant = self.benchmark.class(item) == self.benchmark.class(query);
                    table.push(row![name, rank, self.names[item as usize], relevant]);
                    let picture =
                        pictures.entry(item).or_insert_with(|| (self.picture)(item as usize));
                    let frame = match (rank, relevant) {
                        (0, _) => "stroke=\"#1c2430\"",
                        (_, true) => "stroke=\"#009e73\"",
                        (_, false) => "stroke=\"#d55e00\" stroke-dasharray=\"5 3\"",
                    };
                    let corner = (cell * rank as f64 + 2.0, top + 24.0);
                    body += &tile(
                        corner,
                        cell - 6.0,
                        frame,
                        &self.names[item as usize],
                        picture.as_deref(),
                    );
                }
            }
            Some(Exhibit {
                file: "figure-1",
                title: "Figure 1. One query under each method",
                caption: format!(
                    "The query, on the left, is the first of the largest class, {}. Results in \
                     that class have a green frame, and others a dashed one.",
                    self.classes[self.benchmark.class(query)? as usize]
                ),
                svg: Some(svg(pitch * entries.len() as f64, &body)),
                table,
            })
        })
    }

    pub(super) fn tiers(&self) -> Option<Exhibit> {
        let best = self.entries().into_iter().find(|entry| entry.method().is_some())?;
        let benchmark = self.benchmark;
        self.in_first_round(&[best], |round, classes| {
            let members =
                classes.iter().flat_map(|members| members.iter().map(|&it| (it, members.len())));
            let step = members.clone().count().div_ceil(MAX_TIER_ITEMS).max(1);
            let shown: Vec<(u32, usize)> = members.step_by(step).collect();
            let side = Some(shown.len()).filter(|&side| side > 0)?;
            let columns: HashMap<u32, usize> = shown.iter().map(|it| it.0).zip(0..).collect();
            let marks = |&(query, class_size): &(u32, usize)| -> Vec<(usize, usize)> {
                let tier =
                    |rank: usize| usize::from(rank > 0) + usize::from(rank + 1 >= class_size);
                let results =
                    benchmark.results(round, 0, query).into_iter().take(2 * (class_size - 1));
                results
                    .enumerate()
                    .filter_map(|(rank, it)| Some((*columns.get(&it)?, tier(rank))))
                    .collect()
            };
            let marks: Vec<_> = shown.par_iter().map(marks).collect();

            // Lines between classes would cover the picture where classes are tiny.
            let starts_class = |at: usize| {
                at > 0
                    && shown[at].1 > 3
                    && benchmark.class(shown[at].0) != benchmark.class(shown[at - 1].0)
            };
            let ground = |pixel| u8::from(starts_class(pixel / side) || starts_class(pixel % side));
            let mut pixels: Vec<u8> = (0..side * side).map(ground).collect();
            let mut table = vec![row!["query", "result", "tier"]];
            let name = |at: usize| &self.names[shown[at].0 as usize];
            for (line, marks) in marks.into_iter().enumerate() {
                for (column, tier) in marks {
                    pixels[line * side + column] = 2 + tier as u8;
                    table.push(row![name(line), name(column), TIERS[tier]]);
                }
            }
            let sampled =
                if step > 1 { format!(" One item in {step} is shown.") } else { String::new() };
            let image = image((NAMES_WIDTH, 0.0), WIDTH - NAMES_WIDTH, &png(side, &pixels).ok()?);
            let classes = Vec::from_iter(shown.iter().filter_map(|it| benchmark.class(it.0)));
            let names = self.class_names(&classes);
            Some(Exhibit {
                file: "tiers",
                title: "Tier image",
                caption: format!(
                    "Method: {}. Each row is a query and each column a result, class by class: black is \
                     the nearest, red the first tier and blue the second. A perfect ranking has \
                     only red squares on the diagonal. Point at a row for its class.{sampled}",
                    best.name
                ),
                svg: Some(svg(
                    WIDTH - NAMES_WIDTH,
                    &format!("<g style=\"image-rendering:pixelated\">{image}</g>\n{names}"),
                )),
                table,
            })
        })
    }

    /// Names each class beside its rows, the largest first and as far as there is room.
    fn class_names(&self, rows: &[Class]) -> String {
        let (height, mut top) = (WIDTH - NAMES_WIDTH, 0.0);
        let band = |members: &[Class]| {
            let length = height * members.len() as f64 / rows.len() as f64;
            top += length;
            (top - length, length, &self.classes[members[0] as usize])
        };
        let mut bands = Vec::from_iter(rows.chunk_by(|a, b| a == b).map(band));
        bands.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut body, mut taken) = (String::new(), Vec::<f64>::new());
        for (top, length, name) in bands {
            let middle = (top + length / 2.0).clamp(NAME_HEIGHT / 2.0, height - NAME_HEIGHT / 2.0);
            if taken.iter().all(|other| (other - middle).abs() >= NAME_HEIGHT) {
                taken.push(middle);
                let own = name.rsplit('/').next().unwrap_or(name);
                body += &text(NAMES_WIDTH - 6.0, middle, "end", &ending(own, MAX_NAME_LETTERS));
            }
            body += &format!(
                "<rect y=\"{top:.1}\" width=\"{WIDTH}\" height=\"{length:.1}\" fill-opacity=\"0\">\
                 <title>{}</title></rect>\n",
                escaped(name)
            );
        }
        format!("<g font-size=\"9\">{body}</g>")
    }
}

fn ending(name: &str, letters: usize) -> String {
    name.chars().skip(name.chars().count().saturating_sub(letters)).collect()
}

/// A framed picture, or the end of the name where there is none.
fn tile((x, y): (f64, f64), side: f64, frame: &str, name: &str, picture: Option<&[u8]>) -> String {
    let content = match picture {
        Some(png) => image((x, y), side, png),
        None => text(x + side / 2.0, y + side / 2.0, "middle", &ending(name, 11)),
    };
    format!(
        "<g><title>{}</title><rect x=\"{x:.1}\" y=\"{y}\" width=\"{side:.1}\" height=\"{side:.1}\" \
         rx=\"4\" fill=\"#f7f8fa\" stroke-width=\"2\" {frame}/>{content}</g>\n",
        escaped(name)
    )
}

fn image((x, y): (f64, f64), side: f64, png: &[u8]) -> String {
    format!(
        "<image x=\"{x:.1}\" y=\"{y}\" width=\"{side:.1}\" height=\"{side:.1}\" \
         href=\"data:image/png;base64,{}\"/>",
        BASE64_STANDARD.encode(png)
    )
}

fn png(side: usize, pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side as u32, side as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(PALETTE.as_flattened());
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(bytes)
}
