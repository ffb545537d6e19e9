"""Clusters float16 embeddings by direction, where they lie: on the GPU if PyTorch has one."""

import importlib.util
from typing import Any

import numpy as np

import covey

draws = np.random.default_rng(0)
topics = draws.normal(size=(20, 128))
embeddings: Any = (topics[np.arange(10_000) % 20] + draws.normal(size=(10_000, 128))).astype("f2")
if importlib.util.find_spec("torch"):
    import torch

    embeddings = torch.as_tensor(embeddings, device="cuda" if torch.cuda.is_available() else "cpu")

km = covey.KMeans(n_clusters=20, metric="cosine", random_state=0, verbose=True).fit(embeddings)
print(f"ran on {km.device_}; the labels are a {type(km.labels_).__name__}")
print(f"mean cosine distance to the centre: {km.inertia_ / len(embeddings):.1f}")
