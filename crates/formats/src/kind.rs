//! What a file is, by its name.

use std::path::Path;

use crate::Error;

/// A model format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Stereolithography, text or binary.
    Stl,
    /// Geomview's object file format, text or binary.
    Off,
    /// Wavefront OBJ.
    Obj,
    /// Stanford polygon format, text or binary.
    Ply,
    /// The 3D manufacturing format, which slicers use for projects.
    ThreeMf,
    /// glTF 2, as `.gltf` or `.glb`.
    Gltf,
    /// Autodesk FBX, text or binary.
    Fbx,
    /// The additive manufacturing format, plain or zipped.
    Amf,
    /// COLLADA, as `.dae`.
    Collada,
    /// STEP (ISO 10303-21).
    Step,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 10] = [
        Self::Stl,
        Self::Off,
        Self::Obj,
        Self::Ply,
        Self::ThreeMf,
        Self::Gltf,
        Self::Fbx,
        Self::Amf,
        Self::Collada,
        Self::Step,
    ];

    /// Raise it when the reader gives another result for some file. Each library's next scan then
    /// reads its files of this format again.
    pub fn reader_version(self) -> u32 {
        match self {
            Self::Stl | Self::Off | Self::Obj | Self::Ply | Self::ThreeMf | Self::Amf => 2,
            Self::Gltf | Self::Fbx | Self::Collada | Self::Step => 2,
        }
    }

    /// The name that people know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stl => "STL",
            Self::Off => "OFF",
            Self::Obj => "OBJ",
            Self::Ply => "PLY",
            Self::ThreeMf => "3MF",
            Self::Gltf => "glTF",
            Self::Fbx => "FBX",
            Self::Amf => "AMF",
            Self::Collada => "COLLADA",
            Self::Step => "STEP",
        }
    }

    /// Whether its files say what their numbers measure.
    pub fn declares_unit(self) -> bool {
        !matches!(self, Self::Stl | Self::Off | Self::Obj | Self::Ply)
    }

    /// Whether its reader asks for other files.
    pub fn has_side_files(self) -> bool {
        matches!(self, Self::Obj | Self::Gltf | Self::Step)
    }

    /// The format that a file's name gives, or why it cannot be read as a model.
    pub fn of(name: &Path) -> Result<Self, Error> {
        match kind_of(name) {
            Some(Kind::Model(format)) => Ok(format),
            Some(Kind::UnsupportedArchive(name)) => Err(Error::UnsupportedArchive(name)),
            Some(Kind::Unsupported(name)) => Err(Error::Unsupported(name.into())),
            Some(Kind::Points) => Err(Error::PointCloud),
            Some(Kind::Archive(_)) | None => Err(Error::NotAModel),
        }
    }
}

pub(crate) const SPLIT: &str = "a split archive";
pub(crate) const RAR: &str = "rar";
const RARE: &str = "this kind of archive";

/// A container that is read in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Archive {
    /// `.zip`
    Zip,
    /// `.7z`
    SevenZip,
    /// `.tar`
    Tar,
    /// Tar inside gzip, bzip2 or xz.
    CompressedTar,
    /// Gzip, bzip2 or xz around one file.
    Compressed,
}

/// A file that holds, or may hold, a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A model that is read.
    Model(Format),
    /// An archive that is read.
    Archive(Archive),
    /// A point cloud, which can only be the example of a search.
    Points,
    /// A model in the named format, which is not read.
    Unsupported(&'static str),
    /// An archive of the named kind, which is not read.
    UnsupportedArchive(&'static str),
}

/// The kind that the extension gives, in any letter case; `None` for a file that is no model.
pub fn kind_of(name: &Path) -> Option<Kind> {
    // macOS keeps a file's attributes in an AppleDouble file with the same extension.
    if name.file_name()?.as_encoded_bytes().starts_with(b"._") {
        return None;
    }
    let extension = name.extension()?.to_str()?.to_ascii_lowercase();
    let inner = || kind_of(Path::new(name.file_stem()?));
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    Some(match extension.as_str() {
        "stl" | "stla" | "stlb" => Kind::Model(Format::Stl),
        "off" => Kind::Model(Format::Off),
        "obj" => Kind::Model(Format::Obj),
        "ply" => Kind::Model(Format::Ply),
        "3mf" => Kind::Model(Format::ThreeMf),
        "gltf" | "glb" | "vrm" => Kind::Model(Format::Gltf),
        "fbx" => Kind::Model(Format::Fbx),
        "amf" => Kind::Model(Format::Amf),
        "dae" => Kind::Model(Format::Collada),
        "step" | "stp" | "p21" | "stpz" => Kind::Model(Format::Step),
        "xyz" | "pcd" => Kind::Points,
        "zip" | "zipx" => Kind::Archive(Archive::Zip),
        "7z" => Kind::Archive(Archive::SevenZip),
        "tar" => Kind::Archive(Archive::Tar),
        "tgz" | "tbz" | "tbz2" | "txz" => Kind::Archive(Archive::CompressedTar),
        "gz" | "bz2" | "xz" => match inner()? {
            Kind::Archive(Archive::Tar) => Kind::Archive(Archive::CompressedTar),
            _ => Kind::Archive(Archive::Compressed),
        },
        "rar" => Kind::UnsupportedArchive(RAR),
        "tzst" | "tlz" | "ace" | "arj" | "lzh" | "sit" | "sitx" => Kind::UnsupportedArchive(RARE),
        "zst" | "lz" | "lz4" | "lzma" | "br" | "z" => {
            inner().and(Some(Kind::UnsupportedArchive(RARE)))?
        }
        // Creo numbers its saves, as in `arm.prt.3`, and 7-Zip its volumes.
        number if is_number(number) => match inner()? {
            Kind::Model(_) | Kind::Points => return None,
            Kind::Unsupported(format) => Kind::Unsupported(format),
            Kind::Archive(_) | Kind::UnsupportedArchive(_) => Kind::UnsupportedArchive(SPLIT),
        },
        volume if volume.len() == 3 && volume.strip_prefix(['z', 'r']).is_some_and(is_number) => {
            Kind::UnsupportedArchive(SPLIT)
        }
        other => Kind::Unsupported(unsupported(other)?),
    })
}

pub(crate) fn has_extension(name: &Path, extension: &str) -> bool {
    name.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn unsupported(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "stpx" => "STEP XML",
        "iges" | "igs" => "IGES",
        "3ds" => "3DS",
        "wrl" | "vrml" | "wrz" => "VRML",
        "x3d" | "x3db" | "x3dv" | "x3dz" => "X3D",
        "usd" | "usda" | "usdc" | "usdz" => "USD",
        "blend" | "blend1" => "Blender's own format",
        "max" => "3ds Max's own format",
        "c4d" => "Cinema 4D's own format",
        "ztl" | "zpr" => "ZBrush's own format",
        "skp" => "SketchUp's own format",
        "3dm" => "Rhino's own format",
        "scad" => "OpenSCAD source",
        "fcstd" => "FreeCAD's own format",
        "f3d" | "f3z" => "Fusion's own format",
        "sldprt" | "sldasm" => "SolidWorks' own format",
        "ipt" | "iam" => "Inventor's own format",
        "catpart" | "catproduct" | "3dxml" => "CATIA's own format",
        "prt" => "Creo's or NX's own format",
        "x_t" | "x_b" => "Parasolid",
        "sat" | "sab" => "ACIS",
        "brep" => "OpenCASCADE BREP",
        "jt" => "JT",
        "ifc" => "IFC",
        "dwg" => "DWG",
        "dxf" => "DXF",
        "lwo" => "LightWave's own format",
        "ma" | "mb" => "Maya's own format",
        "abc" => "Alembic",
        "vox" => "MagicaVoxel's own format",
        "par" | "psm" => "Solid Edge's own format",
        "rvt" | "rfa" => "Revit's own format",
        "123dx" => "123D Design's own format",
        "shapr" => "Shapr3D's own format",
        "lys" | "lyt" => "Lychee's own format",
        "chitubox" => "Chitubox's own format",
        "u3d" => "U3D",
        "pmx" => "MikuMikuDance's own format",
        "drc" => "Draco outside glTF",
        _ => return None,
    })
}
