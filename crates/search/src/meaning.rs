//! The retriever for words and images. They, and any models among the examples, are embedded and
//! added up to one direction, as in Rocchio's method.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use akin3d_index::{Collection, Index};
use akin3d_model::{Error, Result, columns, locate, vision};
use akin3d_rank::{self as rank, Meanings, Method, Node};
use akin3d_store::{Scope, ShapeId, Transaction};
use akin3d_vector::Row;
use akin3d_vector::embedding::is_blank;
use akin3d_vision::{Embedding, Image, Threads};

use crate::hydrate::hydrate;
use crate::plan::Plan;
use crate::query::Query;
use crate::results::{Score, SearchResults};
use crate::target::Target;

/// With formats that cannot be read, so that their error speaks of images and not of models.
const IMAGE_EXTENSIONS: &[&str] = &[
    "jpg", "jpeg", "jpe", "jfif", "png", "webp", "heic", "heif", "avif", "gif", "bmp", "tif",
    "tiff",
];
/// What an example to be unlike takes away, against 1 for one to be like.
const UNLIKE: f32 = -0.5;

/// How cosines with one kind of example are read. Those of words are small and close together.
struct Scale {
    weight: f32,
    /// The cosine at which similarity is one half, and the step that multiplies its odds by e.
    half: f32,
    step: f32,
}

const WORDS: Scale = Scale { weight: 1.5, half: 0.08, step: 0.012 };
const IMAGE: Scale = Scale { weight: 1.0, half: 0.6, step: 0.05 };
const MODEL: Scale = Scale { weight: 1.0, half: 0.86, step: 0.03 };

struct Cue {
    embedding: Embedding,
    scale: &'static Scale,
    is_liked: bool,
}

impl Cue {
    fn similarity(&self, other: &Embedding) -> f32 {
        1.0 / (1.0 + ((self.scale.half - self.embedding.cosine(other)) / self.scale.step).exp())
    }
}

/// Whether `query` has words or an image.
pub(crate) fn is_asked(tx: &Transaction, query: &Query) -> Result<bool> {
    for target in query.like.iter().chain(&query.unlike) {
        if is_image(tx, target)? {
            return Ok(true);
        }
    }
    Ok(query.text.is_some())
}

fn is_image(tx: &Transaction, target: &Target) -> Result<bool> {
    let Target::Path(path) = target else { return Ok(matches!(target, Target::Image(_))) };
    let extension = path.extension().unwrap_or_default();
    // Imported rows may be named after images.
    Ok(IMAGE_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
        && locate::model(tx, path)?.is_none())
}

pub(crate) fn search(tx: &Transaction, index: &dyn Index, query: &Query) -> Result<SearchResults> {
    check(query)?;
    let columns = vec![columns::vision(tx)?.ok_or(Error::NoVision)?];
    let collection = index.all(tx, &columns, None)?;
    let (column, edges) = (&collection.columns[0], |rows: &[Row]| edges(tx, &collection, rows));
    let meanings = Meanings { column, edges: &edges };

    let (mut cues, mut examples) = (Vec::new(), Vec::new());
    if let Some(text) = &query.text {
        let embedding = vision::text_tower()?.embed(text, Threads::All);
        cues.push(Cue { embedding, scale: &WORDS, is_liked: true });
    }
    for (place, target) in query.like.iter().chain(&query.unlike).enumerate() {
        let is_liked = place < query.like.len();
        if let Some(image) = image_of(tx, target)? {
            let embedding = vision::image_tower()?.embed(&image, Threads::All);
            cues.push(Cue { embedding, scale: &IMAGE, is_liked });
            continue;
        }
        let example = target.locate(tx)?;
        let numbers = match example.stored_shape().and_then(|shape| collection.row_of(shape)) {
            Some(row) => meanings.smoothed(&[row])?.remove(0),
            None => Some(column.space.decode(&example.vectors(tx, &columns)?[0])),
        };
        let lacks = || Error::NoVector { query: target.to_string(), column: column.name.clone() };
        let embedding = Embedding::new(numbers.ok_or_else(lacks)?);
        cues.push(Cue { embedding, scale: &MODEL, is_liked });
        examples.push(example);
    }
    let weight = |cue: &Cue| cue.scale.weight * if cue.is_liked { 1.0 } else { UNLIKE };
    let direction = Embedding::mix(cues.iter().map(|cue| (weight(cue), &cue.embedding)));

    let matcher = query.filter.matcher()?;
    let allowed = (!matcher.allows_all()).then(|| matcher.shapes(tx, Scope::All)).transpose()?;
    let mask = allowed.map(|shapes| collection.mask(&shapes));
    let wanted = query.count.saturating_add(examples.len());
    let found = meanings.rank(direction.numbers(), mask.as_deref(), wanted)?;

    let (mut hits, mut words_fit) = (Vec::new(), false);
    let borrowed = meanings.smoothed(&Vec::from_iter(found.iter().map(|hit| hit.row)))?;
    for (rank::Hit { row, distance }, borrowed) in found.into_iter().zip(borrowed) {
        let own = Some(column.vector(row)).filter(|vector| !is_blank(vector));
        let own = own.map(|vector| column.space.decode(vector)).or(borrowed);
        let own = Embedding::new(own.unwrap_or_default());
        let liked = cues.iter().filter(|cue| cue.is_liked);
        let similarity = liked.map(|cue| cue.similarity(&own)).fold(0.0, f32::max);
        words_fit |= cues[0].similarity(&own) >= 0.5;
        hits.push((collection.shape(row), Score { distance, similarity, ..Score::default() }));
    }
    let nothing_fits = query.text.is_some() && query.count > 0 && !words_fit;
    let plan = Plan { query, examples, columns, vectors: Vec::new(), matcher, misfits: None };
    Ok(SearchResults {
        results: hydrate(tx, &plan, hits, query.count)?,
        nothing_fits,
        unembedded: collection.blanks(),
        ..SearchResults::default()
    })
}

pub(crate) fn check(query: &Query) -> Result<()> {
    let bad = |text: &str| Err(Error::BadOption(text.into()));
    let is_plain = [Method::Default, Method::Descriptor("vision".into())].contains(&query.method)
        && query.ranking.descriptors.as_deref().is_none_or(|names| names == "vision");
    match &query.text {
        Some(text) if text.chars().all(|c| c.is_whitespace() || c.is_ascii_punctuation()) => {
            bad("the text has no words; give some, such as \"a dragon\"")
        }
        None if query.like.is_empty() => bad("give words, an image or a model to search with"),
        _ if !is_plain || query.parts || query.same_size => bad(
            "words and images are compared by the vision descriptor alone, and have no size or \
             parts; leave out --method, --descriptors, --same-size and --parts",
        ),
        _ => Ok(()),
    }
}

fn image_of(tx: &Transaction, target: &Target) -> Result<Option<Image>> {
    let (path, decoded) = match target {
        Target::Image(bytes) => (Path::new("the image"), Image::decode(Cursor::new(bytes))),
        Target::Path(path) if is_image(tx, target)? => {
            let file = File::open(path).map_err(Error::io(path))?;
            (path.as_path(), Image::decode(BufReader::new(file)))
        }
        _ => return Ok(None),
    };
    decoded.map(Some).map_err(|cause| Error::BadImage { path: path.into(), cause })
}

/// Read from the records, so that the other columns need not be loaded.
fn edges(
    tx: &Transaction,
    collection: &Collection,
    rows: &[Row],
) -> Result<Vec<(Row, Vec<rank::Hit>)>> {
    let hit = |(key, distance): (u32, f32)| {
        Some(rank::Hit { row: collection.row_of(ShapeId(key.into()))?, distance })
    };
    let mut lists = Vec::with_capacity(rows.len());
    for rows in rows.chunks(10_000) {
        let shapes = Vec::from_iter(rows.iter().map(|&row| collection.shape(row)));
        tx.each_neighbours(Scope::These(&shapes), |shape, record| {
            let edges = Node::from_bytes(record).edges().filter_map(hit).collect();
            lists.extend(collection.row_of(shape).map(|row| (row, edges)));
        })?;
    }
    Ok(lists)
}
