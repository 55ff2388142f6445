//! A COLLADA file as a tree of elements that refer to each other by id.

use std::collections::HashMap;

use crate::Error;
use crate::xml::{self, Handler, Tag};

#[derive(Default)]
struct Stored {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<usize>,
}

pub(super) struct Document {
    /// The first stands for the file itself.
    elements: Vec<Stored>,
    open: Vec<usize>,
    /// By element name and id, since exporters reuse an id for things of different kinds.
    ids: HashMap<(String, String), usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    document: &'a Document,
    pub index: usize,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut document =
            Self { elements: vec![Stored::default()], open: vec![0], ids: HashMap::new() };
        xml::parse(bytes, &mut document)?;
        Ok(document)
    }

    pub fn top(&self) -> Element<'_> {
        Element { document: self, index: 0 }
    }
}

impl Handler for Document {
    fn start(&mut self, name: &str, tag: Tag) -> Result<(), Error> {
        let index = self.elements.len();
        self.elements[self.open[self.open.len() - 1]].children.push(index);
        self.open.push(index);
        if let Some(id) = tag.get("id") {
            self.ids.entry((name.into(), id)).or_insert(index);
        }
        let attributes = tag.attributes().collect();
        self.elements.push(Stored { name: name.into(), attributes, ..Stored::default() });
        Ok(())
    }

    fn end(&mut self, _: &str, text: &mut String) -> Result<(), Error> {
        if let Some(index) = self.open.pop() {
            self.elements[index].text = std::mem::take(text);
        }
        Ok(())
    }
}

impl<'a> Element<'a> {
    fn stored(self) -> &'a Stored {
        &self.document.elements[self.index]
    }

    pub fn name(self) -> &'a str {
        &self.stored().name
    }

    pub fn text(self) -> &'a str {
        &self.stored().text
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        let found = self.stored().attributes.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        self.stored().children.iter().map(move |&index| Element { index, ..self })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    /// The first element at a path of names such as `asset/unit`.
    pub fn find(self, path: &str) -> Option<Element<'a>> {
        path.split('/').try_fold(self, |parent, name| parent.all(name).next())
    }

    /// The `kind` of element in this file that the attribute `key` refers to.
    pub fn follow(self, key: &str, kind: &str) -> Option<Element<'a>> {
        let url = self.get(key)?.trim();
        let written = url.strip_prefix('#').unwrap_or(url);
        let unescaped = crate::side_files::unescape_uri(written);
        let ids = &self.document.ids;
        let found =
            [written, &unescaped].into_iter().find_map(|id| ids.get(&(kind.into(), id.into())));
        found.map(|&index| Element { index, ..self })
    }
}
