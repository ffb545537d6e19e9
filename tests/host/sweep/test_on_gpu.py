import os
import subprocess
import sys


def test_runs_that_share_the_rows_on_a_gpu_are_those_of_the_cpu(sweep, repository):
    algorithms = [{"name": name, "max_iter": 2} for name in ("kmeans", "pso", "pam")]
    config = sweep.write(
        algorithms=algorithms,
        algorithm={"n_init": 1, "population": 4, "polish": False},
        preprocess=[{}, {"scale": "standard"}],
        compute=[{"device": "cpu"}, {"device": "cuda"}],
    )
    emulated = os.environ | {"PYTHONPATH": str(repository / "build/python-emulated")}
    subprocess.run([sys.executable, "-m", "covey", "run", config], env=emulated, check=True)
    assert [line["ran_on"] for line in sweep.lines()] == 6 * ["cpu", "cpu", "cuda", "cuda"]
    on_cpu, on_gpu = sweep.numbers("common_objective").reshape(6, 2, 2).transpose(1, 0, 2)
    assert (on_cpu == on_gpu).all()
