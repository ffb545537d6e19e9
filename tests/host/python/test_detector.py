"""AnomalyDetector."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import covey


def traffic(seed):
    random = np.random.default_rng(seed)
    columns = {
        "sent": random.normal(size=300),
        "protocol": random.choice(["tcp", "udp"], 300),
        "port": random.choice([22, 80], 300),
    }
    frame = pd.DataFrame(columns)
    frame.loc[:2, "sent"] = 12.0
    frame.loc[3, "port"] = 23
    return frame


def test_it_agrees_with_a_run_and_with_its_copies(tmp_path):
    train, test = traffic(0), traffic(1)
    detector = covey.AnomalyDetector(10, categorical="port").fit(train)
    alarms = detector.detect(test[["port", "sent", "protocol"]])
    assert alarms.flags[:4].all()
    assert alarms.flags[4:].mean() < 0.06
    assert np.array_equal(alarms.flags, -detector.score_samples(test) > detector.threshold_)

    train.to_csv(tmp_path / "train.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False)
    data = {"path": tmp_path / "train.csv", "categorical": ["port"]}
    covey.run({"data": data}, test=tmp_path / "test.csv", k=10, out=tmp_path / "o")
    detector.save(tmp_path / "saved")
    for other in (
        covey.load(tmp_path / "o"),
        covey.load(tmp_path / "saved"),
        pickle.loads(pickle.dumps(detector)),
        clone(detector).fit(train),
    ):
        assert np.array_equal(other.detect(test).scores, alarms.scores)


def test_arrays_weights_and_the_truth():
    x = np.r_[np.random.default_rng(0).normal(size=(200, 2)), np.full((200, 2), 9)]
    is_attack = np.arange(400) >= 200
    supervised = covey.AnomalyDetector(5, labeling="majority")
    search = covey.AnomalyDetector(5, algorithm="pso-kmeans", options={"population": 4})
    for detector in (supervised.fit(x, is_attack), search.fit(x, sample_weight=~is_attack)):
        assert (detector.predict(x) == -1).sum() == 206
    with pytest.raises(covey.DataError, match="true for an attack"):
        supervised.fit(x)
    with pytest.raises(covey.NotFittedError):
        covey.AnomalyDetector().detect(x)
