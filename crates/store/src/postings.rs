//! The inverted index of fingerprints, as buckets of bytes that `index` writes and reads.

use crate::value::{Value, placeholders, values};
use crate::{Result, Scope, ShapeId, Transaction};

/// The extractor whose data the postings invert.
pub const FINGERPRINT: &str = "fingerprint";
const BUCKETS_PER_STATEMENT: usize = 256;

/// Postings that were written together, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Later segments have higher numbers.
    pub id: u32,
    /// How many leading bits of a hash choose its bucket.
    pub bits: u32,
    /// How many shapes it was made of.
    pub shapes: u64,
    /// The version of their fingerprints.
    pub version: u32,
}

/// Which fingerprints to read.
#[derive(Clone, Copy, Debug)]
pub enum Fingerprints<'a> {
    /// Those of some shapes.
    Of(Scope<'a>),
    /// Those that came after the first segment was written.
    Recent,
    /// At most this many of those that no segment has.
    Unposted(usize),
}

fn key(segment: u32, bucket: u32) -> i64 {
    i64::from(segment) << 32 | i64::from(bucket)
}

impl Transaction<'_> {
    /// The segments in use, oldest first.
    pub fn segments(&self) -> Result<Vec<Segment>> {
        self.all("SELECT id, bits, shapes, version FROM segments ORDER BY id", &[], |mut row| {
            Ok(Segment {
                id: row.next()?,
                bits: row.next()?,
                shapes: row.next()?,
                version: row.next()?,
            })
        })
    }

    /// Visits some fingerprints of this version.
    pub fn each_fingerprint(
        &self,
        version: u32,
        which: Fingerprints,
        mut visit: impl FnMut(ShapeId, &[u8]),
    ) -> Result<()> {
        let among = match which {
            Fingerprints::Of(scope) => self.among(scope, "shape"),
            Fingerprints::Recent => "shape IN (SELECT shape FROM recent_fingerprints)".into(),
            Fingerprints::Unposted(limit) => format!(
                "shape IN (SELECT shape FROM recent_fingerprints WHERE posted = 0 LIMIT {limit})"
            ),
        };
        let sql = format!(
            "SELECT shape, data FROM extracts WHERE {among} AND extractor = $1 AND version = $2"
        );
        self.each(&sql, values![FINGERPRINT, version], |mut row| {
            visit(row.next()?, row.next()?);
            Ok(())
        })
    }

    /// How many fingerprints are recent, and how many of those no segment has.
    pub fn count_recent_fingerprints(&self) -> Result<(u64, u64)> {
        let count = "SELECT count(*) FROM recent_fingerprints";
        Ok((self.value(count, &[])?, self.value(&format!("{count} WHERE posted = 0"), &[])?))
    }

    pub(crate) fn note_fingerprint(&self, shape: ShapeId) -> Result<()> {
        self.execute(
            "INSERT INTO recent_fingerprints (shape, posted) SELECT id, 0 FROM shapes WHERE id = $1
             ON CONFLICT (shape) DO UPDATE SET posted = 0",
            values![shape],
        )
        .map(drop)
    }

    /// Visits those of a segment's `buckets` that hold anything.
    pub fn each_bucket(
        &self,
        segment: u32,
        buckets: &[u32],
        mut visit: impl FnMut(u32, &[u8]),
    ) -> Result<()> {
        let among = self.one_of("id", buckets.iter().map(|&bucket| key(segment, bucket)));
        let sql = format!("SELECT id, data FROM postings WHERE {among}");
        self.with_connection(|it| {
            it.query_uncached(&sql, &mut |mut row| {
                visit(row.next::<i64>()? as u32, row.next()?);
                Ok(())
            })
        })
    }

    /// Adds buckets to a segment that is not in use yet.
    pub fn put_buckets(&self, segment: u32, buckets: &[(u32, Vec<u8>)]) -> Result<()> {
        buckets.chunks(BUCKETS_PER_STATEMENT).try_for_each(|batch| {
            let rows = batch.iter().flat_map(|(bucket, data)| {
                [Value::Integer(key(segment, *bucket)), Value::Bytes(data)]
            });
            let sql =
                format!("INSERT INTO postings (id, data) VALUES {}", placeholders(batch.len(), 2));
            self.execute(&sql, &Vec::from_iter(rows)).map(drop)
        })
    }

    /// Removes the buckets of segments from `first` on, such as one that was never finished.
    pub fn remove_buckets_from(&self, first: u32) -> Result<()> {
        self.execute("DELETE FROM postings WHERE id >= $1", values![key(first, 0)]).map(drop)
    }

    /// Puts `new` in use. It replaces all other segments but `kept`, and without that has every fingerprint.
    pub fn put_segment(&self, new: Segment, kept: Option<Segment>) -> Result<()> {
        let first = kept.map_or(0, |kept| kept.id + 1);
        self.execute(
            "DELETE FROM postings WHERE id >= $1 AND id < $2",
            values![key(first, 0), key(new.id, 0)],
        )?;
        self.execute("DELETE FROM segments WHERE id >= $1", values![first])?;
        self.execute(
            "INSERT INTO segments (id, bits, shapes, version) VALUES ($1, $2, $3, $4)",
            values![new.id, new.bits, new.shapes, new.version],
        )?;
        let sql = match kept {
            Some(_) => "UPDATE recent_fingerprints SET posted = 1 WHERE posted = 0",
            None => "DELETE FROM recent_fingerprints WHERE shape > 0",
        };
        self.execute(sql, &[]).map(drop)
    }
}
