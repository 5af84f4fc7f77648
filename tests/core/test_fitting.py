import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pca_core
from pca_core.progress import listening
from tests import reference

SCALINGS = ["standardize", "center", "pareto", "none"]
SHAPES = [(300, 12), (12, 300), (5000, 40)]


def variables(case):
    return reference.data(case)[reference.expected(case)["data"]["variables"]].to_numpy(float)


def random_table(n, p, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, p)) + random.normal(size=(n, 1)) + random.normal(size=p)


def prepared(x, scaling):
    if scaling == "none":
        return x
    centred = x - x.mean(axis=0)
    centred -= centred.mean(axis=0)
    return centred / centred.std(axis=0, ddof=1) ** {"standardize": 1, "pareto": 0.5, "center": 0}[scaling]


def svd_eigenvalues(x, scaling):
    return np.linalg.svd(prepared(x, scaling), compute_uv=False) ** 2 / (len(x) - 1)


def with_condition(n, p, condition):
    random = np.random.default_rng(1)
    rank = min(n - 1, p)
    left = np.linalg.qr(prepared(random.normal(size=(n, rank)), "center"))[0]
    right = np.linalg.qr(random.normal(size=(p, rank)))[0]
    return left * np.geomspace(1, 1 / condition, rank) @ right.T * np.sqrt(n - 1)


@pytest.mark.parametrize(
    ("case", "block"),
    [
        ("usarrests", "scaled"),
        ("usarrests", "unscaled"),
        ("iris", "scaled"),
        ("genes", "scaled"),
        ("genes", "unscaled"),
        ("textbook", "scaled"),
    ],
)
def test_matches_r_with_signs(case, block):
    x, expected = variables(case), reference.expected(case)[block]
    model = pca_core.fit(x, "standardize" if block == "scaled" else "center")
    reference.assert_matches(model.center, expected["center"])
    reference.assert_matches(model.eigenvalues, expected["eigenvalues"])
    reference.assert_matches(model.contributions, expected["proportion"])
    reference.assert_matches(model.eigenvectors, expected["eigenvectors"])
    reference.assert_matches(model.loadings(model.rank), expected["loadings"])
    reference.assert_matches(model.scores(x, model.rank), expected["scores"])


def test_wide_spectra_match_r():
    x = reference.data("gasoline").drop(columns=reference.expected("gasoline")["data"]["target"]).to_numpy()
    expected = reference.expected("gasoline")["unscaled"]
    model = pca_core.fit(x, "center")
    assert model.rank == expected["rank"]
    assert model.total_variance == pytest.approx(expected["total_variance"], rel=1e-10)
    reference.assert_matches(model.eigenvalues[: len(expected["eigenvalues"])], expected["eigenvalues"])
    reference.assert_matches(model.scores(x, len(expected["scores"]["columns"])), expected["scores"])


def test_textbook_components_match_the_printed_table():
    x, expected = variables("textbook"), reference.expected("textbook")
    model = pca_core.fit(x)
    loadings = model.loadings(4)
    reference.assert_matches(loadings @ loadings.T, expected["as_printed"]["G"], atol=3e-4)
    reference.assert_matches(model.scores(x, 4) / 3, expected["as_printed"]["components"], atol=3e-4)


def test_weights_match_factominer():
    x, expected = variables("weighted"), reference.expected("weighted")["weighted"]
    model = pca_core.fit(x, weights=reference.data("weighted")["Population"])
    to_divisor_n = np.sqrt(50 / 49)
    reference.assert_matches(model.center, expected["center"])
    reference.assert_matches(model.scale / to_divisor_n, expected["scale"])
    reference.assert_matches(model.eigenvalues, expected["eigenvalues"])
    reference.assert_matches(model.loadings(7), expected["variable_coord"])
    reference.assert_matches(model.scores(x, 7) * to_divisor_n, expected["row_coord"])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scaling", SCALINGS)
def test_weights_act_as_repeated_rows(shape, scaling):
    x = random_table(*shape)
    counts = np.arange(len(x)) % 3
    weighted, repeated = pca_core.fit(x, scaling, counts * 0.1), pca_core.fit(np.repeat(x, counts, axis=0), scaling)
    assert weighted.n == np.count_nonzero(counts)
    np.testing.assert_allclose(weighted.contributions, repeated.contributions, rtol=1e-9)
    np.testing.assert_allclose(weighted.vectors(3), repeated.vectors(3), atol=1e-9)
    equal = pca_core.fit(x, scaling, np.full(len(x), 7))
    np.testing.assert_allclose(equal.eigenvalues, pca_core.fit(x, scaling).eigenvalues, rtol=1e-10)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(2, 25), st.integers(1, 25), st.sampled_from(SCALINGS), st.sampled_from("CF"), st.integers(0, 99))
def test_any_small_table_is_decomposed_as_by_an_svd(n, p, scaling, order, seed):
    x = np.asarray(random_table(n, p, seed), order=order)
    x.flags.writeable = False
    model = pca_core.fit(x, scaling)
    assert model.rank == min(n - (scaling != "none"), p)
    np.testing.assert_allclose(model.eigenvalues, svd_eigenvalues(x, scaling)[: model.rank], rtol=1e-8)
    np.testing.assert_allclose(model.eigenvectors.T @ model.eigenvectors, np.eye(model.rank), atol=1e-8)
    np.testing.assert_allclose(model.reconstruct(model.scores(x, model.rank)), x, atol=1e-8)
    assert model.total_variance == pytest.approx(model.variances.sum())
    assert (model.eigenvectors.sum(axis=0) > -1e-8).all()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("condition", [1e3, 1e5, 1e7, 1e9])
def test_small_eigenvalues_keep_their_digits(shape, scaling, condition):
    x = with_condition(*shape, condition)
    model = pca_core.fit(x, scaling)
    assert model.rank == min(shape[0] - 1, shape[1])
    np.testing.assert_allclose(model.eigenvalues, svd_eigenvalues(x, scaling)[: model.rank], rtol=1e-6)
    np.testing.assert_allclose(model.eigenvectors.T @ model.eigenvectors, np.eye(model.rank), atol=1e-9)
    np.testing.assert_allclose(model.scores(x, model.rank).var(axis=0, ddof=1), model.eigenvalues, rtol=1e-5)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scaling", SCALINGS[:3])
@pytest.mark.parametrize("condition", [10, 1e7])
def test_adding_a_billion_changes_nothing(shape, scaling, condition):
    shifted = with_condition(*shape, condition) * 10 + 1e9
    x = shifted - 1e9  # exact, so both tables hold the same rounded deviations
    model = pca_core.fit(shifted, scaling)
    assert model.rank == min(shape[0] - 1, shape[1])
    np.testing.assert_allclose(model.eigenvalues, svd_eigenvalues(x, scaling)[: model.rank], rtol=1e-6)
    np.testing.assert_allclose(model.scores(shifted, 2), pca_core.fit(x, scaling).scores(x, 2), atol=1e-5)


@pytest.mark.parametrize(("p", "largest"), [(6, 1e12), (40, 1e7)])
def test_units_do_not_change_the_rank(p, largest):
    x = random_table(200, p) * np.random.default_rng(0).permutation(np.geomspace(1e-6, largest, p))
    model = pca_core.fit(x, "center")
    assert model.rank == p
    # The product of the eigenvalues is the determinant, which standardising makes easy to compute.
    determinant = np.linalg.slogdet(np.corrcoef(x.T))[1] + np.log(x.var(axis=0, ddof=1)).sum()
    assert np.log(model.eigenvalues).sum() == pytest.approx(determinant, abs=1e-8)
    np.testing.assert_allclose(model.communalities(p), 1, rtol=1e-6)
    np.testing.assert_allclose(pca_core.fit(x).eigenvalues, pca_core.fit(random_table(200, p)).eigenvalues)


@pytest.mark.parametrize("n", [12, 50_000])
@pytest.mark.parametrize("scaling", SCALINGS[:3])
@pytest.mark.parametrize("shift", [0, 1e3, 1e9])
def test_copied_and_summed_columns_add_no_component(n, scaling, shift):
    x = random_table(n, 5) * [1, 10, 0.1, 1e4, 1] + shift
    x = np.column_stack([x, x[:, 0], x[:, 1] + x[:, 2], x.sum(axis=1)])
    model = pca_core.fit(x, scaling)
    assert model.rank == model.components_for(1.0) == 5


@pytest.mark.parametrize("shift", [0, 1e9])
def test_the_rank_of_wide_tables(shift):
    x = random_table(5, 20)
    assert pca_core.fit(x + shift).rank == 4
    assert pca_core.fit(np.vstack([x, x, x.mean(axis=0)]) + shift).rank == 4
    assert pca_core.fit(x[:2] + shift).eigenvalues == pytest.approx([20])


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, bool])
def test_other_number_types(dtype):
    x = np.random.default_rng(0).integers(0, 2 if dtype is bool else 250, (30, 4)).astype(dtype)
    np.testing.assert_allclose(pca_core.fit(x).scores(x, 4), pca_core.fit(x.tolist()).scores(x.astype(float), 4))
    np.testing.assert_allclose(pca_core.fit(x).eigenvalues, svd_eigenvalues(x.astype(float), "standardize"))


def test_a_wide_model_does_not_depend_on_its_input_afterwards():
    x = random_table(8, 30)
    expected, model = pca_core.fit(x, "none").eigenvectors, pca_core.fit(x, "none")
    x[:] = 0
    np.testing.assert_allclose(model.vectors(2), expected[:, :2])
    np.testing.assert_allclose(model.eigenvectors, expected)


@pytest.mark.parametrize("order", "CF")
def test_a_tall_fit_needs_little_memory_and_reports_progress(order):
    x, seen = np.asarray(random_table(100_000, 20), order=order), []
    tracemalloc.start()
    with listening(seen.append):
        pca_core.fit(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4
    assert max(seen) > 0.5


@pytest.mark.parametrize("shape", SHAPES)
def test_constant_columns_are_named_or_carry_nothing(shape):
    x = random_table(*shape)
    x[:, 1] = 1e9 + 0.1
    x[:, 4] = np.where(np.arange(len(x)) % 2, 0.3, 0.1 + 0.2)
    x[:, 5] = 0
    for scaling in ("standardize", "pareto"):
        with pytest.raises(pca_core.ConstantColumns) as caught:
            pca_core.fit(x, scaling)
        assert caught.value.columns == (1, 4, 5)
    model = pca_core.fit(x, "center")
    np.testing.assert_allclose(model.eigenvalues, pca_core.fit(np.delete(x, [1, 4, 5], axis=1), "center").eigenvalues)
    np.testing.assert_allclose(model.eigenvectors[[1, 4, 5]], 0, atol=1e-14)
    with pytest.raises(pca_core.ConstantColumns):
        pca_core.fit(np.full(shape, 0.1), "center")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e200])
def test_bad_cells_are_located(shape, bad):
    x = random_table(*shape)
    x[7, 3] = bad
    with pytest.raises(pca_core.NonFinite) as caught:
        pca_core.fit(x)
    assert caught.value.columns == (3,)
    assert caught.value.rows == (() if bad == 1e200 else (7,))


@pytest.mark.parametrize("weights", [[1, -1, 1], [1, np.nan, 1], [0, 0, 1], [1, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(pca_core.BadWeights):
        pca_core.fit(random_table(3, 2), weights=weights)


def test_bad_shapes_and_names_are_refused():
    with pytest.raises(pca_core.TooFewRows):
        pca_core.fit([[1, 2]])
    with pytest.raises(pca_core.CoreError, match="rows and columns"):
        pca_core.fit([1, 2, 3])
    with pytest.raises(ValueError, match="standardize"):
        pca_core.fit(np.eye(3), "zscore")


def test_a_correlation_matrix_matches_r():
    expected = reference.expected("harman")["pca"]
    model = pca_core.fit_matrix(reference.data("harman"), 145)
    reference.assert_matches(model.eigenvalues, expected["eigenvalues"])
    reference.assert_matches(model.loadings(4), expected["loadings"])
    reference.assert_matches(model.communalities(4), expected["communalities"])


@pytest.mark.parametrize("scaling", SCALINGS[:3])
@pytest.mark.parametrize("n", [4, 40])
def test_a_covariance_matrix_gives_the_model_of_its_rows(scaling, n):
    x = random_table(n, 6) * np.geomspace(1, 1e3, 6)
    from_matrix, from_rows = pca_core.fit_matrix(np.cov(x.T), n, scaling), pca_core.fit(x, scaling)
    np.testing.assert_allclose(from_matrix.eigenvalues, from_rows.eigenvalues)
    np.testing.assert_allclose(from_matrix.eigenvectors, from_rows.eigenvectors, atol=1e-8)


def test_a_printed_matrix_may_be_slightly_indefinite():
    x = random_table(30, 5, seed=2)
    printed = np.corrcoef(np.column_stack([x, x.sum(axis=1), x[:, 0] - x[:, 1]]).T).round(2)
    assert np.linalg.eigvalsh(printed)[0] < 0
    assert pca_core.fit_matrix(printed, 30).eigenvalues[:5] == pytest.approx(np.linalg.eigvalsh(printed)[:-6:-1])


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 0.5, 0.2]],
        [[1, 0.5], [0.2, 1]],
        [[1, 1.5], [1.5, 1]],
        [[-1, 0], [0, 1]],
        [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]],
    ],
)
def test_impossible_matrices_are_refused(matrix):
    with pytest.raises(pca_core.NotCovariance):
        pca_core.fit_matrix(matrix, 50)
