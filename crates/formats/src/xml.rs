//! XML as a stream of tags, so that a large mesh is never held as a document.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Error;

/// Receives elements by their names without any namespace prefix.
pub(crate) trait Handler {
    fn start(&mut self, name: &str, tag: Tag) -> Result<(), Error>;
    /// `text` is what came since the previous tag.
    fn end(&mut self, name: &str, text: &mut String) -> Result<(), Error>;
}

#[derive(Clone, Copy)]
pub(crate) struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    /// The attributes, with values as they are written.
    #[inline]
    pub fn raw_attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let mut attributes = self.0.attributes();
        attributes.with_checks(false);
        attributes.map_while(Result::ok)
    }

    /// The values of the first three attributes, if they are written ` key="value"` with `keys`.
    #[inline(always)]
    pub fn leading_values(self, keys: [&str; 3]) -> Option<[&'a str; 3]> {
        let (mut rest, mut values) = (self.0.attributes_raw(), [""; 3]);
        for (key, value) in keys.into_iter().zip(&mut values) {
            rest = rest.strip_prefix(" ")?.strip_prefix(key)?.strip_prefix("=\"")?;
            let end = rest.bytes().position(|byte| byte == b'"')?;
            (*value, rest) = (&rest[..end], &rest[end + 1..]);
        }
        Some(values)
    }

    pub fn attributes(self) -> impl Iterator<Item = (String, String)> {
        self.raw_attributes().map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::default());
            (attribute.key.local_name().as_ref().into(), value.unwrap_or(attribute.value).into())
        })
    }

    pub fn get(self, key: &str) -> Option<String> {
        self.attributes().find(|(name, _)| name == key).map(|(_, value)| value)
    }
}

pub(crate) fn parse(input: impl Read, handler: &mut impl Handler) -> Result<(), Error> {
    const BUFFER: usize = 1 << 16;
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build_with_buffer(input, vec![0; BUFFER])?;
    let mut reader = Reader::from_reader(BufReader::with_capacity(BUFFER, decoded));
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut text, mut depth) = (Vec::new(), String::new(), 0u64);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(reason)? {
            Event::Start(tag) => {
                depth += 1;
                text.clear();
                handler.start(tag.local_name().as_ref(), Tag(&tag))?;
            }
            Event::Empty(tag) => {
                text.clear();
                let name = tag.local_name();
                handler.start(name.as_ref(), Tag(&tag))?;
                handler.end(name.as_ref(), &mut text)?;
            }
            Event::End(tag) => {
                depth -= 1;
                handler.end(tag.local_name().as_ref(), &mut text)?;
                text.clear();
            }
            Event::Text(piece) => text.push_str(&piece),
            Event::CData(piece) => text.push_str(&piece),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                text.push_str(&quick_xml::escape::unescape(&reference).unwrap_or_default());
            }
            Event::Eof if depth > 0 => {
                return Err(Error::cut_off("its XML ends inside an element"));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn reason(cause: quick_xml::Error) -> Error {
    match cause {
        quick_xml::Error::Io(cause) => {
            Error::unpacking(Arc::try_unwrap(cause).unwrap_or_else(io::Error::other))
        }
        quick_xml::Error::Syntax(cause) => Error::cut_off(cause),
        other => Error::damaged(format!("its XML is malformed ({other})")),
    }
}
