//! The server's connections and its token.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::index::write_boxes;
use crate::sandbox::Sandbox;

const TOKEN: &str = "0123456789abcdef0123456789abcdef";

struct Server {
    process: Child,
    host: String,
    _sandbox: Sandbox,
}

impl Server {
    fn start() -> Self {
        let sandbox = Sandbox::with_file();
        write_boxes(&sandbox, &["m/a.stl"]);
        let mut serve = sandbox.command(&["serve", "m", "--port", "0", "--json"]);
        let mut process = serve.env("AKIN3D_TOKEN", TOKEN).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let announced: Value = line.parse().unwrap();
        let host = announced["url"].as_str().unwrap().split('/').nth(2).unwrap().into();
        Self { process, host, _sandbox: sandbox }
    }

    fn send(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// All that the server sends before it hangs up.
fn response(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream.read_to_string(&mut text).map(|_| text).unwrap()
}

#[test]
fn a_401_names_the_scheme_which_may_be_in_any_case() {
    let server = Server::start();
    let status = |header: &str| {
        response(
            server.send(&format!("GET /api/status HTTP/1.0\r\nHost: localhost\r\n{header}\r\n")),
        )
    };
    let refusal = status("");
    assert!(refusal.contains(" 401 ") && refusal.contains("www-authenticate: Bearer"), "{refusal}");
    assert!(status(&format!("Authorization: bearer {TOKEN}\r\n")).contains(" 200 "));
    assert!(status(&format!("Authorization: Basic {TOKEN}\r\n")).contains(" 401 "));
}

#[test]
fn clients_that_stall_are_hung_up_on() {
    let server = Server::start();
    let head = format!("Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\n");
    let body = "Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{";
    let [silent, in_head, kept_alive, in_body] = [
        String::new(),
        "GET /api/sta".into(),
        format!("GET /api/status HTTP/1.1\r\n{head}\r\n"),
        format!("PUT /api/models/1/label HTTP/1.1\r\n{head}{body}"),
    ]
    .map(|text| server.send(&text))
    .map(response);
    assert_eq!([silent, in_head], ["", ""]);
    assert!(kept_alive.contains(" 200 ") && in_body.contains(" 400 "), "{kept_alive}{in_body}");
}
