"""The rows that the CPU benchmarks run on."""

import csv
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
CACHE = Path(__file__).parents[1] / "build/bench"
ENCODER = "Xenova/all-MiniLM-L6-v2"


def mixture(n: int, d: int, k: int, dtype: str = "float32", spread: float = 0) -> Rows:
    """k unit Gaussians, near enough to overlap in any number of dimensions."""
    random = np.random.default_rng(1)
    spread = spread or max(1.5 * k ** (1 / d) if d <= 3 else 0, 6 / np.sqrt(d))
    rows: Rows = random.standard_normal((n, d), np.float32).astype(dtype, copy=False)
    rows += (spread * random.standard_normal((k, d))).astype(dtype)[random.integers(k, size=n)]
    return rows


def blobs(n: int, d: int, k: int, dtype: str = "float32") -> Rows:
    """Far enough apart that fuzzy c-means at m = 2 does not collapse."""
    return mixture(n, d, k, dtype, spread=10)


def uniform(n: int, d: int, _k: int, dtype: str = "float32") -> Rows:
    return np.random.default_rng(2).random((n, d)).astype(dtype)


def distinct_rows(rows: Rows, k: int) -> Rows:
    drawn = rows[np.random.default_rng(3).choice(len(rows), min(len(rows), 20 * k), replace=False)]
    first = np.unique(drawn, axis=0, return_index=True)[1]
    return np.ascontiguousarray(drawn[np.sort(first)[:k]])


def public(name: str) -> Rows:
    folder = Path(os.environ["COVEY_DATA"])
    if name == "photograph":
        from PIL import Image

        return np.asarray(Image.open(folder / "formats/rocket.jpg"), np.float32).reshape(-1, 3)
    if name == "embeddings":
        return embeddings(folder / "text/reuters-r8-test.csv")
    import pandas as pd

    table = pd.read_csv(folder / f"numeric/{name}.csv").drop(columns="class")
    return np.ascontiguousarray(table, np.float32)


def embeddings(texts: Path, words: int = 10) -> Rows:
    """all-MiniLM-L6-v2's unit vectors of each run of ten words."""
    stored = CACHE / "embeddings.npy"
    if not stored.exists():
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        with texts.open() as file:
            stories = [max(row, key=len).split() for row in csv.reader(file)]
        runs = {
            " ".join(s[i : i + words]) for s in stories for i in range(0, len(s) - words, words)
        }
        passages = sorted(runs)
        tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
        tokenizer.enable_padding()  # to the longest, not to the file's fixed length
        model = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
        parts = []
        for first in range(0, len(passages), 32):
            tokens = tokenizer.encode_batch(passages[first : first + 32])
            ids = np.array([one.ids for one in tokens])
            mask = np.array([one.attention_mask for one in tokens])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            parts.append((model.run(None, inputs)[0] * mask[..., None]).sum(axis=1))
        vectors = np.concatenate(parts).astype(np.float32)
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(stored, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    return np.asarray(np.load(stored))
