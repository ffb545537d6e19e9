"""Arrays on a GPU. test_gpu_arrays.py runs this with the package that has an emulated one."""

import contextlib
import importlib.util
import sys
import types

import ml_dtypes
import numpy as np
import pytest

from covey import DataError, FuzzyCMeans, KMeans, PopulationClustering, _core, fitness

spec = importlib.util.spec_from_file_location("emulated_gpu", _core.__file__)
emulated_gpu = importlib.util.module_from_spec(spec)
spec.loader.exec_module(emulated_gpu)


class GpuArray:
    """As the array API standard describes one. JAX's are such."""

    device = "gpu 0"

    def __init__(self, values, device=device):
        assert device == self.device
        self.values, self.shape, self.streams = values, values.shape, []

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream=None):
        self.streams.append(stream)
        is_bfloat16 = self.values.dtype == ml_dtypes.bfloat16
        return emulated_gpu.upload(
            self.values.view("u2") if is_bfloat16 else self.values, is_bfloat16
        )

    def __array_namespace__(self):
        return types.SimpleNamespace(asarray=type(self))

    def __array__(self, dtype=None, copy=None):
        return self.values


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "u1", ml_dtypes.bfloat16])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_fit_runs_on_the_gpu_and_is_that_of_the_host(blobs, dtype, order):
    x = (4 * blobs + 100).astype(dtype, order=order)
    weights, given = np.arange(300.0) % 3, GpuArray(x)
    options = {"n_clusters": 4, "n_init": 1, "random_state": 0, "scale": "standard"}
    on_host = KMeans(**options).fit(x, sample_weight=weights)
    on_gpu = KMeans(**options).fit(given, sample_weight=GpuArray(weights))
    assert (on_host.device_, on_gpu.device_, on_gpu.inertia_) == ("cpu", "cuda", on_host.inertia_)
    assert (on_gpu.cluster_centers_.values == on_host.cluster_centers_).all()
    assert (on_gpu.labels_.values == on_host.labels_).all()
    assert (on_gpu.predict(given).values == on_host.labels_).all()
    assert (on_gpu.predict(x) == on_host.labels_).all()
    np.testing.assert_allclose(on_gpu.transform(given).values, on_host.transform(x), rtol=1e-6)
    assert given.streams == [1, 1, 1]  # the legacy default stream


def test_one_row_batches_and_the_other_methods(blobs):
    x = blobs[:60].astype("f4")
    km = KMeans(3, init=GpuArray(x[:3])).fit(x)
    assert km.predict(GpuArray(x[:1])).values.tolist() == [0]
    batch = x.reshape(2, 30, 4)
    fits = [KMeans(3, n_init=1, random_state=0).fit(each) for each in (batch, GpuArray(batch))]
    assert (fits[0].labels_ == fits[1].labels_.values).all()
    for kind in (FuzzyCMeans, PopulationClustering):
        host, gpu = (kind(3, init=x[:3], max_iter=2).fit(each) for each in (x, GpuArray(x)))
        assert gpu.objective_ == pytest.approx(host.objective_, rel=1e-4)
        assert gpu.predict_proba(GpuArray(x)).values.sum() == pytest.approx(60)
    sets = x[:6].reshape(2, 3, 4)
    assert fitness(GpuArray(x), GpuArray(sets)).values == pytest.approx(fitness(x, sets), rel=1e-4)


def test_what_the_gpu_cannot_take(blobs):
    with pytest.raises(TypeError, match="convert it to float32"):
        KMeans(2).fit(GpuArray(blobs.astype(int)))
    blobs[7, 2] = np.nan
    with pytest.raises(DataError, match="row 7, column 2"):
        KMeans(2).fit(GpuArray(blobs))


def test_cupy_is_asked_on_its_own_device(monkeypatch, two_groups):
    entered = []

    class Device(contextlib.AbstractContextManager):
        def __enter__(self):
            entered.append(self)

        def __exit__(self, *_):
            entered.pop()

    class CupyArray(GpuArray):
        device = Device()

        def __init__(self, values):
            super().__init__(values, self.device)
            self.made_on_device = bool(entered)

        def __dlpack__(self, *, stream=None):
            assert entered
            return super().__dlpack__(stream=stream)

    cupy = types.SimpleNamespace(ndarray=CupyArray, asarray=CupyArray)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    labels = KMeans(2, init=[[0], [12]]).fit_predict(CupyArray(two_groups))
    assert (labels.values.tolist(), labels.made_on_device) == ([0, 0, 0, 1, 1, 1], True)
