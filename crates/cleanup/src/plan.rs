//! A clean-up plan, and its form as text.

use std::fmt::{self, Display};
use std::path::Path;
use std::{fs, io};

use akin3d_store::{ModelPath, Skipped};
use serde::Serialize;

const INSTRUCTIONS: &str = "\
# A clean-up plan. Nothing happens until: akin3d cleanup apply THIS_FILE
# Blank lines separate groups. Each \"move\" is checked again against a \"keep\" of its group,
# and then goes to a quarantine folder. To spare a file, write \"keep\" or delete its line.
# \"allow same\" also moves files of equal geometry, whose colours or print settings may differ.
# \"leave links\" puts a link to the kept file in the place of each moved one.";
const CHECKSUM: &str = "\n# Checksum, which keeps an edited plan from being replaced: ";

/// Which files to keep and which to move to quarantine.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Plan {
    /// Whether `same` geometry is enough; otherwise files must be `identical`.
    pub allow_same: bool,
    /// Whether a reflink or hard link to the kept file takes each moved file's place.
    pub link: bool,
    /// The sets of copies.
    pub groups: Vec<PlanGroup>,
    /// How much the plan moved when it was proposed.
    pub bytes: u64,
    /// The duplicates that the proposal left alone.
    pub spared: Vec<Skipped>,
}

/// Copies of one file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PlanGroup {
    /// The files that stay.
    pub keep: Vec<ModelPath>,
    /// The files that go to quarantine.
    #[serde(rename = "move")]
    pub moves: Vec<ModelPath>,
}

impl Plan {
    /// Reads a plan in UTF-8 or UTF-16, with any line ends.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        let (mut plan, mut group) = (Self::default(), PlanGroup::default());
        for (line, number) in text.split(['\n', '\r']).chain([""]).zip(1..) {
            let (word, rest) =
                line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            let path = || {
                let bare = |_| serde_json::from_value::<ModelPath>(rest.trim().into());
                let path = serde_json::from_str(rest).or_else(bare).ok();
                path.filter(|it| it.is_absolute() || rest.trim().starts_with('"'))
                    .ok_or(format!("line {number} needs a whole path, in quotes"))
            };
            match (word.to_lowercase().as_str(), rest.trim()) {
                ("", _) => plan.groups.push(std::mem::take(&mut group)),
                ("keep", _) => group.keep.push(path()?),
                ("move", _) => group.moves.push(path()?),
                ("allow", "identical") => plan.allow_same = false,
                ("allow", "same") => plan.allow_same = true,
                ("leave", "links") => plan.link = true,
                _ if word.starts_with('#') => {}
                _ => {
                    return Err(format!(
                        "line {number} should be \"keep PATH\", \"move PATH\", \"allow identical\", \
                         \"allow same\" or \"leave links\""
                    ));
                }
            }
        }
        plan.groups.retain(|group| !group.keep.is_empty() || !group.moves.is_empty());
        Ok(plan)
    }
}

/// The text that [`Plan::parse`] reads.
impl Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // In quotes, no name can start a line of its own.
        let quoted = |path: &ModelPath| serde_json::Value::from(path.to_string());
        let allowed = if self.allow_same { "same" } else { "identical" };
        let mut lines = vec![format!("{INSTRUCTIONS}\nallow {allowed}")];
        lines.extend(self.link.then(|| "leave links".into()));
        for group in &self.groups {
            lines.push(String::new());
            lines.extend(group.keep.iter().map(|path| format!("keep {}", quoted(path))));
            lines.extend(group.moves.iter().map(|path| format!("move {}", quoted(path))));
        }
        lines.extend(self.spared.first().map(|_| "\n# Duplicates that are left alone:".into()));
        lines.extend(self.spared.iter().map(|it| format!("# {}: {}", quoted(&it.path), it.reason)));
        let text = lines.join("\n") + "\n";
        writeln!(out, "{text}{CHECKSUM}{}", checksum(&text))
    }
}

/// Whether the file is a plan just as it was written.
pub fn is_unedited_plan(file: &Path) -> io::Result<bool> {
    if akin3d_files::head(file, INSTRUCTIONS.len())? != INSTRUCTIONS.as_bytes() {
        return Ok(false);
    }
    let bytes = fs::read(file)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.rsplit_once(CHECKSUM).is_some_and(|(text, stated)| stated.trim_end() == checksum(text)))
}

pub fn checksum(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..8].into()
}
