import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from echochamber.lens.pca import _EXACT_UP_TO, principal_components

LARGE = _EXACT_UP_TO + 200


def word_counts(rows, columns, topics=12):
    """Each row draws 60 words from one topic. Topics differ in size, so no two axes tie."""
    draw = np.random.default_rng(0)
    vocabularies = draw.dirichlet(np.full(columns, 0.03), topics)
    sizes = 0.85 ** np.arange(topics)
    chosen = draw.choice(topics, rows, p=sizes / sizes.sum())
    return sparse.csr_array(draw.multinomial(60, vocabularies[chosen]).astype(np.float32))


@pytest.mark.parametrize("shape", [(LARGE, 2 * LARGE), (2 * LARGE, LARGE), (200, 900), (900, 200)])
def test_directions_and_variance_agree_with_scikit_learn(shape):
    matrix = word_counts(*shape)
    components, variance = principal_components(matrix, matrix.mean(axis=0), 10)
    exact = PCA(10, svd_solver="full").fit(matrix.toarray().astype(float))
    np.testing.assert_allclose(components, exact.components_, atol=1e-3)
    np.testing.assert_allclose(variance, exact.explained_variance_ratio_, rtol=1e-3)


def test_axes_beyond_the_clear_ones_still_explain_nearly_all_that_they_could():
    matrix = word_counts(LARGE, 2 * LARGE)
    components, _ = principal_components(matrix, matrix.mean(axis=0), 64)
    exact = PCA(64, svd_solver="full").fit(matrix.toarray())
    found = (matrix @ components.T).var(axis=0, ddof=1)
    np.testing.assert_allclose(components @ components.T, np.eye(64), atol=1e-4)
    assert found[12:].sum() > 0.99 * exact.explained_variance_[12:].sum()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("distinct", [1, 2, 3])
def test_many_copies_of_a_few_rows_give_only_the_axes_that_exist(distinct):
    rows = sparse.random_array((distinct, 2000), density=0.2, dtype=np.float32, rng=0)
    matrix = rows.tocsr()[np.arange(20_000) % distinct]
    first, second = (principal_components(matrix, matrix.mean(axis=0), 10)[0] for _ in range(2))
    assert len(first) == distinct - 1
    np.testing.assert_array_equal(first, second)
