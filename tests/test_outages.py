"""The command outlasts a database that is pooled, slow, restarted or gone."""

import json
import os
import socket
import subprocess
import threading
import time
import urllib.request
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import pytest

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[1] / "target"))
BINARY = Path(os.environ.get("AKIN3D_BINARY", TARGET / "debug" / "akin3d")).resolve()


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "m").mkdir()
    for height in [1, 2]:
        add_model(tmp_path / "m", height)
    return tmp_path / "m"


def add_model(folder, height):
    faces = "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
    (folder / f"{height}.obj").write_text(f"v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 {height}\n{faces}")


@contextmanager
def started(url, *words):
    command = [BINARY, *words, "--db", url, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as it:
        try:
            yield it
        finally:
            it.kill()


def run(url, *words):
    with started(url, *words) as process:
        output, errors = process.communicate(timeout=120)
        return json.loads(output) if process.returncode == 0 else errors


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def another_writer(server, url):
    """Holds the lock by which writers take turns."""
    key = int.from_bytes(b"akin3d:w")
    with subprocess.Popen(["psql", url, "-XAtq"], stdin=subprocess.PIPE, text=True) as psql:
        print(f"SELECT FROM pg_advisory_lock({key});", file=psql.stdin, flush=True)
        wait_until(lambda: count_locks(server, "granted") == 1)
        yield


def count_locks(server, condition):
    locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
    return int(server.sql(f"{locks} AND {condition}"))


@contextmanager
def relay(port):
    """A port that leads to `port` until the event is set, and then swallows everything."""
    is_cut, sockets = threading.Event(), [socket.create_server(("127.0.0.1", 0))]

    def carry(source, target):
        with suppress(OSError):
            while (data := source.recv(65536)) and not is_cut.is_set():
                target.sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                pair = [sockets[0].accept()[0], socket.create_connection(("127.0.0.1", port))]
                sockets.extend(pair)
                for ends in [pair, pair[::-1]]:
                    threading.Thread(target=carry, args=ends, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    yield sockets[0].getsockname()[1], is_cut
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


def test_a_library_works_through_pgbouncer(server, models):
    with server.pooled(server.new_database()) as url:
        assert run(url, "index", models)["added"] == 2
        assert run(url, "index")["unchanged"] == 2
        assert len(run(url, "search", models / "1.obj")["results"]) == 1


def test_the_parameters_of_hosted_addresses_are_taken_without_weakening_them(server, models):
    url = server.new_database()
    usual = "connect_timeout=10&channel_binding=prefer&keepalives=1&target_session_attrs=read-write"
    assert run(f"{url}?{usual}", "index", models)["added"] == 2
    for strict in ["channel_binding=require", "sslrootcert=system"]:
        assert "does not support TLS" in run(f"{url}?{strict}", "status")


def test_a_writer_waits_its_turn_past_a_statement_timeout_and_a_probe(server, models):
    url = server.new_database()
    run(url, "index", models)
    add_model(models, 3)
    server.sql(f"ALTER DATABASE {url.rsplit('/', 1)[1]} SET statement_timeout = '2s'")
    with another_writer(server, url), started(url, "index") as scan:
        wait_until(lambda: count_locks(server, "NOT granted") == 1)
        time.sleep(11)
        assert scan.poll() is None
    assert run(url, "index")["added"] == 1


def test_a_command_ends_when_its_server_vanishes(server, models):
    url = server.new_database()
    run(url, "index", models)
    with relay(server.port) as (port, is_cut), another_writer(server, url):
        far = url.replace(f":{server.port}/", f":{port}/") + "?connect_timeout=2"
        with started(far, "forget", models) as command:
            wait_until(lambda: count_locks(server, "NOT granted") == 1)
            is_cut.set()
            assert "cannot be reached" in command.communicate(timeout=60)[1]


@pytest.mark.parametrize("is_pooled", [False, True])
@pytest.mark.parametrize("command", [["index", "--watch"], ["serve", "--port", "0"]])
def test_watching_goes_on_after_an_outage(server, models, command, is_pooled):
    direct = server.new_database()
    with (
        server.pooled(direct) if is_pooled else nullcontext(direct) as url,
        started(url, *command, models) as watch,
    ):
        first = json.loads(watch.stdout.readline())
        wait_until(lambda: run(direct, "status")["models"] == 2)
        server.stop()
        add_model(models, 3)
        time.sleep(2)
        server.start()
        wait_until(lambda: run(direct, "status")["models"] == 3)
        if "url" in first:
            with urllib.request.urlopen(first["url"] + "api/status") as response:
                status = json.load(response)
            assert (status["models"], status["scan_error"]) == (3, None)
