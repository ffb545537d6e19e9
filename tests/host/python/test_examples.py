import pytest

PRINTS = {
    "customers.py": "in their 40s",
    "embeddings.py": "mean cosine distance to the centre: 0.3",
    "memberships.py": "[0. 0.]: its largest membership is 0.5",
}


@pytest.mark.parametrize("name", PRINTS)
def test_an_example_runs(python, repository, name):
    assert PRINTS[name] in python(repository / "examples" / name)
