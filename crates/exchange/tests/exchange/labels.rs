use akin3d_exchange::{Labels, TableWriter};

const CLA: &str =
    "PSB 1\n4 4\n\naircraft 0 1\n11\n\nanimal 0 0\nquadruped animal 0\ndog quadruped 3\n86 87\n88";

fn pairs(labels: &Labels) -> Vec<String> {
    labels.labels.iter().map(|label| format!("{}={}", label.id, label.class)).collect()
}

fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    pairs(&Labels::read(text.as_ref()).unwrap())
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    Labels::read(text.as_ref()).unwrap_err().to_string()
}

#[test]
fn a_cla_file_gives_classes_and_their_hierarchy() {
    let mut labels = Labels::read(CLA.as_bytes()).unwrap();
    assert_eq!(pairs(&labels), ["11=aircraft", "86=dog", "87=dog", "88=dog"]);
    assert_eq!(labels.lineage("dog"), ["animal", "quadruped", "dog"]);
    labels.coarsen(2);
    assert_eq!(pairs(&labels)[..2], ["11=aircraft", "86=quadruped"]);
}

#[test]
fn a_cla_file_that_contradicts_itself_is_refused() {
    assert!(refusal(CLA.replace("\n88", "")).contains("ends before"));
    assert!(refusal(CLA.replace("4 4", "4 5")).contains("promises 5 models, but 4"));
    assert!(refusal(CLA.replace("dog quadruped", "dog biped")).starts_with("line 9: the parent"));
    assert!(refusal(CLA.replace("dog quadruped", "animal quadruped")).contains("defined twice"));
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let utf16: Vec<u8> = "\u{feff}path\tclass\r\na, b.stl\tÉcrou\r\nc.stl\tgear\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let tables: [&[u8]; 7] = [
        "\"a, b.stl\",Écrou\nc.stl,gear".as_bytes(),
        "\u{feff}File Name;Label\r\na, b.stl;Écrou\r\n;\r\nc.stl;gear\r\n".as_bytes(),
        "sep=;\nMy parts;;\n\nnote;category;path\nx; Écrou ;a, b.stl\n;gear;c.stl".as_bytes(),
        "My parts\n\"a, b.stl\",Écrou\nc.stl,gear\n".as_bytes(),
        ",id,class\n0,\"a, b.stl\",Écrou\n1,c.stl,gear\n".as_bytes(),
        "path,class,,\r\"a, b.stl\",Écrou,,\rc.stl,gear,,\r".as_bytes(),
        &utf16,
    ];
    for table in tables {
        assert_eq!(read(table), ["a, b.stl=Écrou", "c.stl=gear"]);
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused_with_its_line() {
    assert!(refusal("a.stl,gear,steel\n").starts_with("line 1: cannot tell"));
    assert!(
        refusal("path,class\r\n\r\na, b.stl,gear\r\n").starts_with("line 3: this row has more")
    );
    assert!(refusal(b"a.stl,\xC9crou\n").contains("CSV UTF-8"));
    assert!(refusal("").contains("no labels"));
}

#[test]
fn cells_that_look_like_formulas_are_written_as_text_and_read_back() {
    let mut bytes = Vec::new();
    let mut table = TableWriter::new(&mut bytes);
    table.row(["=1+1", "-3"]).unwrap();
    table.row(["'@a", "+b"]).unwrap();
    table.finish().unwrap();
    assert_eq!(bytes, b"'=1+1,-3\n''@a,'+b\n");
    assert_eq!(read(bytes), ["=1+1=-3", "'@a=+b"]);
}

#[test]
fn folders_nest_like_classes() {
    let mut labels = Labels::default();
    labels.add_nested("a".into(), ["chair", "train"]);
    labels.add_nested("b".into(), []);
    assert_eq!(pairs(&labels), ["a=chair/train"]);
    labels.coarsen(1);
    assert_eq!(pairs(&labels), ["a=chair"]);
}
