//! The server's connections and its token.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use akin3d_formats::write_stl;
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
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
        let mut serve = sandbox.command(&["serve", "m", "--port", "0", "--threads", "1", "--json"]);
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

    /// Sends a whole request with the token.
    fn request(&self, target: &str, body: &[u8]) -> TcpStream {
        let length = body.len();
        let mut stream = self.send(&format!(
            "{target} HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\
             Content-Length: {length}\r\n\r\n"
        ));
        stream.write_all(body).unwrap();
        stream
    }

    fn json(&self, target: &str, body: &[u8]) -> Value {
        response(self.request(target, body)).split_once("\r\n\r\n").unwrap().1.parse().unwrap()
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

/// Loose needles that cross a box in every direction. Two such meshes take long to compare.
fn needles(moved: f64) -> Vec<u8> {
    const COUNT: u32 = 200_000;
    let mut random = Pcg64::seed_from_u64(1);
    let mut point = || 100.0 * DVec3::from_array(random.random());
    let needle = |number: u32| {
        let (from, to) = (point(), point());
        [from, to, to + point() / 1000.0]
            .map(|it| it + moved * f64::from(number.is_multiple_of(10)))
    };
    let points = Vec::from_iter((0..COUNT).flat_map(needle));
    let triangles = (0..COUNT).map(|number| [0, 1, 2].map(|corner| 3 * number + corner));
    write_stl(&Mesh::from_points(&points, triangles.collect()))
}

#[test]
fn a_comparison_stops_when_its_client_leaves() {
    let server = Server::start();
    let [a, b] =
        [0.0, 2.0].map(|moved| server.json("POST /api/uploads?name=a.stl", &needles(moved)));
    let [a, b] = [&a, &b].map(|upload| upload["id"].as_str().unwrap());
    let wait_until_comparing_is = |wanted: bool| {
        let deadline = Instant::now() + Duration::from_secs(30);
        let activities = || server.json("GET /api/status", &[])["activities"].to_string();
        while activities().contains("Comparing") != wanted {
            assert!(Instant::now() < deadline, "{}", activities());
            thread::sleep(Duration::from_millis(50));
        }
    };
    let client = server.request(&format!("GET /api/compare/{a}/{b}"), &[]);
    wait_until_comparing_is(true);
    drop(client);
    wait_until_comparing_is(false);
}
