"""Estimators for the variants of k-means, and for ensembles."""

from __future__ import annotations

from typing import Any

import numpy as np

from covey import _core
from covey._arrays import to_rows
from covey._base import Estimator
from covey._errors import DataError, problem
from covey._estimators import _Inertia, _Memberships
from covey._labels import to_codes
from covey._parameters import (
    BalancedKMeansParameters,
    EnsembleClusteringParameters,
    RivalLearningParameters,
    RoughKMeansParameters,
)


class RoughKMeans(RoughKMeansParameters, _Memberships):
    """k-means with boundaries. `predict_proba` shares a doubtful row equally among its clusters."""

    _family = "RoughKMeans"


class BalancedKMeans(BalancedKMeansParameters, _Inertia):
    """k-means with equal, or bounded, sizes. `labels_` keep the bounds; `predict` knows none."""

    _family = "BalancedKMeans"


class RivalLearning(RivalLearningParameters, _Inertia):
    """Starts with n_clusters centres, and keeps as many as the rows need."""

    _family = "RivalLearning"


class EnsembleClustering(EnsembleClusteringParameters, Estimator):
    """One clustering from many. `predict` gives the nearest mean, which `labels_` need not.

    With n_clusters=None, dsce and mdsce find a number themselves. mdsce also sets `front_`.
    """

    _family = "EnsembleClustering"
    init = None
    front_: Any

    def _fitter_and_start(
        self, init: object, names: list[str]
    ) -> tuple[_core.Fitter, _core.Rows | None]:
        fitter, _ = super()._fitter_and_start(None, names)
        if self.members is None:
            return fitter, None
        columns = [to_codes(labels, "members", negative_is_none=True) for labels in self.members]
        if len({len(column) for column in columns}) != 1:
            remedy = "give a list of labellings, each with one label for each row"
            raise DataError(problem("members", "there are none, or their lengths differ", remedy))
        return fitter, to_rows(np.array(columns, np.float64).T, "members")
