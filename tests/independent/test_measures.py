"""The binary's measures and methods against scikit-learn and SciPy, on the handwritten digits."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy, sem, t
from sklearn import metrics
from sklearn.datasets import load_digits

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
BINARY = Path(os.environ.get("AKIN3D_BINARY", TARGET / "debug" / "akin3d")).resolve()
COUNT, LABELLED = 120, 90

DIGITS = load_digits()
# Noise parts equal distances, which each tool would order in its own way.
IMAGES = DIGITS.images[:COUNT] + np.random.default_rng(0).random((COUNT, 8, 8))
CLASSES = np.where(np.arange(COUNT) < LABELLED, DIGITS.target[:COUNT], -1)
COLUMNS = {"pixels": IMAGES.reshape(COUNT, -1), "rows": IMAGES.sum(2), "columns": IMAGES.sum(1)}
DISTANCES = {name: cdist(vectors, vectors, "cityblock") for name, vectors in COLUMNS.items()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digits")
    for name, vectors in COLUMNS.items():
        np.save(folder / f"{name}.npy", vectors)
    rows = (f"{row},{'' if digit < 0 else digit}\n" for row, digit in enumerate(CLASSES))
    (folder / "labels.csv").write_text("id,class\n" + "".join(rows))
    akin3d(folder, "import pixels.npy rows.npy columns.npy")
    return folder


def akin3d(folder, command):
    arguments = [BINARY, *command.split(), "--db", "library.db", "--json"]
    return json.loads(subprocess.check_output(arguments, cwd=folder))


def scores(distances, query):
    relevant = np.delete(np.equal(CLASSES, CLASSES[query]), query)
    nearness = -np.delete(distances, query)
    rank = np.argsort(np.argsort(-nearness))
    count = relevant.sum()

    # scikit-learn discounts rank i by log2(i + 1). The benchmark leaves the first rank whole and
    # discounts by log2(i), which is scikit-learn's sum over the ranking without its first result.
    def gain(hits):
        return hits[0] + metrics.dcg_score([hits[1:]], [-np.arange(len(hits) - 1)])

    hits = relevant[np.argsort(rank)].astype(float)
    precision, recall, _ = metrics.precision_recall_curve(relevant, nearness)
    # The curve's last point, of no results and precision 1, is a convention and not a rank.
    curve = [precision[:-1][recall[:-1] >= level / 10 - 1e-9].max() for level in range(11)]
    return {
        "nearest_neighbour": metrics.precision_score(relevant, rank < 1),
        "r_precision": metrics.precision_score(relevant, rank < count),
        "second_tier": metrics.recall_score(relevant, rank < 2 * count),
        "e_measure": metrics.f1_score(relevant, rank < 32),
        "dcg": gain(hits) / gain(np.sort(hits)[::-1]),
        "map": metrics.average_precision_score(relevant, nearness),
        "precision_by_recall": curve,
    }


def combination(query):
    """Definition 3, trained on every label but the query's."""
    training = np.delete(np.arange(LABELLED), query)
    total = 0
    for distances in DISTANCES.values():
        nearest = training[np.argsort(distances[query, training])[:3]]
        impurity = entropy(np.bincount(CLASSES[nearest]), base=2)
        total += distances[query] / distances[query].max() / (1 + impurity)
    return total


def assert_agree(ours, distances_from):
    theirs = [scores(distances_from(query), query) for query in range(LABELLED)]
    for name in theirs[0]:
        assert ours[name] == pytest.approx(np.mean([it[name] for it in theirs], 0), abs=1e-6), name
    margin = t.ppf(0.975, LABELLED - 1) * sem([it["map"] for it in theirs])
    assert ours["confidence_95"]["map"] == pytest.approx(margin, rel=1e-4)


def test_every_measure_of_a_matrix_agrees_with_scikit_learn(folder):
    DISTANCES["rows"].astype("<f4").tofile(folder / "rows.matrix")
    ours = akin3d(folder, "eval --labels labels.csv --matrix rows.matrix")
    assert_agree(ours["methods"]["rows.matrix"], lambda query: DISTANCES["rows"][query])


def test_the_combination_scores_as_definition_3_written_in_numpy_does(folder):
    command = "eval --labels labels.csv --train labels.csv --method entropy-combination"
    assert_agree(akin3d(folder, command)["methods"]["entropy-combination"], combination)


def test_numpy_reads_the_vectors_and_the_matrix_that_are_exported(folder):
    akin3d(folder, "export out")
    ids = np.loadtxt(folder / "out/models.csv", int, delimiter=",", skiprows=1, usecols=0)
    assert np.array_equal(np.load(folder / "out/rows.npy"), COLUMNS["rows"][ids].astype("f4"))
    akin3d(folder, "export --matrix out.matrix --labels labels.csv --method pixels")
    matrix = np.fromfile(folder / "out.matrix", "<f4").reshape(COUNT, COUNT)
    assert np.allclose(matrix, DISTANCES["pixels"], rtol=1e-5)
