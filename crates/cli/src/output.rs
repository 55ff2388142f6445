//! Standard output and standard error. No name can move the cursor or start a line of its own.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::OnceLock;

use os_display::Quotable;
use serde::Serialize;

/// The servers' addresses on the command line that may hold a password.
static SECRET: OnceLock<Vec<String>> = OnceLock::new();

/// Keeps such addresses out of every message, wherever among the `arguments` they were put.
pub fn hide_addresses(arguments: &[OsString]) {
    let values = arguments.iter().filter_map(|argument| {
        let text = argument.to_str()?;
        let value = if text.starts_with('-') { text.split_once('=')?.1 } else { text };
        let has_password = value.contains('@') || value.contains("password=");
        (has_password && akin3d_library::is_address(value.as_ref())).then(|| value.to_owned())
    });
    SECRET.get_or_init(|| values.collect());
}

pub fn shows_an_address(message: &str) -> bool {
    SECRET.get().into_iter().flatten().any(|address| message.contains(address))
}

/// Results for people, on standard output.
pub struct Text(BufWriter<StdoutLock<'static>>);

impl Text {
    /// Prints one line, with any control characters in it escaped.
    pub fn line(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.0, "{}", escaped(line))
    }
}

pub fn text(write: impl FnOnce(&mut Text) -> io::Result<()>) -> io::Result<()> {
    let mut out = Text(BufWriter::new(io::stdout().lock()));
    write(&mut out)?;
    out.0.flush()
}

pub fn json(result: &impl Serialize) -> io::Result<()> {
    // JSON itself escapes only the controls below the space.
    let escape = |control: char| format!("\\u{:04x}", control as u32);
    let document = replace_controls(&serde_json::to_string(result)?, escape);
    text(|out| writeln!(out.0, "{document}"))
}

/// Prints a message on standard error, with any control characters in it escaped.
pub fn note(message: impl Display) {
    let addresses = SECRET.get().into_iter().flatten();
    let message = addresses.fold(message.to_string(), |text, it| text.replace(it, "(an address)"));
    // There is nowhere left to report a failure to print.
    let _ = io::stderr().write_all(format!("{}\n", escaped(message)).as_bytes());
}

/// Tells, on standard error, of each file that was passed over.
pub fn note_skipped(skipped: &[akin3d_library::Skipped]) {
    skipped.iter().for_each(|it| note(format_args!("skipped {}: {}", it.path, it.reason)));
}

/// `count` with its noun, which takes an "s" in the plural.
pub fn counted(count: u64, noun: &str) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

/// As one word for the platform's shell.
pub fn quoted(word: impl ToString) -> String {
    word.to_string().maybe_quote().to_string()
}

/// `number`, rounded to this many significant digits.
pub fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

fn escaped(line: impl Display) -> String {
    replace_controls(&line.to_string(), |control| control.escape_default().collect())
}

fn replace_controls(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            safe.push_str(&escape(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
