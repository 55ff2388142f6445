//! Filling in the descriptor `vision`, which follows a scan because it takes ten times as long.
//!
//! Shapes are embedded in rounds, in an order that covers the library. A lock is held only while a
//! batch is committed, so scans, searches and other embedders carry on meanwhile.

use std::time::{Duration, Instant};

use akin3d_describe::Descriptor;
use akin3d_mesh::{Scene, Up};
use akin3d_model::vision::{embed, image_tower, with_model};
use akin3d_model::{Copies, Error, Observer, Progress, Result, Subject, columns};
use akin3d_scan::{IndexOptions, with_scenes_on};
use akin3d_store::{ColumnId, Scope, ShapeId, Sharing};
use akin3d_vision::Threads;

use crate::library::Library;

pub(crate) const STAGE: &str = "Embedding pictures";
/// Each commit makes open readers load what has changed.
const COMMIT_INTERVAL: Duration = Duration::from_secs(2);
/// Within a round files are read in the order of their paths, so that an archive is opened once.
/// Rounds grow with the work done, which keeps that from spoiling the order.
const MIN_ROUND: usize = 32;
const ROUND_GROWTH: usize = 4;
/// A round ends with a new snapshot, so a large library has about this many at their full length.
const FULL_ROUNDS: usize = 64;
const MIN_FULL_ROUND: usize = 1024;
/// The graph is made anew once one shape in this many has got its edges without its embedding.
const UNLINKED_SHARE: u64 = 64;

impl Library {
    /// Embeds the shapes that lack the descriptor `vision`, if the library has it, and counts them.
    /// Those whose files are out of reach wait for the next call.
    pub fn embed(&self, observer: Observer) -> Result<u64> {
        if self.store.read(columns::vision)?.is_none() {
            return Ok(0);
        }
        let waiting = self.unembedded()?;
        let full_round = (waiting.len() / FULL_ROUNDS).max(MIN_FULL_ROUND);
        let (mut done, mut embedded) = (0, 0);
        while done < waiting.len() {
            let length = (done / ROUND_GROWTH).clamp(MIN_ROUND, full_round);
            let round = &waiting[done..waiting.len().min(done + length)];
            let overall = &mut |progress: Progress| {
                let (done, total) = (done as u64 + progress.done, Some(waiting.len() as u64));
                let is_own = progress.stage == STAGE;
                observer(if is_own { Progress { done, total, ..progress } } else { progress })
            };
            let added = self.embed_shapes(round, rayon::current_num_threads(), overall)?;
            (done, embedded) = (done + round.len(), embedded + added);
            if added > 0
                && done < waiting.len()
                && let Some(_lock) = self.store.try_lock(Sharing::Alone)?
            {
                // A change of stage would start the estimate of the time left again.
                let total = Some(waiting.len() as u64);
                let same = Progress { stage: STAGE, done: done as u64, total };
                self.index.update(&self.store, &mut |_| observer(same))?;
            }
        }
        self.link_embedded(embedded > 0, observer)?;
        Ok(embedded)
    }

    /// The shapes that wait to be embedded, those first that others can borrow most from.
    pub fn unembedded(&self) -> Result<Vec<ShapeId>> {
        self.store.read(|tx| {
            let Some(column) = columns::vision(tx)? else { return Ok(Vec::new()) };
            let waiting = tx.shapes_lacking_vector(column.id, Scope::All)?;
            // In PostgreSQL the graph has to be fetched, which a few shapes are not worth.
            if waiting.len() <= MIN_ROUND.max(tx.last_shape()?.0 as usize / MIN_FULL_ROUND) {
                return Ok(waiting);
            }
            let all = self.index.all(tx, &columns::default_columns(&tx.columns()?), None)?;
            let rows = Vec::from_iter(waiting.iter().filter_map(|&shape| all.row_of(shape)));
            let order = all.own_graph().covering_order(&rows).into_iter().map(|row| all.shape(row));
            Ok(order.chain(waiting.into_iter().filter(|&it| all.row_of(it).is_none())).collect())
        })
    }

    /// Embeds those of `shapes` that still wait, on `threads` threads, and counts them. Any number of
    /// processes may share the [unembedded](Library::unembedded) so, before a last [`Library::embed`].
    pub fn embed_shapes(
        &self,
        shapes: &[ShapeId],
        threads: usize,
        observer: Observer,
    ) -> Result<u64> {
        let Some(column) = self.store.read(columns::vision)? else { return Ok(0) };
        let waiting = self.store.read(|tx| {
            Copies::of(tx, tx.shapes_lacking_vector(column.id, Scope::These(shapes))?)
        })?;
        if waiting.is_empty() {
            return Ok(0);
        }
        let tower = with_model(observer, image_tower)?;
        let work = |_: &Copies, scene: Scene| {
            Subject::new(&scene, &[]).guarded(|it| Ok(embed(it.object()?.0, tower, Threads::One)))
        };
        let (mut finished, mut embedded, mut last_commit) = (Vec::new(), 0, Instant::now());
        let read =
            with_scenes_on(threads, &Vec::from_iter(&waiting), (STAGE, observer), work, |batch| {
                finished.extend(batch.into_iter().map(|(at, it)| (waiting[at].shape.id, it)));
                if last_commit.elapsed() > COMMIT_INTERVAL
                    && let Some(_lock) = self.store.try_lock(Sharing::WithScans)?
                {
                    embedded += self.commit_embeddings(column.id, std::mem::take(&mut finished))?;
                    last_commit = Instant::now();
                }
                Ok(())
            });
        // What is finished is kept even if the rest was stopped.
        if !finished.is_empty() {
            let _lock = self.lock_for_scan(observer)?;
            embedded += self.commit_embeddings(column.id, finished)?;
        }
        read?.iter().for_each(|it| log::info!("not embedded: {}: {}", it.path, it.reason));
        Ok(embedded)
    }

    fn commit_embeddings(
        &self,
        column: ColumnId,
        finished: Vec<(ShapeId, (Vec<u8>, Up))>,
    ) -> Result<u64> {
        self.store.write(|tx| {
            finished.iter().try_fold(0, |added, (shape, (vector, up))| {
                Ok(added + u64::from(tx.put_embedding(*shape, column, vector, *up)?))
            })
        })
    }

    /// Brings the index up to date, and makes the graph anew if it is worth it.
    fn link_embedded(&self, has_news: bool, observer: Observer) -> Result<()> {
        let is_due = self.store.read(|tx| {
            let unlinked = tx.count_unlinked_embeddings()?;
            Ok::<_, Error>(unlinked > 0 && unlinked * UNLINKED_SHARE >= tx.count_shapes()?)
        })?;
        if !(is_due || has_news) {
            return Ok(());
        }
        let _lock = self.lock_for_upkeep(observer)?;
        if is_due {
            self.store.write(|tx| tx.request_rebuild())?;
        }
        self.settle(observer)
    }

    /// Gets the model before a scan adds `vision`, so that a failure leaves the library as it was.
    pub(crate) fn prepare_for(&self, options: &IndexOptions, observer: Observer) -> Result<()> {
        if options.descriptors.contains(&Descriptor::vision()) {
            with_model(observer, image_tower)?;
        }
        Ok(())
    }

    /// Removes the descriptor `vision` with its vectors, if the library has it.
    pub fn drop_vision(&self, observer: Observer) -> Result<()> {
        let _lock = self.lock_for_upkeep(observer)?;
        self.store.write(|tx| {
            for column in tx.columns()?.iter().filter(|column| columns::is_vision(column)) {
                tx.remove_column(&column.name)?;
            }
            tx.forget_ups()
        })?;
        self.settle(observer)
    }
}
