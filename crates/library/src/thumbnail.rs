//! Small pictures of models. Each content is drawn once, and kept in the derived folder.

use std::fs;
use std::path::PathBuf;

use akin3d_describe::picture;
use akin3d_files::{Earlier, Outputs};
use akin3d_mesh::{Mesh, Orientation};
use akin3d_model::{Result, Summary, read_member};
use akin3d_store::{Content, ModelId};

use crate::library::Library;

const SIDE: usize = 320;
/// Grows whenever pictures come out differently.
pub const THUMBNAIL_VERSION: u32 = 3;
/// A file that does not end in this chunk was cut short by a power failure.
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";

/// A PNG picture of the object in `mesh`, on a transparent ground.
pub fn thumbnail_of(mesh: &Mesh) -> Vec<u8> {
    picture(&akin3d_litter::object(mesh), SIDE).to_png()
}

impl Library {
    /// The picture that [`Library::draw_thumbnail`] kept of this model, if it has.
    pub fn kept_thumbnail(&self, model: &Summary) -> Option<Vec<u8>> {
        fs::read(self.thumbnail_path(model.content, model.orientation)?)
            .ok()
            .filter(|png| png.ends_with(PNG_END))
    }

    /// The kept picture of a model, or else a new one.
    pub fn thumbnail(&self, model: ModelId) -> Result<Vec<u8>> {
        let model = self.summary(model)?;
        self.kept_thumbnail(&model).map_or_else(|| self.draw_thumbnail(&model), Ok)
    }

    /// Draws a model as it is on disk now, and keeps the picture.
    pub fn draw_thumbnail(&self, model: &Summary) -> Result<Vec<u8>> {
        let read = read_member(&self.store, &model.model)?;
        let path = self.thumbnail_path(read.content, model.orientation);
        let png = thumbnail_of(&read.into_upright(model.orientation));
        // A full or read-only drive only means drawing it again next time.
        let outputs = Outputs::new(Earlier::StartsWith(b"\x89PNG"), true);
        if let Some(path) = path {
            outputs.write(&path, |out| out.write_all(&png)).ok();
        }
        Ok(png)
    }

    fn thumbnail_path(&self, content: Content, orientation: Orientation) -> Option<PathBuf> {
        let name = content.hex(32) + &orientation.suffix();
        let folder = self.store.derived_folder()?.join(format!("thumbnails-{THUMBNAIL_VERSION}"));
        Some(folder.join(&name[..2]).join(format!("{name}.png")))
    }
}
