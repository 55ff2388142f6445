"""What only a library on a server does. The command's own tests run on both stores."""

import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import akin3d
import numpy as np
import pytest
from postgres import Server


def paths(found):
    return [it.path for it in found]


def mirror_record():
    [record] = Path("home").glob("**/mirrors/*/mirror.json")
    assert record.parent.stat().st_mode & 0o077 == 0, "other users can read the mirror"
    return record


def wait_for_replay(primary, replica):
    written = primary.sql("SELECT pg_current_wal_lsn()")
    while replica.sql(f"SELECT pg_last_wal_replay_lsn() >= '{written}'") != "t":
        time.sleep(0.05)


def test_a_streaming_replica_answers_searches_and_refuses_changes(server, write_models, clusters):
    urls = [server.new_database() for _ in range(2)]
    models, points = map(akin3d.Library, urls)
    with Server(primary=server) as replica:
        models.index(write_models(3))
        models.label("folders")
        points.import_vectors("points", clusters)
        wait_for_replay(server, replica)
        copies = [
            akin3d.Library(url.replace(f":{server.port}/", f":{replica.port}/")) for url in urls
        ]
        for method in ["default", "entropy-selection"]:
            found = copies[0].search("models/rod/rod0.stl", method=method)
            assert len(found) == 8 and found == models.search("models/rod/rod0.stl", method=method)
        assert copies[1].search("5") == points.search("5")
        with pytest.raises(akin3d.LibraryError, match="on the primary"):
            copies[0].label("folders")

        models.forget("models/ring")
        wait_for_replay(server, replica)
        assert len(copies[0].search("models/rod/rod0.stl")) == 5


def test_a_search_that_fetches_a_part_agrees_with_one_of_the_whole(server, clusters):
    whole, url = akin3d.Library("whole.db"), server.new_database()
    whole.import_vectors("points", clusters)
    whole.label({row: row % 60 for row in range(0, 6000, 9)})
    remote = whole.copy_to(url)
    assert server.sql("SELECT count(*) FROM akin3d.codes", url) == "6000"
    shutil.rmtree(mirror_record().parent)
    shared = 0
    for query in map(str, range(20)):
        shared += len({*paths(remote.search(query))} & {*paths(whole.search(query))})
        assert paths(remote.search(query, 3, name="777")) == paths(
            whole.search(query, 3, name="777")
        )
        assert remote.classify(query).label == whole.classify(query).label
    assert shared >= 190


def test_a_mirror_follows_the_server_and_is_made_by_whoever_fetches_all(server, clusters):
    def nearest(query, **options):
        return paths(akin3d.Library(url).search(query, 1, **options))

    url = server.new_database()
    akin3d.Library(url).import_vectors("points", clusters)
    shutil.rmtree(mirror_record().parent)
    expected = nearest("7", method="points")
    made = mirror_record().read_bytes()
    # Only the mirror can still answer with this vector.
    of_nearest = f"shape = (SELECT shape FROM akin3d.models WHERE path = '{expected[0]}')"
    server.sql(f"DELETE FROM akin3d.vectors WHERE {of_nearest}", url)
    assert nearest("7", method="points") == expected

    akin3d.Library(url).import_vectors("points", clusters[7:8], ids=["twin"])
    assert nearest("7") == ["twin"]
    akin3d.Library(url).forget("twin")
    assert nearest("7", method="points") == expected
    assert mirror_record().read_bytes() == made

    # Another library at the same address does not take it for its own.
    server.sql("DROP SCHEMA akin3d CASCADE", url)
    akin3d.Library(url).import_vectors("points", np.arange(8.0).reshape(8, 1))
    assert nearest("7") == ["6"]


def test_a_few_new_models_are_linked_without_the_rest_of_a_large_library(server, write_models):
    url, folder = server.new_database(), write_models(40)
    library = akin3d.Library(url)
    # Keys that were given out count towards the size, which spares describing thousands of models.
    library.index(folder / "rod")
    server.sql("SELECT setval('akin3d.shapes_id_seq', 100000)", url)
    library.index(folder / "plate")
    late = folder / "ring"
    library.index([late / "ring0.stl", late / "ring1.stl", late / "ring2.stl"])
    counts = "SELECT count(*) FROM akin3d."
    assert [server.sql(counts + it, url) for it in ["neighbours", "codes", "journal"]] == [
        "83",
        "83",
        "43",
    ]
    assert {Path(it.path).name for it in library.search(late / "ring0.stl", 2)} == {
        "ring1.stl",
        "ring2.stl",
    }


def test_a_scan_does_not_wait_for_another_machines(server, write_models):
    url, folder = server.new_database(), write_models(100)
    first, second = akin3d.Library(url), akin3d.Library(url)
    reports = []

    def meanwhile(stage, *_):
        if stage == "Indexing" and not reports:
            reports.append(second.index(folder / "plate" / "plate0.stl", progress=never_waits))

    def never_waits(stage, *_):
        assert stage != "Waiting for another scan"

    first.index([folder / "rod", folder / "ring"], progress=meanwhile)
    assert reports[0].added == 1
    first.index()
    assert server.sql("SELECT count(*) FROM akin3d.neighbours", url) == "201"


def test_a_scan_whose_lock_is_lost_stops_before_it_writes_again(server, write_models):
    url = server.new_database()

    def end_the_locks_session(stage, *_):
        holders = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock'"
        server.sql(f"SELECT pg_terminate_backend(pid) FROM ({holders}) AS holders", url)

    with pytest.raises(akin3d.UnreachableError):
        akin3d.Library(url).index(write_models(150), progress=end_the_locks_session)
    assert akin3d.Library(url).status().models < 450


def test_a_path_too_long_for_an_index_is_skipped_and_stops_no_scan(server, write_models):
    folder = write_models(1)
    with zipfile.ZipFile(folder / "kit.zip", "w") as kit:
        kit.write(folder / "rod" / "rod0.stl", np.random.default_rng(0).bytes(3000).hex() + ".stl")
    report = akin3d.Library(server.new_database()).index(folder)
    assert report.added == 3 and "longer path" in report.skipped[0].reason


def test_other_tables_and_newer_formats_are_left_untouched(server):
    url = server.new_database()
    server.sql(
        "CREATE TABLE models (mine TEXT); CREATE SCHEMA akin3d; CREATE TABLE akin3d.t ()", url
    )
    with pytest.raises(akin3d.LibraryError, match="not an akin3d library"):
        akin3d.Library(url).import_vectors("points", np.eye(2))
    server.sql("DROP TABLE akin3d.t", url)
    akin3d.Library(url).import_vectors("points", np.eye(2))
    assert server.sql("SELECT count(mine) FROM public.models", url) == "0"
    server.sql("UPDATE akin3d.format SET version = 1000", url)
    with pytest.raises(akin3d.LibraryError, match="upgrade akin3d"):
        akin3d.Library(url).status()


def test_a_password_is_in_no_status_repr_or_error(server):
    url = server.new_database()
    library = akin3d.Library(url)
    shown = [repr(library)]
    library.import_vectors("points", np.eye(2))
    with pytest.raises(akin3d.LibraryError, match="password authentication failed") as refusal:
        akin3d.Library(url.replace(server.password, server.password + "x")).status()
    shown += [repr(library), repr(library.status()), repr(library.search("0")), str(refusal.value)]
    assert server.password not in "".join(shown)


def certificate(name, *options):
    key = [
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-keyout",
        f"{name}.key",
    ]
    command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.crt"]
    subprocess.run([*command, *options], check=True, capture_output=True)


def test_tls_follows_sslmode(server):
    with pytest.raises(akin3d.LibraryError, match="does not support TLS"):
        akin3d.Library(server.url() + "?sslmode=require").status()

    certificate("ours")
    certificate("theirs")
    leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    certificate("server", "-CA", "ours.crt", "-CAkey", "ours.key", *leaf)
    secure = Server(ssl="on")
    files = {
        kind: str(secure.write(kind, Path(f"server.{kind}").read_bytes()))
        for kind in ["crt", "key"]
    }
    only_tls = secure.write("hba", b"hostssl all all 127.0.0.1/32 scram-sha-256\n")
    secure.configure(ssl_cert_file=files["crt"], ssl_key_file=files["key"], hba_file=str(only_tls))
    with secure:
        akin3d.Library(secure.url()).import_vectors("points", np.eye(2))
        for query in [
            "require",
            "verify-ca&sslrootcert=ours.crt",
            "verify-full&sslrootcert=ours.crt",
        ]:
            assert akin3d.Library(f"{secure.url()}?sslmode={query}").status().models == 2
        for query, cause in [
            ("disable", "no encryption"),
            ("verify-full", "certificate"),
            ("verify-ca&sslrootcert=theirs.crt", "certificate"),
            ("require&sslrootcert=theirs.crt", "certificate"),
            ("verify-full&sslrootcert=ours.crt&host=localhost", "certificate"),
        ]:
            with pytest.raises(akin3d.LibraryError, match=cause):
                akin3d.Library(f"{secure.url()}?sslmode={query}").status()


def test_both_stores_score_alike_on_the_benchmarks_test_half(server, outside_data):
    scores = []
    for location in ["library.db", server.new_database()]:
        library = akin3d.Library(location)
        assert library.index(outside_data / "psb/test").added == 905
        methods = library.eval(outside_data / "psb/classes/test.cla", "default").methods
        scores.append(methods["default"].r_precision)
    assert abs(scores[0] - scores[1]) <= 0.005
