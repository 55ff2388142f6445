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
            Self::Step => 1,
            Self::Stl | Self::Off | Self::Obj | Self::Ply | Self::ThreeMf | Self::Amf => 2,
            Self::Gltf | Self::Fbx | Self::Collada => 2,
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

    /// Whether its reader asks for other files.
    pub fn has_side_files(self) -> bool {
        matches!(self, Self::Obj | Self::Gltf | Self::Step)
    }

    /// The format that a file's name gives, or why it cannot be read as a model.
    pub fn of(name: &Path) -> Result<Self, Error> {
        match kind_of(name) {
            Some(Kind::Model(format)) => Ok(format),
            Some(Kind::Unsupported(name)) => Err(Error::Unsupported(name.into())),
            Some(Kind::Archive(_)) | None => Err(Error::NotAModel),
        }
    }
}

/// A container that is read in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Archive {
    /// `.zip`
    Zip,
    /// `.7z`
    SevenZip,
    /// `.tar`
    Tar,
    /// `.tar.gz` or `.tgz`
    TarGzip,
    /// `.gz` around one file.
    Gzip,
}

/// A file that holds, or may hold, a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A model that is read.
    Model(Format),
    /// An archive that is read.
    Archive(Archive),
    /// A model or archive in the named format, which is not read.
    Unsupported(&'static str),
}

/// The kind that the extension gives, in any letter case; `None` for a file that is no model.
pub fn kind_of(name: &Path) -> Option<Kind> {
    // macOS keeps a file's attributes in an AppleDouble file with the same extension.
    if name.file_name()?.as_encoded_bytes().starts_with(b"._") {
        return None;
    }
    let extension = name.extension()?.to_str()?.to_ascii_lowercase();
    Some(match extension.as_str() {
        "stl" => Kind::Model(Format::Stl),
        "off" => Kind::Model(Format::Off),
        "obj" => Kind::Model(Format::Obj),
        "ply" => Kind::Model(Format::Ply),
        "3mf" => Kind::Model(Format::ThreeMf),
        "gltf" | "glb" => Kind::Model(Format::Gltf),
        "fbx" => Kind::Model(Format::Fbx),
        "amf" => Kind::Model(Format::Amf),
        "dae" => Kind::Model(Format::Collada),
        "step" | "stp" | "p21" => Kind::Model(Format::Step),
        "zip" => Kind::Archive(Archive::Zip),
        "7z" => Kind::Archive(Archive::SevenZip),
        "tar" => Kind::Archive(Archive::Tar),
        "tgz" => Kind::Archive(Archive::TarGzip),
        "gz" => match kind_of(Path::new(name.file_stem()?))? {
            Kind::Archive(Archive::Tar) => Kind::Archive(Archive::TarGzip),
            _ => Kind::Archive(Archive::Gzip),
        },
        "xz" | "bz2" | "zst" => {
            kind_of(Path::new(name.file_stem()?))?;
            Kind::Unsupported("compression with xz, bzip2 or zstd")
        }
        other => Kind::Unsupported(unsupported(other)?),
    })
}

fn unsupported(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "stpz" => "compressed STEP",
        "stpx" => "STEP XML",
        "iges" | "igs" => "IGES",
        "3ds" => "3DS",
        "wrl" | "vrml" | "wrz" => "VRML",
        "x3d" | "x3db" | "x3dv" | "x3dz" => "X3D",
        "rar" => "rar",
        "usd" | "usda" | "usdc" | "usdz" => "USD",
        "blend" => "Blender's own format",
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
        "drc" => "Draco outside glTF",
        _ => return None,
    })
}
