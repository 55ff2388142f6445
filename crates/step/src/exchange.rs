//! The entities of one file, and typed access to their attributes.

use memchr::memmem;
use stepmesh::p21::{self, Exchange, Record, Value};

use crate::Error;

/// Parses the text of a file.
pub fn parse(bytes: &[u8]) -> Result<Exchange, Error> {
    // The standard's first two editions are in ISO 8859-1, and the third is in UTF-8.
    if str::from_utf8(bytes).is_err() {
        return parse(String::from_iter(bytes.iter().copied().map(char::from)).as_bytes());
    }
    p21::parse(bytes).or_else(|error| {
        let stepmesh::Error::Syntax { line, msg } = error else { return Err(Error::NotStep) };
        let data = data_section(bytes).ok_or(Error::CutOff)?;
        p21::parse(&data).map_err(|_| Error::Syntax { line, cause: msg.escape_debug().collect() })
    })
}

/// The data alone, on one line. Headers hold unescaped paths and names, the third edition adds
/// sections that say nothing about shape, and the standard lets a line break fall inside a number.
fn data_section(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut line = bytes.to_vec();
    line.retain(|byte| !matches!(byte, b'\r' | b'\n'));
    let start = memmem::find(&line, b"DATA;")?;
    let end = start + memmem::find(&line[start..], b"ENDSEC")?;
    Some([b"ISO-10303-21;", &line[start..end], b"ENDSEC;"].concat())
}

/// The entities whose type `wanted` accepts, in the order of their numbers.
pub fn select(file: &Exchange, wanted: impl Fn(&str) -> bool) -> Vec<Entity<'_>> {
    let mut found: Vec<_> = (file.entities.iter())
        .filter(|(_, entity)| entity.records.iter().any(|record| wanted(&record.name)))
        .map(|(&id, entity)| Entity::new(file, id, &entity.records))
        .collect();
    found.sort_unstable_by_key(|entity| entity.id);
    found
}

/// One entity. A complex one has a record for each of its types; attributes are numbered within
/// the first record, or within the one that [`Entity::as_type`] chose.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub file: &'a Exchange,
    pub id: u64,
    records: &'a [Record],
    record: &'a Record,
}

impl<'a> Entity<'a> {
    fn new(file: &'a Exchange, id: u64, records: &'a [Record]) -> Self {
        Self { file, id, records, record: &records[0] }
    }

    pub fn kind(self) -> &'a str {
        &self.record.name
    }

    pub fn kinds(self) -> impl Iterator<Item = &'a str> {
        self.records.iter().map(|record| record.name.as_str())
    }

    pub fn is(self, kind: &str) -> bool {
        self.as_type(kind).is_some()
    }

    pub fn as_type(self, kind: &str) -> Option<Self> {
        let record = self.records.iter().find(|record| record.name == kind)?;
        Some(Self { record, ..self })
    }

    /// The record with the attributes of `supertype`, which a simple entity has in its only one.
    pub fn as_supertype(self, supertype: &str) -> Self {
        self.as_type(supertype).unwrap_or(self)
    }

    pub fn invalid(self, cause: &str) -> Error {
        Error::Invalid { id: self.id, cause: cause.into() }
    }

    pub fn unsupported(self) -> Error {
        Error::Unsupported { id: self.id, kind: self.kind().into() }
    }

    pub fn attributes(self) -> &'a [Value] {
        &self.record.params
    }

    /// The position of the attribute that is `back` from the end; the last is 1.
    pub fn counted_back(self, back: usize) -> usize {
        self.attributes().len().wrapping_sub(back)
    }

    pub fn follow(self, value: &Value) -> Result<Self, Error> {
        let Value::Ref(id) = value else { return Err(self.invalid("expected a reference")) };
        match self.file.entities.get(id) {
            Some(entity) => Ok(Self::new(self.file, *id, &entity.records)),
            None => Err(self.invalid(&format!("it refers to #{id}, which is missing"))),
        }
    }

    pub fn entity(self, at: usize) -> Result<Self, Error> {
        self.follow(self.attributes().get(at).unwrap_or(&Value::Unset))
    }

    pub fn optional(self, at: usize) -> Result<Option<Self>, Error> {
        match self.attributes().get(at) {
            Some(value @ Value::Ref(_)) => self.follow(value).map(Some),
            _ => Ok(None),
        }
    }

    pub fn list(self, at: usize) -> Result<&'a [Value], Error> {
        self.attributes().get(at).and_then(as_list).ok_or_else(|| self.invalid("expected a list"))
    }

    pub fn entities(self, at: usize) -> Result<Vec<Self>, Error> {
        self.list(at)?.iter().map(|value| self.follow(value)).collect()
    }

    /// Every entity that any record refers to, directly or in a list.
    pub fn referenced(self) -> impl Iterator<Item = Result<Self, Error>> {
        (self.records.iter().flat_map(|record| &record.params))
            .flat_map(|value| as_list(value).unwrap_or(std::slice::from_ref(value)))
            .filter(|value| matches!(value, Value::Ref(_)))
            .map(move |value| self.follow(value))
    }

    pub fn number(self, at: usize) -> Result<f64, Error> {
        let number = self.attributes().get(at).and_then(as_number);
        number.ok_or_else(|| self.invalid("expected a number"))
    }

    /// A logical attribute; anything but `.F.` is true.
    pub fn flag(self, at: usize) -> bool {
        self.word(at) != Some("F")
    }

    pub fn word(self, at: usize) -> Option<&'a str> {
        match self.attributes().get(at)? {
            Value::Enum(word) => Some(word),
            _ => None,
        }
    }

    /// A text attribute, unless it is blank.
    pub fn text(self, at: usize) -> Option<&'a str> {
        match self.attributes().get(at)? {
            Value::Str(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }
}

pub fn as_list(value: &Value) -> Option<&[Value]> {
    match value {
        Value::List(values) => Some(values),
        _ => None,
    }
}

pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Real(number) if number.is_finite() => Some(*number),
        Value::Int(number) => Some(*number as f64),
        Value::Typed(_, inner) => as_number(inner),
        _ => None,
    }
}
