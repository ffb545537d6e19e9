"""Segments a table of customers, and labels new ones with the saved model. Needs pandas."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import covey

draws = np.random.default_rng(0)
kinds = np.array([[24, 28_000, 2], [41, 95_000, 9], [67, 41_000, 4]])
values = kinds[draws.integers(3, size=900)] * draws.normal(1, 0.08, size=(900, 3))
customers = pd.DataFrame(values, columns=["age", "income", "orders"])

# Without scaling, income would drown the other columns.
segments = covey.KMeans(n_clusters=3, scale="standard", random_state=0).fit(customers)
print(pd.DataFrame(segments.cluster_centers_, columns=segments.feature_names_in_).round())

with tempfile.TemporaryDirectory() as folder:
    segments.save(Path(folder) / "segments.covey")  # `covey predict` reads this file too
    model = covey.load(Path(folder) / "segments.covey")

newcomer = pd.DataFrame({"name": ["Ada"], "orders": [8], "income": [90_000], "age": [38]})
(segment,) = model.predict(newcomer)
print(f"Ada joins the segment of those in their {model.cluster_centers_[segment, 0] // 10:.0f}0s")
