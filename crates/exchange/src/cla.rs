//! The classification format of the Princeton Shape Benchmark.
//!
//! `PSB 1`, the numbers of classes and of models, and then for each class its name, its parent's
//! name or `0`, a count, and that many model ids. Any whitespace separates them.

use std::collections::HashSet;

use crate::{Error, Label, Labels};

const NO_PARENT: &str = "0";

pub fn is_cla(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next() == Some("PSB") && words.next().is_some_and(|word| word.parse::<f32>().is_ok())
}

pub fn read(text: &str) -> Result<Labels, Error> {
    let mut words = (1..)
        .zip(text.split('\n'))
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
        .skip(3);
    let promised = count(words.next())?;
    let mut labels = Labels::default();
    let mut classes = HashSet::new();
    while let Some((line, class)) = words.next() {
        let fault = |cause| Error::Line { line, cause };
        let (_, parent) = words.next().ok_or_else(cut_short)?;
        if parent != NO_PARENT {
            if !classes.contains(parent) {
                return Err(fault(format!(
                    "the parent of \"{class}\" is \"{parent}\", which is no class above it; \
                     check that name, and the count of the class before"
                )));
            }
            labels.parents.insert(class.to_owned(), parent.to_owned());
        }
        if !classes.insert(class) {
            return Err(fault(format!(
                "\"{class}\" is defined twice; give each class its own name"
            )));
        }
        for _ in 0..count(words.next())? {
            let (line, id) = words.next().ok_or_else(cut_short)?;
            labels.labels.push(Label { id: id.to_owned(), class: class.to_owned(), line });
        }
    }
    if promised != labels.labels.len() {
        return Err(Error::File(format!(
            "the header promises {} models, but {} are listed; correct it, or fetch the whole file",
            promised,
            labels.labels.len()
        )));
    }
    Ok(labels)
}

fn count(word: Option<(u64, &str)>) -> Result<usize, Error> {
    let (line, word) = word.ok_or_else(cut_short)?;
    word.parse().map_err(|_| Error::Line {
        line,
        cause: format!("expected a count, but found \"{word}\"; names cannot hold spaces"),
    })
}

fn cut_short() -> Error {
    Error::File("the file ends before its last class does; check that class's count".into())
}
