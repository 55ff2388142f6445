//! Formats with parts and placements, on cases worked by hand.

use std::fs;

use akin3d_formats::read_path;
use akin3d_mesh::{Scene, Unit};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::DVec3;
use serde_json::{Value, json};

use crate::archives::zip;
use crate::meshes::{area, reason, scene};
use crate::samples::faults;

/// Each format below holds this triangle, whose area is 3.
const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0];

#[track_caller]
fn assert_spans(scene: &Scene, low: [f64; 3], high: [f64; 3]) {
    let mesh = scene.to_mesh();
    let found = [mesh.bounds().low, mesh.bounds().high].map(|end| mesh.origin + end.as_dvec3());
    let close = |found: DVec3, right: [f64; 3]| found.abs_diff_eq(right.into(), 1e-4);
    assert!(close(found[0], low) && close(found[1], high), "{found:?}");
}

fn gltf(nodes: Value) -> Value {
    let data = STANDARD.encode(bytemuck::bytes_of(&CORNERS));
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"name": "fin", "primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": format!("data:application/octet-stream;base64,{data}")}],
    })
}

/// `levels` nodes, each with the next as its child `copies` times over.
fn gltf_chain(levels: usize, copies: usize, last: Value) -> String {
    let inner = (1..levels).map(|next| json!({"children": vec![next; copies]}));
    gltf(inner.chain([last]).collect()).to_string()
}

fn three_mf(unit: &str, objects: &str, items: &str) -> Vec<u8> {
    let model = format!(
        r#"<model unit="{unit}"><resources><object id="1" name="nut &amp; bolt"><mesh><vertices>
        <vertex x="0" y="0" z="0"/><vertex z='0' y='0' x='2'/><vertex x="0" y="3" z="0"></vertex>
        </vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>
        {objects}</resources><build>{items}</build></model>"#
    );
    zip(&[("3D/3dmodel.model", model.as_bytes())])
}

fn amf(more_volumes: &str, constellation: &str) -> String {
    let vertices = CORNERS.as_chunks().0.iter().map(|[x, y, z]| {
        format!("<vertex><coordinates><x>{x}</x><y> {y} </y><z>{z}</z></coordinates></vertex>")
    });
    format!(
        r#"<amf unit="inch"><object id="1"><mesh><vertices>{}</vertices><volume><triangle><v1>0</v1>
        <v2>1</v2><v3>2</v3></triangle></volume>{more_volumes}</mesh></object>{constellation}</amf>"#,
        vertices.collect::<String>()
    )
}

fn collada(points: &str, primitive: &str, nodes: &str) -> String {
    format!(
        r##"<COLLADA><asset><unit meter="0.01"/></asset><library_geometries><geometry id="g"><mesh>
        <source id="s"><float_array>{points}</float_array></source>
        <vertices><input semantic="POSITION" source="#s"/></vertices>{primitive}
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene>{nodes}</visual_scene></library_visual_scenes></COLLADA>"##
    )
}

fn collada_triangle(nodes: &str) -> String {
    collada("0 0 0 2 0 0 0 3 0", "<triangles><p>0 1 2</p></triangles>", nodes)
}

#[test]
fn a_3mf_keeps_one_named_part_for_its_instances_and_is_in_millimetres() {
    let items = r#"<item objectid="1"/><item objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>"#;
    let scene = scene("a.3mf", three_mf("centimeter", "", items)).unwrap();
    assert_eq!((scene.parts.len(), scene.placements.len()), (1, 2));
    assert_eq!((&*scene.parts[0].name, scene.unit), ("nut & bolt", Unit::Millimetres(1.0)));
    assert_spans(&scene, [-30.0, 0.0, 0.0], [20.0, 30.0, 50.0]);
}

#[test]
fn the_helper_volumes_of_cura_and_slic3r_are_not_the_object() {
    let blocker = r#"<object id="2"><metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata>
        </metadatagroup><components><component objectid="1"/></components></object>"#;
    let items = r#"<item objectid="1"/><item objectid="2"/>"#;
    assert_eq!(area("a.3mf", three_mf("millimeter", blocker, items)), 3.0);
    let modifier = r#"<volume><metadata type="slic3r.volume_type">ParameterModifier</metadata>
        <triangle><v1>0</v1><v2>2</v2><v3>1</v3></triangle></volume>"#;
    assert_eq!(scene("a.amf", amf(modifier, "")).unwrap().triangle_count(), 1);
}

#[test]
fn a_3mf_support_is_not_the_object_and_an_id_may_have_spaces() {
    let support = r#"<object id="2" type="solidsupport"><components><component objectid="1"/>
        </components></object>"#;
    let items = r#"<item objectid=" 1 "/><item objectid="2"/>"#;
    assert_eq!(area("a.3mf", three_mf("millimeter", support, items)), 3.0);
}

#[test]
fn each_3mf_part_has_its_own_unit_and_an_unknown_required_extension_makes_it_partial() {
    let part = r#"<model unit="inch"><resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/>
        <vertex x="2" y="0" z="0"/><vertex x="0" y="3" z="0"/></vertices><triangles>
        <triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources></model>"#;
    for (required, partial) in [("p", false), ("p v", true)] {
        let root = format!(
            r#"<model unit="centimeter" requiredextensions="{required}" xmlns:p="urn:production/2015"
            xmlns:v="urn:volumetric/2022"><build><item objectid="1" p:path="/3D/part.model"
            transform="1 0 0 0 1 0 0 0 1 0 0 1"/></build></model>"#
        );
        let files = [("3D/3dmodel.model", root.as_bytes()), ("3D/part.model", part.as_bytes())];
        let scene = scene("a.3mf", zip(&files)).unwrap();
        assert_spans(&scene, [0.0, 0.0, 10.0], [50.8, 76.2, 10.0]);
        assert_eq!(scene.partial, partial);
    }
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joint_and_not_by_its_node() {
    let skinned = json!({"mesh": 0, "skin": 0, "scale": [9, 9, 9]});
    let mut document = gltf(json!([{"children": [1, 2]}, skinned, {"translation": [0, 0, 5]}]));
    let halving = glam::Mat4::from_scale(glam::Vec3::splat(0.5)).to_cols_array();
    let data = STANDARD.encode(bytemuck::bytes_of(&halving));
    for (list, entry) in [
        ("buffers", json!({"uri": format!("data:;base64,{data}")})),
        ("bufferViews", json!({"buffer": 1, "byteLength": 64})),
        ("accessors", json!({"bufferView": 1, "componentType": 5126, "count": 1, "type": "MAT4"})),
    ] {
        document[list].as_array_mut().unwrap().push(entry);
    }
    document["skins"] = json!([{"joints": [2], "inverseBindMatrices": 1}]);
    assert_spans(&scene("a.gltf", document.to_string()).unwrap(), [0.0, 0.0, 5.0], [1.0, 1.5, 5.0]);
}

#[test]
fn a_gltf_integer_may_be_written_as_a_decimal_and_a_later_key_wins() {
    let text = gltf(json!([{"mesh": 0}])).to_string();
    assert_eq!(area("a.gltf", text.replace(r#""count":3"#, r#""count":9,"count":0.3e1"#)), 3.0);
}

#[test]
fn a_negative_volume_makes_a_3mf_partial_and_a_modifier_does_not() {
    let model = r#"<model><resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/>
        <vertex x="2" y="0" z="0"/><vertex x="0" y="3" z="0"/></vertices><triangles>
        <triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1"/></triangles></mesh></object>
        </resources><build><item objectid="1"/></build></model>"#;
    for (kind, partial) in [("NegativeVolume", true), ("ParameterModifier", false)] {
        let settings = format!(
            r#"<config><object id="1"><volume firstid="1" lastid="1">
            <metadata key="volume_type" value="{kind}"/></volume></object></config>"#
        );
        let files = [
            ("3D/3dmodel.model", model.as_bytes()),
            ("Metadata/Slic3r_PE_model.config", settings.as_bytes()),
        ];
        let scene = scene("a.3mf", zip(&files)).unwrap();
        assert_eq!((scene.triangle_count(), scene.partial), (1, partial));
    }
}

#[test]
fn an_obj_that_stops_in_a_face_with_vertices_to_spare_is_partial() {
    let vertices: String = (0..12).map(|it| format!("v {it} {} 0\n", it * it)).collect();
    for (faces, partial) in [
        ("f 1 2 3\nf 4 5 6\nf 7 8 9\nf 10 11 12", false),
        ("f 1 2 3\nf 4 5 6\n", false),
        ("f 1 2 3\nf 4 5 6", true),
    ] {
        assert_eq!(scene("a.obj", format!("{vertices}{faces}")).unwrap().partial, partial);
    }
}

#[test]
fn a_sliced_project_says_that_it_has_no_mesh() {
    let sliced = zip(&[("3D/3dmodel.model", b"<model/>"), ("Metadata/plate_1.gcode", b"G1")]);
    assert!(reason("a.gcode.3mf", sliced).contains("sliced"));
}

#[test]
fn an_amf_instance_turns_about_x_then_y_then_z_and_then_shifts() {
    let placed = r#"<constellation id="2"><instance objectid="1"><deltax>1</deltax><rx>90</rx><rz>90</rz>
        </instance></constellation>"#;
    let text = amf("", placed);
    for content in [text.clone().into_bytes(), zip(&[("a.amf", text.as_bytes())])] {
        assert_spans(&scene("a.amf", content).unwrap(), [25.4, 0.0, 0.0], [25.4, 50.8, 76.2]);
    }
}

#[test]
fn collada_applies_its_transforms_from_the_last_to_the_first() {
    let node = r##"<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale>
        <matrix>1 0 0 0 0 1 0 0 0 0 1 7 0 0 0 1</matrix><instance_geometry url="#g"/></node>"##;
    let scene = scene("a.dae", collada_triangle(node)).unwrap();
    assert_eq!(scene.unit, Unit::Millimetres(10.0));
    assert_spans(&scene, [7.0, 0.0, 7.0], [10.0, 4.0, 7.0]);
}

#[test]
fn a_collada_polygon_loses_the_area_of_its_hole() {
    let points = "0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 1 2 0 2 2 0 2 1 0";
    let pierced = "<polygons><ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>";
    let node = r##"<node><instance_geometry url="#g"/></node>"##;
    assert_eq!(area("a.dae", collada(points, pierced, node)), 15.0);
}

#[test]
fn a_collada_scene_with_a_part_in_another_file_is_marked_partial() {
    let node = r##"<node><instance_geometry url="#g"/><instance_node url="b.dae#n"/></node>"##;
    assert!(scene("a.dae", collada_triangle(node)).unwrap().partial);
}

#[test]
fn stray_bytes_and_utf16_do_not_change_xml() {
    let text = collada_triangle(r##"<node name="?"><instance_geometry url="#g"/></node>"##);
    let latin1: Vec<_> = text.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect();
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!((area("a.dae", latin1), area("a.dae", utf16)), (3.0, 3.0));
    assert!(reason("a.dae", &text[..text.len() - 30]).contains("cut off"));
}

#[test]
fn each_gpu_instance_is_placed_under_its_node() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let model = gltf(json!([{"mesh": 0, "scale": [10, 1, 1], "extensions": instancing}]));
    let scene = scene("a.gltf", model.to_string()).unwrap();
    assert_eq!((&*scene.parts[0].name, scene.placements.len()), ("fin", 3));
    assert_eq!(scene.unit, Unit::Millimetres(1000.0));
    assert_spans(&scene, [0.0; 3], [40.0, 6.0, 0.0]);
}

#[test]
fn a_mirroring_node_keeps_the_outside_outside() {
    let mesh = read_path(&faults().join("gltf-quantised-mirrored.gltf")).unwrap().into_mesh();
    let volume: f32 = mesh.corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert!((volume - 4.0).abs() < 1e-3, "{volume}");
}

#[test]
fn gltf_buffers_come_only_from_the_models_folder_tree() {
    let root = tempfile::tempdir().unwrap();
    let (folder, outside) = (root.path().join("model"), root.path().join("outside.bin"));
    fs::create_dir_all(folder.join("sub")).unwrap();
    for file in [&outside, &folder.join("sub/a b.bin")] {
        fs::write(file, bytemuck::bytes_of(&CORNERS)).unwrap();
    }
    let read_with = |uri: &str| {
        let mut model = gltf(json!([{"mesh": 0}]));
        model["buffers"][0]["uri"] = uri.into();
        fs::write(folder.join("a.gltf"), model.to_string()).unwrap();
        read_path(&folder.join("a.gltf"))
            .map(|scene| scene.triangle_count())
            .map_err(|e| e.to_string())
    };
    assert_eq!(read_with("sub/a%20b.bin"), Ok(1));
    assert!(read_with("none.bin").unwrap_err().contains("\"none.bin\""));
    assert!(read_with("../outside.bin").unwrap_err().contains("outside the model's folder"));
    assert!(
        read_with(outside.to_str().unwrap()).unwrap_err().contains("outside the model's folder")
    );
    assert!(read_with(&format!("file://{}", outside.display())).unwrap_err().contains("URL"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        assert!(read_with("link.bin").unwrap_err().contains("link out of"));
    }
}

#[test]
fn gltf_that_needs_more_than_is_read_is_refused_by_name() {
    let mut model = gltf(json!([{"mesh": 0}]));
    model["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    assert_eq!(area("a.gltf", model.to_string()), 3.0);
    model["extensionsRequired"] = json!(["EXT_voxels"]);
    assert!(reason("a.gltf", model.to_string()).contains("EXT_voxels"));
    assert!(
        reason("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#).contains("version 1.0")
    );
}

#[test]
fn a_scene_that_refers_to_itself_is_refused() {
    let object = r#"<object id="2"><components><component objectid="2"/></components></object>"#;
    let constellation = r#"<constellation id="2"><instance objectid="2"/></constellation>"#;
    let reasons = [
        reason("a.gltf", gltf_chain(3, 1, json!({"mesh": 0, "children": [0]}))),
        reason("a.3mf", three_mf("inch", object, r#"<item objectid="2"/>"#)),
        reason("a.dae", collada_triangle(r##"<node id="n"><instance_node url="#n"/></node>"##)),
        reason("a.amf", amf("", constellation)),
    ];
    assert!(reasons.iter().all(|reason| reason.contains("cycle")), "{reasons:?}");
}

#[test]
fn scene_trees_are_read_256_deep_and_no_deeper() {
    assert_eq!(area("a.gltf", gltf_chain(256, 1, json!({"mesh": 0}))), 3.0);
    for levels in [257, 50_000] {
        assert!(reason("a.gltf", gltf_chain(levels, 1, json!({"mesh": 0}))).contains("256 levels"));
    }
}

#[test]
fn instances_are_counted_before_any_is_made() {
    assert!(reason("a.gltf", gltf_chain(100, 2, json!({"mesh": 0}))).contains("100 million"));
    assert!(reason("a.gltf", gltf_chain(24, 2, json!({"mesh": 0}))).contains("4 million"));
    assert!(reason("a.gltf", gltf_chain(100, 2, json!({}))).contains("no surface"));
}
