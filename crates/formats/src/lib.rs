//! Reads model files into scenes. A file gives its right shape or an [`Error`] that names the cause.
//!
//! [`read_path`] takes a path, which may lead into an archive, and [`read`] takes bytes. Each format
//! has one module, which `readers.rs` chooses; [`worker`] runs third-party parsers in a child
//! process. [`visit_archive`] lists an archive's models, and [`limits`] bounds every reader.
//!
//! ```
//! use akin3d_formats::{NoSideFiles, read};
//!
//! let square = b"v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4\n";
//! let scene = read(square, "square.obj".as_ref(), &mut NoSideFiles)?;
//! assert_eq!((scene.triangle_count(), scene.to_mesh().area()), (2, 4.0));
//! # Ok::<(), akin3d_formats::Error>(())
//! ```

mod amf;
mod archive;
mod cloud;
mod clutter;
mod collada;
mod decimals;
mod disk;
mod error;
mod fbx;
mod gltf;
mod huge_pages;
mod kind;
pub mod limits;
mod memory;
mod model_file;
mod mtl;
mod obj;
mod off;
mod path;
mod placeholder;
mod ply;
mod polygon;
mod precision;
mod readers;
mod scalar;
mod scene_graph;
mod side_files;
mod step;
mod stl;
mod surface;
mod text;
mod three_mf;
mod units;
pub mod worker;
mod write_ply;
mod write_stl;
mod xml;

pub use archive::{Entry, HOLDING_LEVELS, split_archive_path, visit_archive, visit_archive_within};
pub use cloud::read_points;
pub use clutter::{QUARANTINE_FOLDER, is_clutter, is_version_control};
pub use disk::read_bytes;
pub use error::Error;
pub use kind::{Archive, Format, Kind, kind_of};
pub use memory::{memory_for_instances, memory_needed};
pub use model_file::{ModelFile, read};
pub use path::read_path;
pub use side_files::{Folder, NoSideFiles, Recording, SideFiles};
pub use surface::{MAX_COORDINATE, mesh_of_polygons};
pub use write_ply::write_ply;
pub use write_stl::write_stl;
