"""Other libraries' arrays: real ones if they are installed, and stand-ins on an emulated GPU."""

from pathlib import Path

import numpy as np
import pytest

from covey import KMeans


def test_on_an_emulated_gpu(python, repository):
    cases = Path(__file__).with_name("on_emulated_gpu.py")
    package = f"pythonpath={repository / 'build/python-emulated'}"
    process = python.start("-m", "pytest", "-q", "-p", "no:cacheprovider", "-o", package, cases)
    out, err = process.communicate(timeout=600)
    assert process.returncode == 0, out + err


def torch_array(torch, values, dtype):
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return torch.tensor(values, device=device).to(getattr(torch, dtype)).requires_grad_()


def other_array(library, values, dtype):
    return library.asarray(values, getattr(library, dtype))


@pytest.mark.parametrize("name", ["torch", "jax.numpy", "cupy"])
def test_a_library_gets_its_own_arrays_back(name):
    library = pytest.importorskip(name)
    x = np.random.default_rng(0).integers(0, 100, (200, 4)).astype("f4")
    expected = KMeans(3, init=x[:3]).fit(x)
    for dtype in filter(vars(library).get, ["float32", "float16", "bfloat16"]):
        given = (torch_array if name == "torch" else other_array)(library, x, dtype)
        km = KMeans(3, init=given[:3]).fit(given, sample_weight=given[:, 0] * 0 + 1)
        for result in (km.labels_, km.cluster_centers_, km.predict(given), km.transform(given)):
            assert (type(result), result.device) == (type(given), given.device)
        assert km.cluster_centers_.tolist() == expected.cluster_centers_.tolist()
        assert km.predict(given).tolist() == expected.labels_.tolist()
