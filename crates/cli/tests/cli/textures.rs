//! Textures count towards `identical`, in every format that names them.

use serde_json::json;

use crate::archives::zip_of;
use crate::sandbox::Sandbox;

const OBJ: &str = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 2 3\nf 1 2 4\n";
const PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile a skin.png\nelement vertex 3
property float x\nproperty float y\nproperty float z\nelement face 1
property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n";
const GLTF: &str = r#"{"asset": {"version": "2.0"}, "images": [{"uri": "a%20skin.png"}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA"}]}"#;
const COLLADA: &str = r##"<COLLADA><library_images><image><init_from>a%20skin.png</init_from></image>
</library_images><library_geometries><geometry id="g"><mesh><source id="s">
<float_array id="f" count="9">0 0 0 1 0 0 0 2 0</float_array><technique_common>
<accessor source="#f" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries></COLLADA>"##;
const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  { FBXVersion: 7400 }
Objects:  {
	Geometry: 1, "Geometry::", "Mesh" {
		Vertices: *9 { a: 0,0,0,1,0,0,0,2,0 }
		PolygonVertexIndex: *3 { a: 0,1,-3 }
	}
	Model: 2, "Model::m", "Mesh" { }
	Texture: 3, "Texture::t", "" { RelativeFilename: "a skin.png" }
}
Connections:  {
	C: "OO",2,0
	C: "OO",1,2
}
"#;

#[test]
fn models_with_different_textures_are_the_same_but_not_identical() {
    let cases = [
        ("obj", OBJ, "map_Kd -s 1 1 1 a skin.png", "a skin.png"),
        ("obj", OBJ, r"bump ..\Textures\skin.png", "../Textures/skin.png"),
        ("obj", OBJ, r"map_Kd C:\Users\artist\skin.png", "skin.png"),
        ("ply", PLY, "", "a skin.png"),
        ("gltf", GLTF, "", "a skin.png"),
        ("dae", COLLADA, "", "a skin.png"),
        ("fbx", FBX, "", "a skin.png"),
    ];
    for (extension, model, material, texture) in cases {
        let sandbox = Sandbox::with_file();
        let verdict = |colours: [&str; 2]| {
            let [a, b] = [0, 1].map(|side| {
                sandbox.write(format!("{side}/in/m.mtl"), material);
                sandbox.write(format!("{side}/in/{texture}"), colours[side]);
                sandbox.write(format!("{side}/in/m.{extension}"), model).display().to_string()
            });
            sandbox.json(&["compare", &a, &b])["verdict"].clone()
        };
        assert_eq!(verdict(["red", "red"]), "identical", "{extension} {material}");
        assert_eq!(verdict(["red", "blue"]), "same", "{extension} {material}");
    }
}

#[test]
fn a_rescan_notices_a_repainted_texture_beside_one_in_an_archive() {
    let sandbox = Sandbox::new();
    let files = [("m.obj", OBJ), ("m.mtl", "map_Kd skin.png"), ("skin.png", "red")];
    files.iter().for_each(|(name, content)| _ = sandbox.write(format!("m/{name}"), content));
    sandbox.write("m/red.zip", zip_of(files.map(|(name, it)| (name.to_owned(), it.to_owned()))));
    for (colour, verdict) in [("red", "identical"), ("blue", "same")] {
        sandbox.write("m/skin.png", colour);
        sandbox.json(&["index", "m"]);
        let found = sandbox.json(&["duplicates"]);
        assert_eq!(found["groups"][0]["members"][1]["verdict"], json!(verdict));
    }
}
