//! Handing a label on when its file is edited.
//!
//! A label belongs to a content, so a rename needs nothing. When a labelled content leaves a path, the
//! departure is noted, and the end of the scan tells an edit from files that changed places.

use std::time::{Duration, SystemTime};

use crate::value::values;
use crate::{Model, Result, ShapeId, Transaction};

/// Matches the departures whose content has arrived at another path.
const MOVED: &str =
    "EXISTS (SELECT 1 FROM shapes AS old JOIN models AS moved ON moved.shape = old.id
    WHERE old.content = departures.content AND moved.since > (SELECT settled FROM library))";

pub(crate) fn unix_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl Transaction<'_> {
    pub(crate) fn note_departure(&self, model: &Model) -> Result<()> {
        let Some(file) = model.file else { return Ok(()) };
        self.execute(
            "INSERT INTO departures (path, content, file, unix_time, vanished)
             SELECT $1, content, $3, $4, 0 FROM shapes JOIN labels USING (content) WHERE id = $2
             ON CONFLICT (path) DO UPDATE
             SET content = excluded.content, file = $3, unix_time = $4, vanished = 0",
            values![model.path, model.shape, file, unix_time()],
        )
        .map(drop)
    }

    /// Ends a scan for labels and marks: each follows its file, and all that has arrived is settled.
    ///
    /// A label waits for a file that is there but unsound, as during a slow save. It waits for one
    /// that has vanished as long as `grace`.
    pub fn settle_arrivals(&self, grace: Duration) -> Result<()> {
        // A new content is an edit. A known one is too, unless the old one has only moved.
        let heirs = format!(
            "INSERT INTO labels (content, class, single)
             SELECT shapes.content, class, single
             FROM departures CROSS JOIN labels CROSS JOIN models CROSS JOIN shapes
             WHERE labels.content = departures.content AND models.path = departures.path
               AND shapes.id = models.shape
               AND (shapes.since > (SELECT settled FROM library) OR vanished = 0 AND NOT {MOVED})
             ORDER BY departures.path ON CONFLICT DO NOTHING
             RETURNING (SELECT id FROM shapes WHERE shapes.content = labels.content)"
        );
        let heirs: Vec<ShapeId> = self.all(&heirs, &[], |mut row| row.next())?;
        if !heirs.is_empty() {
            self.note_relabelled(&heirs)?;
        }
        self.execute(
            "UPDATE departures SET vanished = 1
             WHERE vanished = 0 AND NOT EXISTS (SELECT 1 FROM skipped WHERE file = departures.file)",
            &[],
        )?;
        let over = format!(
            "DELETE FROM departures WHERE vanished = 1 AND unix_time <= $1 OR {MOVED}
             OR EXISTS (SELECT 1 FROM models WHERE path = departures.path)"
        );
        self.execute(&over, values![unix_time() - grace.as_secs()])?;
        self.settle_marks()?;
        self.settle_keys()?;
        self.execute("UPDATE library SET settled = generation WHERE settled < generation", &[])
            .map(drop)
    }
}
