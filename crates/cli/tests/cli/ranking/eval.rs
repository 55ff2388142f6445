use serde_json::Value;

use super::{assert_close, fail, points_on_lines, rods_and_plates, run};
use crate::sandbox::{Sandbox, outside_data};

fn methods(evaluation: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        evaluation["methods"].as_object().unwrap().keys().map(|it| &**it).collect();
    names.sort();
    names
}

#[test]
fn leave_one_out_matches_a_case_worked_by_hand() {
    // By `first`, a finds b first; b finds a; c finds b, d; d finds c, b; and e finds d, c.
    let scored = run(&points_on_lines(), "eval --labels labels.csv --method first");
    assert_eq!(methods(&scored), ["first"]);
    assert_close(&scored["methods"]["first"]["nearest_neighbour"], 4.0 / 5.0);
    assert_close(&scored["methods"]["first"]["r_precision"], (1.0 + 1.0 + 0.5 + 0.5 + 1.0) / 5.0);
}

#[test]
fn only_the_train_option_trains_leave_one_out() {
    let sandbox = points_on_lines();
    sandbox.write("train.csv", "c,u\nd,v\ne,v\n");
    let eval = "eval --labels labels.csv -k 1 --method entropy-selection,first,second";
    let untrained = &run(&sandbox, eval)["methods"];
    assert_ne!(untrained["first"], untrained["second"]);
    assert_eq!(untrained["entropy-selection"], untrained["first"]);
    let trained = &run(&sandbox, &format!("{eval} --train train.csv"))["methods"];
    assert_eq!(trained["entropy-selection"], trained["second"]);
}

#[test]
fn half_split_shows_equal_weights_and_the_oracle_whatever_the_threads() {
    let sandbox = points_on_lines();
    let eval = "eval --labels labels.csv --protocol half-split --method entropy-combination";
    let scored = run(&sandbox, eval);
    assert_eq!(methods(&scored), ["entropy-combination", "equal-weights", "oracle"]);
    assert!(scored["methods"]["oracle"]["confidence_95"]["map"].as_f64().unwrap() > 0.0);
    assert_eq!(scored, run(&sandbox, &format!("{eval} --threads 1")));
    assert_ne!(scored, run(&sandbox, &format!("{eval} --seed 1")));
    assert!(fail(&sandbox, 2, &format!("{eval} --splits 0")).contains("from 1"));
}

#[test]
fn the_smaller_classes_can_become_distractors() {
    let scored = run(&points_on_lines(), "eval --labels labels.csv --largest-classes 1");
    assert_eq!([&scored["models"], &scored["labelled"], &scored["classes"]], [6, 3, 1]);
}

#[test]
fn a_sweeps_point_equals_a_run_at_that_setting() {
    let sandbox = rods_and_plates();
    let eval = "eval --labels folders --train folders --descriptors voxel,rays-sh";
    let swept = run(&sandbox, &format!("{eval} --sweep k,size"));
    let point = |sweep: &str, method: &str, value: u64| {
        let mut points = swept[sweep].as_array().unwrap().iter();
        points.find(|it| it["method"] == method && it["value"] == value).unwrap()["dcg"].clone()
    };
    let at_five = run(&sandbox, &format!("{eval} -k 5"));
    assert_eq!(
        point("by_k", "entropy-selection", 5),
        at_five["methods"]["entropy-selection"]["dcg"]
    );
    run(&sandbox, "index lib --descriptors voxel:6");
    let small = run(&sandbox, "eval --labels folders --method voxel:6");
    assert_eq!(point("by_size", "voxel", 6), small["methods"]["voxel:6"]["dcg"]);
}

#[test]
fn a_matrix_that_we_write_scores_as_its_method_does_with_or_without_the_library() {
    let sandbox = points_on_lines();
    sandbox.write("order.cla", "PSB 1\n3 6\ny 0 3\ne c d\nx 0 2\nb a\nz 0 1\nq\n");
    run(&sandbox, "export --matrix m.matrix --labels order.cla --method second");
    let bytes = std::fs::read(sandbox.path("m.matrix")).unwrap();
    assert_eq!(bytes[..12], [0.0_f32, 10.0, 10.0].map(f32::to_le_bytes).concat());
    let beside = run(&sandbox, "eval --labels order.cla --matrix m.matrix --method second");
    assert_eq!(beside["methods"]["m.matrix"], beside["methods"]["second"]);
    let alone = run(&sandbox, "eval --labels order.cla --matrix m.matrix --db absent.db");
    assert_eq!(alone["methods"]["m.matrix"]["queries"], 5);
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn the_papers_five_reach_their_r_precision_on_the_benchmark() {
    let psb = outside_data("psb");
    let (sandbox, path) = (Sandbox::new(), |name| psb.join(name).display().to_string());
    sandbox.json(&["index", &path("train"), "--descriptors", "paper"]);
    let scored = sandbox.json(&["eval", "--labels", &path("classes/train.cla")]);
    let r_precision = scored["methods"]["equal-weights"]["r_precision"].as_f64().unwrap();
    assert!(r_precision >= 0.366, "{r_precision}");
}

#[test]
fn a_report_holds_every_figure_and_keeps_names_as_text() {
    let sandbox = rods_and_plates();
    sandbox.write("labels.csv", "rod0,=<b>\nrod1,=<b>\nrod2,=<b>\nplate0,p\nplate1,p\nplate2,p\n");
    let scored = run(&sandbox, "eval --labels labels.csv --protocol half-split --report out");
    let read = |name: &str| std::fs::read_to_string(sandbox.path("out").join(name)).unwrap();
    let page = read("index.html");
    for figure in (1..=6).map(|number| format!("figure-{number}")).chain(["tiers".into()]) {
        assert!(page.contains(&read(&format!("{figure}.svg"))), "{figure}");
        assert!(read(&format!("{figure}.csv")).lines().count() > 1, "{figure}");
    }
    assert!(read("figure-1.svg").contains("data:image/png;base64,iVBOR"));
    let oracle = scored["methods"]["oracle"]["r_precision"].as_f64().unwrap();
    assert!(read("figure-6.csv").contains(&format!("\noracle,{oracle:.4},")));
    assert!(page.contains("=&lt;b&gt;") && !page.contains("<b>"));
    assert!(read("classes.csv").contains("\n'=<b>,3,"));
}
