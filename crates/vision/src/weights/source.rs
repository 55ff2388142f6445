//! Where the model's files are, and the steps from there to mapped weights.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::hub::{Hub, has_pinned_hash, lock};
use super::prepare::{Half, LAYOUT_VERSION, prepare};
use super::{Observer, Progress, Tensors};
use crate::pinned::{FOLDER_VARIABLE, PinnedFile, REVISION, TOKENIZER, WEIGHTS};
use crate::{Error, Result};

/// Where the model comes from, and where its quantised copy is kept.
pub struct Source {
    /// The user's own copy of the files, which turns downloads off.
    folder: Option<PathBuf>,
    hub: Hub,
    prepared: PathBuf,
}

impl Source {
    /// What `AKIN3D_VISION_MODEL` and Hugging Face's `HF_*` variables say.
    pub fn from_environment() -> Self {
        Self::from_variables(&|name| env::var(name).ok())
    }

    /// Like [`Source::from_environment`], with the variables that `variable` gives.
    pub fn from_variables(variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let user = dirs::home_dir().unwrap_or_else(env::temp_dir);
        let path = |name: &str| {
            let path = PathBuf::from(variable(name)?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| user.join(rest)))
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let cache = path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub"));
        let assets = path("HF_ASSETS_CACHE").unwrap_or_else(|| home.join("assets"));
        let token_file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        Self {
            folder: path(FOLDER_VARIABLE),
            hub: Hub::new(cache, token_file, &variable),
            prepared: assets.join("akin3d").join("siglip").join(REVISION),
        }
    }

    pub(crate) fn open(&self, half: Half, observer: Observer) -> Result<Tensors> {
        let path = self.prepared.join(format!("{}-{LAYOUT_VERSION}.bin", half.name()));
        let kept = || Tensors::map(&File::open(&path).ok()?);
        if let Some(tensors) = kept() {
            return Ok(tensors);
        }
        let [tokenizer, weights] = self.files(observer)?;
        Progress::Preparing.tell(observer)?;
        // Many workers may start at once, and one is enough to do this.
        let turn = lock(&path.with_extension("lock"), &|| Progress::Preparing.tell(observer));
        if let Some(tensors) = kept() {
            return Ok(tensors);
        }
        check(&tokenizer, &TOKENIZER)?;
        check(&weights, &WEIGHTS)?;
        let unfinished = path.with_extension("incomplete");
        let file = match &turn {
            Ok(_) => {
                File::options().read(true).write(true).create(true).truncate(true).open(&unfinished)
            }
            Err(Error::Stopped) => return Err(Error::Stopped),
            // A read-only cache only means preparing them each time.
            Err(_) => tempfile::tempfile(),
        };
        let file = file.map_err(Error::at(&path))?;
        prepare(half, &weights, &tokenizer, &file).map_err(Error::at(&path))?;
        if turn.is_ok() {
            fs::rename(&unfinished, &path).map_err(Error::at(&path))?;
        }
        Tensors::map(&file).ok_or(Error::Damaged(path))
    }

    fn files(&self, observer: Observer) -> Result<[PathBuf; 2]> {
        let files = [&TOKENIZER, &WEIGHTS];
        match &self.folder {
            Some(folder) => Ok(files.map(|file| folder.join(file.name))),
            None => self.hub.fetch(files, observer),
        }
    }
}

fn check(path: &Path, file: &PinnedFile) -> Result<()> {
    if !path.exists() {
        return Err(Error::Missing(path.to_owned()));
    }
    // The cache's files are links, and it is the target that has to go.
    let damaged = || Error::Damaged(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    has_pinned_hash(path, file)?.then_some(()).ok_or_else(damaged)
}
