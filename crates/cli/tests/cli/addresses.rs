//! Servers' addresses, well or badly written, never give their passwords away.

use std::net::TcpListener;

use crate::sandbox::Sandbox;

#[test]
fn no_output_holds_a_password_and_no_address_becomes_a_file() {
    let sandbox = Sandbox::with_file();
    sandbox.write("m/a.stl", crate::sandbox::box_stl([1.0; 3]));
    sandbox.json(&["index", "m"]);
    // This server hangs up on everybody.
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = server.local_addr().unwrap();
    std::thread::spawn(move || server.incoming().for_each(drop));

    for (address, cause) in [
        (format!("postgres://me:hunter2@{host}/parts"), "cannot be reached"),
        (format!("postgresql://{host}/parts?user=me&password=hunter2"), "cannot be reached"),
        (format!("postgres://me:hunter2@{host}/parts?sslmod=require"), "its parameters may be"),
        (format!("postgres://me:hunter2@{host}/parts?sslmode=sure"), "sslmode may be"),
        (format!("postgres://{host}/parts?password=x&hunter2"), "its parameters may be"),
        (format!("postgres://me:12/hunter2@{host}/parts"), "percent-encoded"),
        (format!("postgres://me:12#hunter2@{host}/parts"), "percent-encoded"),
        (format!("postgres:/me:hunter2@{host}/parts"), "write it as"),
        (format!("postgresql+psycopg://me:hunter2@{host}/parts"), "write it as"),
        (format!("jdbc:postgresql://{host}/parts?password=hunter2"), "write it as"),
        (format!("\"postgres://me:hunter2@{host}/parts\""), "write it as"),
        ("dbname=parts password=hunter2".into(), "write it as"),
    ] {
        let message = sandbox.failure(1, &["index", "m", "--db", &address]);
        assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
        for misplaced in ["status", "index", "search", "copy", "label"] {
            let output = sandbox.command(&[misplaced, &address]).output().unwrap();
            let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(!output.status.success() && !shown.contains("hunter2"), "{shown}");
        }
    }
    let names = std::fs::read_dir(sandbox.path("")).unwrap().map(|it| it.unwrap().file_name());
    assert!(
        names.map(|it| it.into_string().unwrap()).all(|it| it == "m" || it.starts_with("library"))
    );
}
