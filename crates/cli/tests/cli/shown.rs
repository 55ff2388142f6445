//! A model is what its own program would show.

use std::fs;

use serde_json::Value;

use crate::archives::zip_of;
use crate::sandbox::{Sandbox, case};

fn info(name: &str, content: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::with_file();
    sandbox.write(name, content);
    sandbox.json(&["info", name])["models"][0].take()
}

/// What `info` says of a sample in which some texts are replaced.
fn edited(name: &str, edits: &[(&str, &str)]) -> Value {
    let text = fs::read_to_string(case(&format!("readers/{name}"))).unwrap();
    let edit = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{name} lacks {old}");
        text.replacen(old, new, 1)
    };
    info(name, edits.iter().fold(text, edit))
}

/// The model is whole, and is one box of 10 x 20 x 30 times `scale`.
#[track_caller]
fn assert_is_the_box(model: &Value, scale: f64) {
    assert_eq!((&model["triangles"], &model["partial"]), (&12.into(), &false.into()), "{model}");
    for (axis, side) in [10.0, 20.0, 30.0].into_iter().enumerate() {
        let ratio = model["extents"][axis].as_f64().unwrap() / (side * scale);
        assert!((ratio - 1.0).abs() < 1e-4, "{model}");
    }
}

#[test]
fn helpers_hidden_bodies_stock_and_lower_levels_are_left_out() {
    for (name, scale) in [
        ("3mf-prusa3-modifier.3mf", 1.0),
        ("dae-skin-in-scaled-armature.dae", 1.0),
        ("fbx-lod-group.fbx", 1.0),
        ("gltf-hidden-node.gltf", 0.001),
        ("step-compressed.stpZ", 1.0),
        ("step-invisible-body.step", 1.0),
        ("step-made-from-stock.step", 1.0),
        ("zip-nfd-side-file.zip", 0.001),
    ] {
        assert_is_the_box(&info(name, fs::read(case(&format!("readers/{name}"))).unwrap()), scale);
    }
}

#[test]
fn a_step_name_may_be_in_latin_1() {
    let model = info("a.step", fs::read(case("readers/step-latin1-name.step")).unwrap());
    assert_eq!(model["parts"][0]["name"], "Teil_Ä");
}

#[test]
fn step_may_come_in_a_zip_wrapper() {
    let step = fs::read(case("readers/step-made-from-stock.step")).unwrap();
    assert_is_the_box(&info("part.stpZ", zip_of([("part.stp", step)])), 1.0);
}

#[test]
fn a_mesh_body_among_exact_bodies_is_kept() {
    for (name, area) in [("a", 48_000.0), ("b", 45_250.0)] {
        let model = edited(&format!("step-hybrid-mesh-body-{name}.step"), &[]);
        assert_eq!((&model["triangles"], &model["partial"]), (&36.into(), &false.into()));
        assert!((model["area"].as_f64().unwrap() - area).abs() < 0.1, "{model}");
    }
}

#[test]
fn step_hides_through_layers_and_shells_but_not_for_one_view() {
    let with = |hiding| edited("step-invisible-body.step", &[("#67=INVISIBILITY((#66));", hiding)]);
    assert_is_the_box(
        &with("#67=PRESENTATION_LAYER_ASSIGNMENT('','',(#58));#68=INVISIBILITY((#67));"),
        1.0,
    );
    assert_is_the_box(&with("#67=STYLED_ITEM('',(#65),#57);#68=INVISIBILITY((#67));"), 1.0);
    assert_eq!(with("#67=CONTEXT_DEPENDENT_INVISIBILITY((#66),#59);")["triangles"], 24);
    let all = with("#67=INVISIBILITY((#59));");
    assert_eq!((&all["triangles"], &all["partial"]), (&24.into(), &true.into()));
}

#[test]
fn a_hidden_instance_in_a_step_assembly_is_left_out() {
    let usage = "#71=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#34,#68,$);
        #72=PRODUCT_DEFINITION_SHAPE('','',#71);
        #73=SHAPE_REPRESENTATION('',(),#2);
        #74=SHAPE_DEFINITION_REPRESENTATION(#72,#73);
        #75=PRESENTATION_STYLE_BY_CONTEXT((NULL_STYLE(.NULL.)),#73);
        #76=STYLED_ITEM('',(#75),#64);";
    let made_from = "#71=MAKE_FROM_USAGE_OPTION('','make from','',#34,#68,1,'',$);";
    let with = |text| edited("step-made-from-stock.step", &[(made_from, text)]);
    assert_eq!(with(usage)["triangles"], 24);
    let hidden = format!("{usage}#77=INVISIBILITY((#76));");
    assert_is_the_box(&with(&hidden), 1.0);
}

#[test]
fn gltf_hides_descendants_and_lower_levels_unless_nothing_is_left() {
    let hidden = r#"{"mesh": 1, "extensions": {"KHR_node_visibility": {"visible": false}}}"#;
    let with = |nodes: &str| {
        edited("gltf-hidden-node.gltf", &[(&format!(r#"{{"mesh": 0}}, {hidden}"#), nodes)])
    };
    let parent = hidden.replace(r#""mesh": 1"#, r#""children": [2]"#);
    assert_is_the_box(&with(&format!(r#"{{"mesh": 0}}, {parent}, {{"mesh": 1}}"#)), 0.001);
    assert_is_the_box(
        &with(r#"{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}}, {"mesh": 1}"#),
        0.001,
    );
    let all = with(&format!("{hidden}, {{}}"));
    assert_eq!((&all["triangles"], &all["partial"]), (&12.into(), &true.into()));
}

#[test]
fn fbx_hides_invisible_nodes_and_layers() {
    let edits = [
        ("C: \"OO\",20,10\n", "C: \"OO\",13,30\n"),
        (
            "LOD1\", \"Mesh\" {",
            "LOD1\", \"Mesh\" {\nProperties70: {\nP: \"Visibility\", \"Visibility\", \"\", \"A\",0\n}",
        ),
        (
            "NodeAttribute: 20, \"NodeAttribute::\", \"LodGroup\" {",
            "CollectionExclusive: 30, \"DisplayLayer::off\", \"DisplayLayer\" {\nProperties70: {\nP: \"Show\", \"bool\", \"\", \"\",0\n}",
        ),
    ];
    assert_is_the_box(&edited("fbx-lod-group.fbx", &edits), 1.0);
}

#[test]
fn collada_hides_invisible_nodes_but_not_the_skin_of_a_hidden_joint() {
    let hide =
        "<extra><technique profile=\"FCOLLADA\"><visibility>0</visibility></technique></extra>";
    let nodes = format!("type=\"JOINT\"><instance_geometry url=\"#g\"/>{hide}</node>");
    assert_is_the_box(
        &edited("dae-skin-in-scaled-armature.dae", &[("type=\"JOINT\"/>", &nodes)]),
        1.0,
    );
}

#[test]
fn an_obj_that_is_cut_at_the_end_of_a_line_is_partial() {
    let vertices = String::from_iter((0..60).map(|at| format!("v {} {} 0\n", at / 2, at % 2)));
    let faces =
        |count| String::from_iter((1..=count).map(|at| format!("f {at} {} {}\n", at + 1, at + 2)));
    let is_partial = |text: String| info("strip.obj", text)["partial"].as_bool().unwrap();
    assert!(!is_partial(format!("{vertices}{}", faces(58))));
    assert!(is_partial(format!("{vertices}{}", faces(30))));
    assert!(is_partial(format!("{vertices}{}o second\n{vertices}", faces(58))));
    // Vertices that went unused earlier, as where a face is commented out, say nothing of the end.
    assert!(!is_partial(format!("{vertices}{}v 0 0 1\nv 1 0 1\nv 0 1 1\nf -1 -2 -3\n", faces(30))));
    let tetrahedron = "v 0 0 9\nf 1 2 3\nf 1 61 2\nf 2 61 3\nf 3 61 1\n";
    assert!(!is_partial(format!("{vertices}{tetrahedron}")));
}

#[test]
fn a_default_morph_and_curved_triangles_make_a_model_partial() {
    for (weight, partial) in [("0", false), ("0.5", true)] {
        let node = format!(r#"{{"mesh": 0, "weights": [{weight}]}}"#);
        assert_eq!(
            edited("gltf-hidden-node.gltf", &[(r#"{"mesh": 0}"#, &node)])["partial"],
            partial
        );
    }
    for (normal, partial) in
        [("", false), ("<normal><nx>0</nx><ny>0.6</ny><nz>0.8</nz></normal>", true)]
    {
        let vertex = |(x, y)| {
            format!(
                "<vertex><coordinates><x>{x}</x><y>{y}</y><z>0</z></coordinates>{normal}</vertex>"
            )
        };
        let vertices = [(0, 0), (1, 0), (0, 1)].map(vertex).concat();
        let volume = "<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume>";
        let amf = format!(
            "<amf><object><mesh><vertices>{vertices}</vertices>{volume}</mesh></object></amf>"
        );
        assert_eq!(info("a.amf", amf)["partial"], partial);
    }
}
