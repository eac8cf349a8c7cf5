"""The learners as scikit-learn estimators."""

import doctest
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone, is_regressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import FitFailedWarning
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import relupoly as rp

LEARNERS = [
    partial(rp.TrainedNetwork, 16, steps=40, rng=0),
    partial(rp.RandomFeatureRidge, 60, rng=0),
    partial(rp.PolynomialKernelRidge, 3),
]
each_learner = pytest.mark.parametrize("make", LEARNERS, ids=lambda make: make.func.__name__)
each_random = pytest.mark.parametrize("make", LEARNERS[:2], ids=lambda make: make.func.__name__)

X = np.random.default_rng(0).standard_normal((90, 3)) * [1, 2, 3]
Y = 3 + abs(X[:, 0]) + np.sin(X[:, 1])

DECLINED = {
    "check_do_not_raise_errors_in_init_or_set_params": (
        "a constructor refuses a bad value at once, as everywhere in the library"
    ),
}


@parametrize_with_checks(
    [rp.TrainedNetwork(8, 1e-3, steps=60, step_size=0.05, rng=0), LEARNERS[1](), LEARNERS[2]()],
    expected_failed_checks=lambda _: DECLINED,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def scores_by_hand(make):
    folds = KFold(3).split(X)
    return [r2_score(Y[b], make().fit(X[a], Y[a]).predict(X[b])) for a, b in folds]


@each_learner
def test_cross_validation(make):
    assert is_regressor(make())
    assert_allclose(cross_val_score(make(), X, Y, cv=3), scores_by_hand(make))


@each_learner
def test_grid_search(make):
    penalties = [1.0, 1e-3]
    search = GridSearchCV(make(), {"penalty": penalties}, cv=3).fit(X, Y)
    expected = [np.mean(scores_by_hand(partial(make, penalty))) for penalty in penalties]
    assert_allclose(search.cv_results_["mean_test_score"], expected)
    best = make(penalties[np.argmax(expected)]).fit(X, Y)
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), best.predict(X))


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
def test_grid_search_reports_a_bad_value_and_goes_on():
    with pytest.warns(FitFailedWarning, match="degree must be a whole number"):
        search = GridSearchCV(rp.PolynomialKernelRidge(), {"degree": [0, 2]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"degree": 2}


@each_learner
def test_pipeline_with_a_transformed_target(make):
    pipeline = make_pipeline(StandardScaler(), make())
    whole = TransformedTargetRegressor(pipeline, func=np.log, inverse_func=np.exp).fit(X, Y)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    assert_allclose(whole.predict(X), np.exp(make().fit(scaled, np.log(Y)).predict(scaled)))


@each_learner
def test_pipeline_with_metadata_routing(make):
    weights = np.arange(len(X))
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), make().set_score_request(sample_weight=True))
        predictions = clone(pipeline).fit(X, Y).predict(X)
        assert pipeline.fit(X, Y).score(X, Y, sample_weight=weights) == pytest.approx(
            r2_score(Y, predictions, sample_weight=weights)
        )
        plain = make_pipeline(StandardScaler(), make()).fit(X, Y)
        assert plain.score(X, Y) == pytest.approx(r2_score(Y, predictions))


@pytest.mark.parametrize("unit", [1, 2.0**-600, 2.0**300])
def test_score_is_r_squared_in_any_units(unit):
    expected = r2_score(Y[50:], rp.PolynomialKernelRidge().fit(X[:50], Y[:50]).predict(X[50:]))
    learner = rp.PolynomialKernelRidge().fit(X[:50], Y[:50] * unit)
    assert learner.score(x=X[50:], y=Y[50:] * unit) == pytest.approx(expected)


def test_score_where_the_labels_do_not_vary():
    ones = np.ones(len(X))
    learner = rp.PolynomialKernelRidge().fit(X, ones)
    for y in (ones, 2 * ones):
        assert learner.score(X, y) == r2_score(y, ones)
    with pytest.raises(ValueError, match="minimum of 2"):
        learner.score(X[:1], Y[:1])


CHANGES = [
    (LEARNERS[0], dict(width=8, penalty=0.1, steps=50, batch=9, step_size=0.1, rng=1)),
    (LEARNERS[1], dict(width=8, penalty=0.1, bias_range=1, rng=1)),
    (LEARNERS[2], dict(degree=2, penalty=0.1, offset=5)),
]
each_parameter = pytest.mark.parametrize(
    ("make", "name", "value"), [(make, *item) for make, new in CHANGES for item in new.items()]
)


@each_parameter
def test_a_change_takes_effect_in_the_next_fit_and_not_before(make, name, value):
    learner = make().fit(X, Y)
    before = learner.predict(X)
    assert_array_equal(learner.set_params(**{name: value}).predict(X), before)

    fresh = make.func(**make().get_params() | {name: value}).fit(X, Y).predict(X)
    assert not np.array_equal(fresh, before)
    assert_array_equal(clone(learner).fit(X, Y).predict(X), fresh)
    assert_array_equal(learner.fit(X, Y).predict(X), fresh)


@each_parameter
def test_a_bad_value_is_refused_by_the_constructor_and_by_every_fit(make, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        make.func(**{name: -1})
    learner = make().set_params(**{name: -1})
    for _ in range(2):
        with pytest.raises(ValueError, match=f"{name} must be"):
            learner.fit(X, Y)


@each_random
@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)], ids=["None", "Generator"])
def test_random_choices_are_fixed_when_a_learner_is_made(make, rng):
    first, second = make(rng=rng), make(rng=rng)
    expected = first.fit(X, Y).predict(X)
    assert not np.array_equal(second.fit(X, Y).predict(X), expected)
    assert not hasattr(clone(first), "n_features_in_")
    for same in (
        clone(first),
        pickle.loads(pickle.dumps(first)),
        first.set_params(width=first.width),
    ):
        assert_array_equal(same.fit(X, Y).predict(X), expected)


def test_a_generator_gives_one_draw_to_the_constructor_and_none_to_fit():
    rng, twin = np.random.default_rng(5), np.random.default_rng(5)
    learner = rp.RandomFeatureRidge(7, rng=rng)
    directions = np.random.default_rng(twin.integers(2**63)).standard_normal((7, 1))
    assert rng.random() == twin.random()
    assert_array_equal(learner.fit([[-1], [1]], [0, 1]).neurons.incoming, directions)
    assert rng.random() == twin.random()


def test_example_on_the_library_page():
    page = Path(__file__).parents[3] / "book/reference/api.md"
    section = page.read_text(encoding="utf-8").split("## Learning from examples")[1]
    code = section.split("```pycon")[1].split("```")[0]
    names = {"np": np, "PolynomialKernelRidge": rp.PolynomialKernelRidge}
    test = doctest.DocTestParser().get_doctest(code, names, "example", None, 0)
    result = doctest.DocTestRunner(verbose=False).run(test)
    assert result.attempted and not result.failed
