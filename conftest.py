"""What the package's tests and the manual's have in common."""

import os
from pathlib import Path

import pytest
from postgres import Server

# Each test has a home of its own, but the vision model is fetched once.
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
os.environ.setdefault("HF_HOME", str(CACHE / "huggingface"))


@pytest.fixture(scope="module")
def server():
    if "AKIN3D_TEST_WITHOUT_POSTGRES" in os.environ:
        pytest.skip("PostgreSQL is not installed")
    with Server(fsync="off") as running:
        yield running
