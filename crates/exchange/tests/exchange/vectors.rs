use akin3d_exchange::{Vectors, matrix, read_ids};

/// A file as NumPy's documentation of its format lays it out.
fn npy(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Vectors::read(bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn arrays_of_any_number_type_order_and_depth_give_one_vector_a_row() {
    let big_doubles: Vec<u8> = (1..=8).flat_map(|n| f64::from(n).to_be_bytes()).collect();
    let arrays = [
        npy("|u1", "False", "(2, 4)", &[1, 2, 3, 4, 5, 6, 7, 8]),
        npy("|i1", "True", "(2, 4)", &[1, 5, 2, 6, 3, 7, 4, 8]),
        npy("|u1", "True", "(2, 2, 2)", &[1, 5, 3, 7, 2, 6, 4, 8]),
        npy(">f8", "False", "(2, 4)", &big_doubles),
    ];
    let expected = Vectors { ids: None, size: 4, numbers: (1..=8).map(|n| n as f32).collect() };
    for array in arrays {
        assert_eq!(Vectors::read(&array).unwrap(), expected);
    }
}

#[test]
fn arrays_that_hold_no_usable_vectors_are_refused() {
    assert!(refusal(npy("<f4", "False", "(1000000000, 900)", &[0; 8])).contains("cut short"));
    assert!(refusal(npy("<f4", "False", "(1, 1)", &f32::NAN.to_le_bytes())).contains("row 0"));
    assert!(refusal(npy("<f4", "False", "(0, 3)", &[])).contains("no vectors"));
    assert!(refusal(npy("|O", "False", "(1,)", &[0; 8])).contains("astype"));
}

#[test]
fn tables_read_the_same_with_any_headings_and_decimal_mark() {
    let ids = Some(vec!["a".into(), "7".into()]);
    let expected = Vectors { ids, size: 2, numbers: vec![1.5, -2.0, 0.0, 1e-3] };
    for table in [
        "a,1.5,-2\n7,0,1e-3\n",
        "Features\n\nid;x;y\r\na;1,5;-2\r\n7;0;0,001\r\n",
        "x,id,y\n1.5,a,-2\n0,7,1e-3\n",
        ",0,1\na,1.5,-2\n7,0,0.001\n",
    ] {
        assert_eq!(Vectors::read(table.as_bytes()).unwrap(), expected, "{table}");
    }
    assert_eq!(Vectors::read(b"1.5,-2\n0,1e-3").unwrap(), Vectors { ids: None, ..expected });
}

#[test]
fn a_faulty_row_of_a_table_is_named() {
    assert!(refusal("a,1,2\nb,1\n").starts_with("line 2: this row has 2 cells"));
    assert!(refusal("a,1,2\nb,1,nan\n").starts_with("line 2: \"nan\""));
    assert!(refusal("a,1,?\nb,1,2\n").starts_with("line 1: this row is neither"));
    assert!(refusal("id,x,y\na,?,?\nb,1,2\n").starts_with("line 2: this row is neither"));
    assert!(refusal("0,1,2\n5,5,5\n").contains("could be headings"));
    assert!(refusal("7,0.5\n8,0.5\n9,0.25\n").contains("could be ids"));
}

#[test]
fn what_is_written_reads_back_exactly() {
    let ids = Some(vec!["12".into(), "=a, b".into()]);
    let vectors = Vectors { ids, size: 2, numbers: vec![0.1, -1e-20, 3.0, 1.0 / 3.0] };
    let (mut csv, mut npy) = (Vec::new(), Vec::new());
    vectors.write_csv(&mut csv).unwrap();
    vectors.write_npy(&mut npy).unwrap();
    assert_eq!(Vectors::read(&csv).unwrap(), vectors);
    assert_eq!(Vectors::read(&npy).unwrap(), Vectors { ids: None, ..vectors });
}

#[test]
fn ids_come_from_lines_a_column_or_an_array() {
    assert_eq!(read_ids(b"a, b\r\nc\r\n").unwrap(), ["a, b", "c"]);
    assert_eq!(read_ids(b"class,id\nx,\"a, b\"\ny,c\n").unwrap(), ["a, b", "c"]);
    assert_eq!(read_ids(&npy("<U1", "False", "(2,)", b"a\0\0\0c\0\0\0")).unwrap(), ["a", "c"]);
    assert_eq!(read_ids(&npy("<i2", "False", "(2,)", &[7, 0, 0, 1])).unwrap(), ["7", "256"]);
}

#[test]
fn a_matrix_must_be_as_large_as_its_labels() {
    let bytes = [0, 0, 0x80, 0x3f].repeat(4);
    assert_eq!(matrix::read(&bytes, 2).unwrap(), [1.0; 4]);
    assert!(matrix::read(&bytes, 3).unwrap_err().to_string().contains("2 × 2"));
}
