//! The parts of glTF's JSON that bear on shape.

use serde::Deserialize;

use crate::Error;

/// Declares structs whose fields may all be missing.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$meta])* pub $field: $type),*
        }
    )*};
}

objects! {
    Versioned { asset: Asset }
    Asset { version: serde_json::Value }
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: usize,
        scenes: Vec<Roots>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        images: serde_json::Value,
    }
    Roots { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        mesh: Option<usize>,
        skin: Option<usize>,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    NodeExtensions { #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing> }
    Instancing { attributes: Attributes }
    Mesh { name: Option<String>, primitives: Vec<Primitive> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        mode: Option<u32>,
        extensions: PrimitiveExtensions,
    }
    Attributes {
        #[serde(rename = "POSITION")] position: Option<usize>,
        #[serde(rename = "TRANSLATION")] translation: Option<usize>,
        #[serde(rename = "ROTATION")] rotation: Option<usize>,
        #[serde(rename = "SCALE")] scale: Option<usize>,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: usize, attributes: Attributes }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    Buffer { uri: Option<String> }
}

pub(super) fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| Error::damaged(format!("it lacks {what} {index}")))
}
