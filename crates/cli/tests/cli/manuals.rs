//! Completions and man pages.

use crate::sandbox::{Sandbox, expect_status};

#[test]
#[cfg(unix)]
fn bash_completes_a_command_and_its_options() {
    let sandbox = Sandbox::with_file();
    sandbox.write("akin3d.bash", sandbox.text(&["completions", "bash"]));
    let script = r#"source akin3d.bash
        COMP_WORDS=(akin3d dup) COMP_CWORD=1; _akin3d akin3d dup akin3d; echo "${COMPREPLY[@]}"
        COMP_WORDS=(akin3d index --wa) COMP_CWORD=2; _akin3d akin3d --wa index; echo "${COMPREPLY[@]}""#;
    let output = expect_status(sandbox.program("bash").args(["-c", script]), 0);
    assert_eq!(output.stdout, b"duplicates\n--watch\n");
}

#[test]
fn each_command_gets_a_man_page_with_its_options() {
    let sandbox = Sandbox::with_file();
    sandbox.text(&["man", "man1"]);
    let page = |name: &str| std::fs::read_to_string(sandbox.path("man1").join(name)).unwrap();
    assert!(page("akin3d.1").contains(r"akin3d\-where\-used(1)"));
    assert!(page("akin3d-search.1").contains(r"\-\-same\-size"));
}
