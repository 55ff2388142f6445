//! From one model's bytes to its shape, doing nothing that the library has already done.

use std::collections::HashMap;
use std::panic::{UnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use akin3d_describe::describe_with_moments;
use akin3d_formats::{Format, SideFiles, memory_needed};
use akin3d_mesh::{Moments, Scene};
use akin3d_store::{ColumnId, Store};

use super::budget::Budget;
use super::recipe::Recipe;
use crate::read::{own_content, parse};
use crate::{Content, Measures, ModelPath, ReadError};

/// A model that was read.
pub(super) struct ReadRecord {
    pub path: ModelPath,
    pub format: Format,
    pub bytes: u64,
    pub content: Content,
}

/// A shape, with the vectors that the library lacks for it.
pub(super) struct Described {
    pub content: Content,
    pub measures: Measures,
    pub signature: Vec<u8>,
    pub vectors: Vec<(ColumnId, Vec<u8>)>,
}

pub(super) struct Intake<'a> {
    store: &'a Store,
    recipe: &'a Recipe,
    budget: Budget,
    /// Whether each content met so far has all its vectors, committed or on their way. A thread
    /// holds a content's lock while it works on it, so that copies wait and are not described too.
    complete: Mutex<HashMap<Content, Arc<Mutex<bool>>>>,
}

impl<'a> Intake<'a> {
    pub fn new(store: &'a Store, recipe: &'a Recipe, memory: u64) -> Self {
        Self { store, recipe, budget: Budget::new(memory), complete: Mutex::default() }
    }

    /// Identifies a model. If it needs vectors, `deliver` gets them before any copy returns.
    pub fn take(
        &self,
        path: &Path,
        bytes: Vec<u8>,
        side_files: &mut dyn SideFiles,
        deliver: &dyn Fn(Described),
    ) -> Result<ReadRecord, ReadError> {
        let format = Format::of(path)?;
        let (own, length) = (own_content(format, &bytes), bytes.len() as u64);
        let mut content = own;
        self.unless_complete(own, |lacking| {
            let _memory = self.budget.take(memory_needed(format, &bytes).saturating_sub(length));
            let scene;
            (scene, content) = parse(path, &bytes, own, side_files)?;
            drop(bytes);
            let describe = |lacking| described(scene, content, lacking).map(deliver).map(|()| true);
            if content == own {
                describe(lacking)
            } else {
                self.unless_complete(content, describe).map(|()| false)
            }
        })?;
        Ok(ReadRecord { path: path.into(), format, bytes: length, content })
    }

    /// Calls `work` with what `content` lacks, if anything. `work` returns whether it made that up.
    fn unless_complete(
        &self,
        content: Content,
        work: impl FnOnce(Recipe) -> Result<bool, ReadError>,
    ) -> Result<(), ReadError> {
        let mut all = self.complete.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = Arc::clone(all.entry(content).or_default());
        drop(all);
        let mut complete = entry.lock().unwrap_or_else(PoisonError::into_inner);
        if !*complete {
            // If the store fails, the model is described in full and the writer reports the fault.
            let filled = self.store.read(|records| records.columns_filled_for(content));
            let filled = filled.unwrap_or_default();
            let mut lacking = self.recipe.clone();
            lacking.retain(|(column, _)| !filled.contains(column));
            *complete = lacking.is_empty() || work(lacking)?;
        }
        Ok(())
    }
}

fn described(scene: Scene, content: Content, recipe: Recipe) -> Result<Described, ReadError> {
    contain_panic(move || {
        let (millimetres, partial) = (scene.unit.in_millimetres(), scene.partial);
        let precision = akin3d_align::Precision::of(&scene);
        let mesh = scene.into_mesh();
        let moments = Moments::of(&mesh).ok_or(akin3d_describe::Error::NoSurface)?;
        let signature = akin3d_align::Signature::with_moments(&mesh, &moments, precision);
        let signature = crate::duplicates::stored_signature(signature, partial);
        let measures = Measures {
            triangles: mesh.triangles.len() as u64,
            area: moments.area * millimetres * millimetres,
            extents: (mesh.bounds().size().as_dvec3() * millimetres).into(),
            partial,
        };
        let (columns, set): (Vec<_>, Vec<_>) = recipe.into_iter().unzip();
        let vectors =
            columns.into_iter().zip(describe_with_moments(&mesh, &moments, &set)?).collect();
        Ok(Described { content, measures, signature, vectors })
    })
}

/// Turns a panic into the failure of one file.
fn contain_panic<T>(
    work: impl FnOnce() -> Result<T, ReadError> + UnwindSafe,
) -> Result<T, ReadError> {
    catch_unwind(work).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied());
        Err(ReadError::Panic(message.unwrap_or_default().to_owned()))
    })
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::Mesh;
    use akin3d_mesh::glam::Vec3;

    use super::*;

    #[test]
    fn a_panic_while_describing_becomes_the_reason_for_skipping() {
        let broken =
            Mesh { vertices: vec![Vec3::X], triangles: vec![[0, 1, 2]], ..Mesh::default() };
        let reason = described(broken.into(), Content([0; 32]), Recipe::new()).err().unwrap();
        assert!(reason.to_string().contains("panic: index out of bounds"), "{reason}");
    }
}
