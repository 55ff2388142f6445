"""Rows, batches, graphs and matrices."""

import pickle
from pathlib import Path

import akin3d
import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform
from sklearn.neighbors import kneighbors_graph

METHODS = ["default", "fused", "equal-weights", "entropy-selection", "entropy-combination", "views"]


def test_imported_rows_keep_their_order_and_batches_append(empty, clusters):
    first, second = clusters[:12], clusters[12:30]
    empty.import_vectors("a", first, distance="l2")
    assert empty.import_vectors("a", second).vectors == 30
    empty.import_vectors("b", -clusters[:30])
    assert empty.paths() == empty.vectors().ids == [str(row) for row in range(30)]
    np.testing.assert_equal(empty.vectors().columns, {"a": clusters[:30], "b": -clusters[:30]})
    away = cdist(clusters[:30], clusters[:30])
    np.testing.assert_allclose(empty.pairwise_distances(method="a"), away, rtol=1e-5)
    found = empty.search(11, 3, method="a")
    assert [it.id for it in pickle.loads(pickle.dumps(found))] == list(away[11].argsort()[1:4])

    with pytest.raises(akin3d.ArgumentError, match="replace=True"):
        empty.import_vectors("a", [[1, 2]])
    empty.remove_vectors("b")
    empty.import_vectors("a", [[1], [2], [3]], ["7", "x", "2"], replace=True)
    assert (empty.paths(), empty.status().descriptors) == (["7", "x", "2"], ["a"])


def test_labels_go_by_row_and_can_be_removed(empty):
    empty.import_vectors("points", np.eye(4), [*"dcba"])
    assert empty.label(np.array([1, np.nan, 2, 3])).labelled == 3
    assert empty.clear_labels("b").labelled == 2
    assert empty.vectors().labels == ["1.0", None, None, "3.0"]
    assert empty.clear_labels().labelled == 0


@pytest.mark.parametrize("method", METHODS)
def test_batches_graphs_and_matrices_agree_with_search(method, write_models, lump):
    library = akin3d.Library("library.db")
    library.index(write_models(4))
    library.add([lump(0), lump(0).apply_transform(np.diag([-1, 1, 1, 1]))])
    library.label("folders")
    paths = library.paths()
    queries = [*paths, lump(0), akin3d.describe(lump(1))]
    for verify in [True, False]:
        distances, rows = library.search_many(queries, 5, method=method, verify=verify)
        alone = [library.search(it, 5, method=method, verify=verify) for it in queries]
        assert rows.tolist() == [[paths.index(it.path) for it in found] for found in alone]
        assert distances.tolist() == [[it.distance for it in found] for found in alone]

    members = slice(len(paths))
    matrix = library.pairwise_distances(method=method)
    graph = library.kneighbors_graph(5, method=method)
    np.testing.assert_equal(np.take_along_axis(matrix, rows[members], 1), distances[members])
    np.testing.assert_equal(graph.data.reshape(-1, 5), distances[members])
    np.testing.assert_equal(library.pairwise_distances(rows=[3, 1], method=method), matrix[[3, 1]])
    # Selection is symmetric here only because every query picks the same descriptor.
    assert (matrix == matrix.T).all() == (method in ["fused", "views", "entropy-selection"])
    # This refuses a matrix that is not symmetric, or whose diagonal is not zero.
    both_ways = squareform(library.pairwise_distances(method=method, symmetric=True))
    np.testing.assert_allclose(squareform(both_ways), (matrix + matrix.T) / 2)


def test_a_batch_pads_short_lines_and_names_or_skips_a_bad_query(library, lump):
    distances, rows = library.search_many([lump(0)], 6, folder="models/ring")
    assert sorted(rows[0]) == [-1, -1, 4, 5, 6, 7] and np.isinf(distances[0, 4:]).all()
    assert library.search_many([], 3)[1].shape == (0, 3)
    queries = [lump(0), "absent.stl", ([[0, 0, 0]], [[0, 1, 2]]), 2.5, lump(1)]
    with pytest.raises(akin3d.NotFoundError, match=r"queries\[1\].*absent.stl"):
        library.search_many(queries[:3])
    with pytest.warns(match="3 skipped"):
        rows = library.search_many(queries, 2, skip_bad=True)[1]
    np.testing.assert_equal(rows[::4], library.search_many(queries[::4], 2)[1])
    assert (rows[1:4] == -1).all()
    assert library.search_many(library.vectors(), 1)[1].ravel().tolist() == list(range(12))


def test_a_table_of_vectors_and_a_graph_are_those_of_scikit_learn(clusters):
    points, library = clusters[:500], akin3d.Library(":memory:")
    library.import_vectors("points", points, distance="l2")
    rows = library.search_many(clusters[500:520], 4, method="points")[1]
    np.testing.assert_equal(rows, cdist(clusters[500:520], points).argsort()[:, :4])
    ours = library.kneighbors_graph(4, method="points")
    theirs = kneighbors_graph(points, 4, mode="distance")
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), rtol=1e-4)
    ours = library.kneighbors_graph(4, method="points", mode="connectivity", include_self=True)
    assert (ours != kneighbors_graph(points, 5, include_self=True)).nnz == 0


def test_a_graph_from_the_stored_lists_has_true_distances_and_puts_copies_back(location, clusters):
    points = np.vstack([clusters[:1500], clusters[:100] + 1e-3, np.tile(clusters[5], (40, 1))])
    library = akin3d.Library(location)
    library.import_vectors("points", points)
    matrix = library.pairwise_distances(method="fused")
    np.fill_diagonal(matrix, np.inf)
    for k in [1, 10, 16, 17]:
        graph = library.kneighbors_graph(k)
        rows, distances = graph.indices.reshape(-1, k), graph.data.reshape(-1, k)
        assert all(len(set(line)) == k for line in rows) and (np.diff(distances) >= 0).all()
        np.testing.assert_allclose(distances, np.take_along_axis(matrix, rows, 1), atol=1e-5)
        assert (distances <= np.sort(matrix)[:, [k - 1]] + 1e-5).mean() > 0.98


def test_a_model_without_a_vector_keeps_its_row(library):
    library.import_vectors("few", [[0], [1], [3]], ["rod0", "rod1", "plate0"])
    assert np.isfinite(library.pairwise_distances(method="few")).sum(axis=1).tolist() == [
        3 * (Path(it).stem in ["rod0", "rod1", "plate0"]) for it in library.paths()
    ]
    graph = library.kneighbors_graph(1, method="few")
    assert (graph.shape, dict(graph.todok())) == ((12, 12), {(0, 9): 2, (8, 9): 1, (9, 8): 1})


def test_eval_scores_each_query_matrices_and_sweeps(clusters):
    points, library = clusters[:240, :3], akin3d.Library(":memory:")
    classes = np.where(np.arange(240) < 200, np.arange(240) % 60, None)
    library.import_vectors("points", points)
    away = cdist(points, points, "cityblock")
    scores = library.eval(classes, "points", matrices={"mine": away})
    nearest = away.argsort()[:200, 1]
    for name in scores:
        hits = scores[name].per_query["nearest_neighbour"]
        assert hits[:200].tolist() == list(classes[nearest] == classes[:200])
        assert np.isnan(hits[200:]).all()
        assert np.nanmean(scores[name].per_query["map"]) == pytest.approx(scores[name].map)
    alone = akin3d.eval_matrices(classes, {"mine": away})
    assert alone["mine"].r_precision == pytest.approx(scores["points"].r_precision)
    away.astype("<f4").tofile("mine.matrix")
    assert akin3d.eval_matrices(classes, "mine.matrix")["mine.matrix"] == alone["mine"]

    swept = library.eval(classes, protocol="half-split", splits=2, sweeps="k", largest_classes=20)
    assert (swept.classes, {it.value for it in swept.by_k}) == (20, set(range(2, 11)))
