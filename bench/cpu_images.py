"""A 12-megapixel photograph from file to file, beside scikit-learn and OpenCV.

Usage: cpu_images.py [jpg] [png] [--repeats N]. COVEY_DATA names the public data.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from cpu_race import REPEATS, race, table
from numpy.typing import NDArray
from sklearn.cluster import KMeans

K = 16
PROGRAM = os.environ.get("COVEY_BIN", str(Path(__file__).parents[1] / "build/covey"))


def photograph() -> NDArray[np.uint8]:
    """4000 x 3000: both public photographs, enlarged side by side, with a sensor's noise.

    Without the noise it would have far fewer colours, and compress far better, than a real one.
    """
    folder = Path(os.environ["COVEY_DATA"], "formats")
    parts = [
        cv2.resize(cv2.imread(str(folder / name)), (2000, 3000), interpolation=cv2.INTER_LANCZOS4)
        for name in ("astronaut.png", "rocket.jpg")
    ]
    noise = 3 * np.random.default_rng(0).standard_normal((3000, 4000, 3), np.float32)
    noisy: NDArray[np.uint8] = np.rint(np.hstack(parts) + noise).clip(0, 255).astype(np.uint8)
    return noisy


def with_covey(source: Path, out: Path, *flags: str) -> None:
    words = [PROGRAM, "fit", source, "-k", str(K), "--out", out, "--quiet", *flags]
    subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


def by_scikit_learn(rows: NDArray[np.float32]) -> tuple[Any, Any]:
    model = KMeans(K, random_state=0).fit(rows)
    return model.labels_, model.cluster_centers_


def by_opencv(rows: NDArray[np.float32]) -> tuple[Any, Any]:
    """It stops as in OpenCV's tutorial: after 10 iterations, or at a shift of 1."""
    cv2.setRNGSeed(0)
    criteria = (cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 10, 1.0)
    _, labels, centers = cv2.kmeans(rows, K, None, criteria, 1, cv2.KMEANS_PP_CENTERS)
    return labels.ravel(), centers


def with_peer(cluster: Any, source: Path, out: Path) -> None:
    """OpenCV reads and writes for both, since it does so faster than Pillow."""
    image = cv2.imread(str(source))
    labels, centers = cluster(image.reshape(-1, 3).astype(np.float32))
    labels = labels.astype(np.uint8).reshape(image.shape[:2])
    out.mkdir()
    cv2.imwrite(str(out / "segmented.png"), np.rint(centers).astype(np.uint8).take(labels, axis=0))
    cv2.imwrite(str(out / "labels.png"), labels)


def rows_for(source: Path, repeats: int) -> Iterator[list[object]]:
    def in_new_folder(work: Any, *flags: str) -> Path:
        out = Path(tempfile.mkdtemp(dir=source.parent), "out")
        work(source, out, *flags)
        return out

    works = {
        "covey": partial(in_new_folder, with_covey),
        "covey `--no-label-table`": partial(in_new_folder, with_covey, "--no-label-table"),
        "scikit-learn": partial(in_new_folder, partial(with_peer, by_scikit_learn)),
        "OpenCV": partial(in_new_folder, partial(with_peer, by_opencv)),
    }
    image = cv2.imread(str(source))
    for timing in race(works, repeats):
        segmented = cv2.imread(str(timing.result / "segmented.png"))
        error = cv2.norm(image, segmented, cv2.NORM_L2SQR) / (image.size / 3)
        yield [source.suffix[1:].upper(), timing.name, f"{timing.seconds:.2f}", f"{error:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=["jpg", "png"])
    parser.add_argument("--repeats", type=int, default=REPEATS)
    arguments = parser.parse_args()
    for extension in arguments.formats:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, f"photo.{extension}")
            cv2.imwrite(str(source), photograph())
            colors = len(np.unique(cv2.imread(str(source)).reshape(-1, 3) @ [65536, 256, 1]))
            print(f"{source.name}: {source.stat().st_size / 1e6:.1f} MB, {colors} colours")
            table(["file", "program", "seconds", "error"], rows_for(source, arguments.repeats))


if __name__ == "__main__":
    main()
