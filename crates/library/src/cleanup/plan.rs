//! A clean-up plan, and its form as text.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, ModelPath, Result, Skipped};

const INSTRUCTIONS: &str = "\
# A clean-up plan. Nothing happens until: akin3d cleanup apply THIS_FILE
# Blank lines separate groups. Each \"move\" is checked again against a \"keep\" of its group,
# and then goes to a quarantine folder. To spare a file, write \"keep\" or delete its line.
# \"allow same\" also moves files of equal geometry, whose colours or print settings may differ.";

/// Which files to keep and which to move to quarantine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// Whether `same` geometry is enough; otherwise files must be `identical`.
    #[serde(default)]
    pub allow_same: bool,
    /// The sets of copies.
    pub groups: Vec<PlanGroup>,
    /// How much the plan moved when it was proposed.
    #[serde(skip_deserializing)]
    pub bytes: u64,
    /// The duplicates that the proposal left alone, and why.
    #[serde(skip_deserializing)]
    pub spared: Vec<Skipped>,
}

/// Copies of one model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlanGroup {
    /// The files that stay.
    pub keep: Vec<ModelPath>,
    /// The files that go to quarantine.
    #[serde(rename = "move")]
    pub moves: Vec<ModelPath>,
}

impl Plan {
    /// Reads the plan in a file.
    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(Error::io(path))?;
        Self::parse(&text)
            .map_err(|cause| Error::Plan(format!("{}: {cause}", ModelPath::from(path))))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (mut plan, mut group) = (Self::default(), PlanGroup::default());
        for (line, number) in text.trim_start_matches('\u{feff}').lines().chain([""]).zip(1..) {
            let (word, rest) =
                line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            let path = || {
                let quoted = serde_json::from_str(rest).ok();
                let bare =
                    || Some(ModelPath::from_shown(rest.trim())).filter(|it| it.is_absolute());
                quoted.or_else(bare).ok_or(format!("line {number} needs a whole path, in quotes"))
            };
            match (word.to_lowercase().as_str(), rest.trim()) {
                ("", _) => plan.groups.push(std::mem::take(&mut group)),
                ("keep", _) => group.keep.push(path()?),
                ("move", _) => group.moves.push(path()?),
                ("allow", "identical") => plan.allow_same = false,
                ("allow", "same") => plan.allow_same = true,
                _ if word.starts_with('#') => {}
                _ => {
                    return Err(format!(
                        "line {number} should be \"keep PATH\", \"move PATH\", \"allow identical\" \
                         or \"allow same\""
                    ));
                }
            }
        }
        plan.groups.retain(|group| !group.keep.is_empty() || !group.moves.is_empty());
        Ok(plan)
    }
}

/// The text that [`Plan::read`] reads.
impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // In quotes, no name can start a line of its own.
        let quoted = |path: &ModelPath| serde_json::Value::from(path.to_string());
        let allowed = if self.allow_same { "same" } else { "identical" };
        writeln!(out, "{INSTRUCTIONS}\nallow {allowed}")?;
        for group in &self.groups {
            writeln!(out)?;
            group.keep.iter().try_for_each(|path| writeln!(out, "keep {}", quoted(path)))?;
            group.moves.iter().try_for_each(|path| writeln!(out, "move {}", quoted(path)))?;
        }
        if !self.spared.is_empty() {
            writeln!(out, "\n# Duplicates that are left alone:")?;
        }
        self.spared.iter().try_for_each(|it| writeln!(out, "# {}: {}", quoted(&it.path), it.reason))
    }
}
