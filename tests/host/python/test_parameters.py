"""Parameters follow the option table."""

from pathlib import Path

import numpy as np
import pytest

from covey import (
    ConfigError,
    FuzzyCMeans,
    KMeans,
    PopulationClustering,
    ResourceError,
    _options,
)


def test_the_stub_is_current():
    written = Path(_options.__file__).with_name("_parameters.pyi").read_text()
    assert written == _options.stub(), "run: python -m covey._options > _parameters.pyi"


def test_every_method_has_an_estimator():
    placed = [method for methods in _options.FAMILIES.values() for method in methods]
    assert sorted(placed) == sorted(_options.METHODS)


@pytest.mark.parametrize("kind", [KMeans, FuzzyCMeans, PopulationClustering])
def test_every_parameter_is_documented(kind):
    assert [name for name in kind().get_params() if f"\n{name} : " not in kind.__doc__] == []


@pytest.mark.parametrize(
    ("estimator", "phrase"),
    [
        (KMeans(0), "n_clusters: .* from 1 to"),
        (KMeans(2.5), "n_clusters: .*whole number"),
        (KMeans(7), "k is 7, but there are only 6 rows"),
        (KMeans(2, tol=-1), "tol cannot be"),
        (KMeans(2, tol=[1, 2]), "tol cannot be"),
        (KMeans(2, metric="cosin"), 'metric: .*"cosin".*cosine'),
        (KMeans(2, init="centers.csv"), "read the centres into an array"),
        (KMeans(2, init=[[1]]), "1 starting centres"),
        (KMeans(2, algorithm="pso"), "lloyd"),
        (KMeans(2, device="gpu"), "device: .*cuda"),
        (KMeans(2, random_state=-1), "random_state"),
        (FuzzyCMeans(2, fuzziness=1), "fuzziness"),
        (FuzzyCMeans(2, algorithm="kmeans"), "efcm"),
        (PopulationClustering(2, algorithm="de", c1=1), "c1: de does not take c1"),
    ],
)
def test_a_wrong_parameter_is_a_value_error(estimator, phrase, two_groups):
    with pytest.raises(ValueError, match=f"(?s)(?=.*to fix: ).*{phrase}") as raised:
        estimator.fit(two_groups)
    assert raised.type is ConfigError


def test_resources_and_remedies_in_pythons_terms(two_groups):
    with pytest.raises(ResourceError, match='use device="cpu" or auto'):
        KMeans(2, device="cuda:99").fit(two_groups)
    with pytest.raises(MemoryError, match=r"(?<!-)memory_limit"):
        KMeans(2, memory_limit="1MB").fit(np.zeros((200_000, 2)))
    with pytest.raises(ValueError, match='use scale="standard"'):
        KMeans(2).fit(two_groups * 1e-200)
