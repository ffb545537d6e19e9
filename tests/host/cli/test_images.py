"""Segmenting images."""

import gzip
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

COLORS = np.array([[255, 0, 0], [0, 0, 255], [255, 255, 255], [9, 130, 77]], np.uint8)
PATTERN = np.random.default_rng(0).integers(4, size=(7, 11))
FLAG = COLORS[PATTERN]


def chunk(kind, content):
    return (
        struct.pack(">I", len(content))
        + kind
        + content
        + zlib.crc32(kind + content).to_bytes(4, "big")
    )


def write_png(name, pixels, chunks=b"", kind=None):
    pixels = np.atleast_3d(pixels)
    height, width, samples = pixels.shape
    kind = [0, 4, 2, 6][samples - 1] if kind is None else kind
    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, kind)
    lines = b"".join(b"\0" + line.astype(f">u{pixels.itemsize}").tobytes() for line in pixels)
    body = chunk(b"IHDR", header) + chunks + chunk(b"IDAT", zlib.compress(lines))
    Path(name).write_bytes(b"\x89PNG\r\n\x1a\n" + body + chunk(b"IEND", b""))


def read_png(name):
    """As [height, width, samples], with any palette applied. It knows the filters None and Sub."""
    rest, chunks = Path(name).read_bytes()[8:], {}
    while rest:
        size, kind = struct.unpack(">I4s", rest[:8])
        assert rest[: size + 12] == chunk(kind, rest[8 : size + 8])
        chunks[kind] = chunks.get(kind, b"") + rest[8 : size + 8]
        rest = rest[size + 12 :]
    width, height, bits, kind = struct.unpack(">IIBB3x", chunks[b"IHDR"])
    lines = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    data = lines[:, 1:].reshape(height, width, -1)
    data = np.where(lines[:, :1, None] == 1, data.cumsum(1, np.uint8), data)
    if kind != 3:
        return data.view(f">u{bits // 8}")
    palette = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)
    if b"tRNS" in chunks:
        palette = np.c_[palette, np.frombuffer(chunks[b"tRNS"], np.uint8)]
    return palette[data[..., 0]]


def exif(orientation, order=">"):
    start = b"MM" if order == ">" else b"II"
    return start + struct.pack(f"{order}HIHHHIHxxI", 42, 8, 1, 0x112, 3, 1, orientation, 0)


def photo(height=40, width=50):
    return 16 * np.random.default_rng(1).integers(10, size=(height, width, 3), dtype=np.uint8)


def with_alpha(pixels):
    alpha = np.random.default_rng(2).choice([51, 255], PATTERN.shape)
    return np.dstack([pixels, alpha * (np.iinfo(pixels.dtype).max // 255)]).astype(pixels.dtype)


DEEP = FLAG.astype(np.uint16) * 250 + 3
KINDS = {
    "rgb": FLAG,
    "grey": (PATTERN * 60).astype(np.uint8)[..., None],
    "rgb 16": DEEP,
    "grey 16": (PATTERN * 20001).astype(np.uint16)[..., None],
    "rgba": with_alpha(FLAG),
    "rgba 16": with_alpha(DEEP),
    "grey with alpha": with_alpha((PATTERN * 60).astype(np.uint8)),
}


@pytest.mark.parametrize("flags", [[], ["--color-space", "lab"], ["--spatial-weight", 0.01]])
@pytest.mark.parametrize("kind", KINDS)
def test_an_image_of_k_colours_comes_back_unchanged(covey, kind, flags):
    write_png("a.png", KINDS[kind])
    result = covey.json("fit", "a.png", "-k", 4, *flags, "--out", "o")
    assert np.array_equal(read_png("o/segmented.png"), KINDS[kind])
    labels = read_png("o/labels.png").ravel()
    assert labels.tolist() == list(map(int, covey.column("o/labels.csv", "cluster")))
    assert result["sizes"] == np.bincount(labels).tolist()
    assert covey.column("o/palette.csv", "pixels") == list(map(str, result["sizes"]))
    covey("predict", "o", "a.png", "--out", "p")
    for name in ("segmented.png", "labels.png", "labels.csv", "palette.csv"):
        assert Path("p", name).read_bytes() == Path("o", name).read_bytes()


def test_a_palette_and_its_transparent_colour(covey):
    chunks = chunk(b"PLTE", COLORS.tobytes()) + chunk(b"tRNS", b"\0")
    write_png("a.png", PATTERN.astype(np.uint8), chunks, kind=3)
    assert covey.json("fit", "a.png", "-k", 3, "--out", "o")["objective"] == 0
    assert set(covey.column("o/palette.csv", "hex")) == {"#0000ff", "#ffffff", "#09824d"}
    assert np.array_equal(read_png("o/segmented.png")[..., 3] == 0, PATTERN == 0)


def test_lab_has_the_published_values(covey):
    write_png("a.png", FLAG)
    covey("fit", "a.png", "-k", 4, "--color-space", "lab", "--format", "npy", "--out", "o")
    centers = np.load("o/centers.npy")[np.load("o/labels.npy")]
    for index, lab in enumerate([(53.24, 80.09, 67.20), (32.30, 79.19, -107.86), (100, 0, 0)]):
        assert centers[PATTERN.ravel() == index][0] == pytest.approx(lab, abs=0.01)


@pytest.mark.parametrize("table", ["csv", "npy"])
def test_merged_colours_give_the_fit_of_all_pixels(covey, table):
    pixels = np.random.default_rng(1).integers(32, size=(300, 1000, 3), dtype=np.uint8)
    write_png("a.png", pixels)
    np.save("a.npy", pixels.reshape(-1, 3))
    np.save("start.npy", pixels[0, :5])
    flags = ["--init", "start.npy", "--tol", 0, "--max-iter", 4, "--format", table]
    merged = covey.json("fit", "a.png", *flags, "--out", "m")
    plain = covey.json("fit", "a.npy", *flags, "--out", "p")
    assert "merged" in merged["notes"][0]
    assert merged["objective"] == pytest.approx(plain["objective"], rel=1e-12)
    assert [merged[key] for key in ("rows", "rows_used", "sizes")] == [
        300000,
        300000,
        plain["sizes"],
    ]
    assert Path(f"m/labels.{table}").read_bytes() == Path(f"p/labels.{table}").read_bytes()
    assert np.bincount(read_png("m/labels.png").ravel()).tolist() == plain["sizes"]
    covey("fit", "a.png", *flags, "--threads", 1, "--out", "one")
    assert Path("one/segmented.png").read_bytes() == Path("m/segmented.png").read_bytes()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_and_masks_are_upright(covey, orientation):
    turns = {3: 2, 4: 2, 5: -1, 6: -1, 7: 1, 8: 1}.get(orientation, 0)
    upright = np.rot90(FLAG, turns)[:, :: -1 if orientation in (2, 4, 5, 7) else 1]
    write_png("a.png", FLAG, chunk(b"eXIf", exif(orientation, "<>"[orientation % 2])))
    mask = np.ones(upright.shape[:2], np.uint8)
    mask[0, :2] = 0
    write_png("mask.png", mask)
    result = covey.json("fit", "a.png", "-k", 4, "--mask", "mask.png", "--out", "o")
    assert (result["image"]["height"], result["image"]["width"]) == mask.shape
    assert np.array_equal(
        read_png("o/segmented.png"), np.dstack([upright, 255 * mask]) * mask[..., None]
    )


def test_a_jpeg_is_turned_and_damaged_exif_is_not_read(covey, public_data):
    jpeg = (public_data / "formats/rocket.jpg").read_bytes()
    for name, tags in [("turned", exif(6)), ("cut", exif(6)[:19])]:
        marker = b"\xff\xe1" + struct.pack(">H", len(tags) + 8) + b"Exif\0\0" + tags
        Path(name).write_bytes(jpeg[:2] + marker + jpeg[2:])
        covey("fit", name, "-k", 3, "--format", "npy", "--out", f"{name}-out")
    assert np.array_equal(
        read_png("turned-out/labels.png"), np.rot90(read_png("cut-out/labels.png"), -1)
    )
    assert np.array_equal(np.load("turned-out/labels.npy"), np.load("cut-out/labels.npy"))


@pytest.mark.parametrize("flags", [[], ["--distances"], ["--algorithm", "pso", "--max-iter", 3]])
def test_a_mask_leaves_pixels_out(covey, flags):
    inside = PATTERN < 2
    write_png("a.png", FLAG)
    write_png("mask.png", inside.astype(np.uint8))
    result = covey.json("fit", "a.png", "-k", 2, "--mask", "mask.png", *flags, "--out", "o")
    assert (result["objective"], result["rows"], result["rows_used"]) == (0, 77, inside.sum())
    assert np.array_equal(read_png("o/labels.png")[..., 0] != 255, inside)
    assert [
        cell != "" for cell in covey.column("o/labels.csv", "cluster")
    ] == inside.ravel().tolist()
    assert covey.json("run", "o/config.resolved.json", "--out", "p")["sizes"] == result["sizes"]


def test_position_splits_equal_colours(covey):
    write_png("a.png", np.zeros((4, 20), np.uint8))
    covey("fit", "a.png", "-k", 2, "--spatial-weight", 2, "--out", "o")
    assert sorted(map(float, covey.column("o/centers.csv", "x"))) == [4.5 * 25.5, 14.5 * 25.5]
    write_png("large.png", np.zeros((8, 40), np.uint8))
    covey("predict", "o", "large.png", "--out", "p")
    assert np.array_equal(read_png("p/labels.png")[::2, ::2], read_png("o/labels.png"))


def test_a_model_reads_images_of_other_depths(covey):
    write_png("a.png", FLAG)
    write_png("deep.png", FLAG.astype(np.uint16) * 257)
    write_png("grey.png", np.full((2, 2), 250, np.uint8))
    covey("fit", "a.png", "-k", 4, "--out", "o")
    covey("predict", "o", "deep.png", "--top", 2, "--out", "deep")
    assert np.array_equal(read_png("deep/segmented.png"), read_png("deep.png"))
    covey("predict", "o", "grey.png", "--out", "grey")
    assert (read_png("grey/segmented.png") == 255).all()


def test_many_clusters_take_wider_labels(covey):
    write_png("a.png", photo())
    covey("fit", "a.png", "-k", 300, "--n-init", 1, "--format", "npy", "--out", "o")
    labels = np.load("o/labels.npy")
    assert np.array_equal(read_png("o/labels.png").ravel(), labels)
    assert (
        np.abs(read_png("o/segmented.png").reshape(-1, 3) - np.load("o/centers.npy")[labels]).max()
        <= 0.5
    )


def test_methods_that_count_rows_count_pixels(covey):
    pixels = photo(8, 10) // 64 * 64
    write_png("a.png", pixels)
    fit = ["fit", "a.png", "-k", 4, "--overwrite", "--out", "o", "--algorithm"]
    assert covey.json(*fit, "balanced-kmeans")["sizes"] == [20] * 4
    medoids = covey.json(*fit, "pam", "--format", "npy")["medoids"]
    assert np.array_equal(pixels.reshape(-1, 3)[medoids], np.load("o/centers.npy"))
    write_png("a.png", FLAG)
    assert covey.json("fit", "a.png", "-k", 6)["objective"] == 0


def test_an_image_is_still_a_table(covey):
    write_png("a.png", FLAG)
    Path("a.gz").write_bytes(gzip.compress(Path("a.png").read_bytes()))
    assert "segmented.png" in covey.json("fit", "a.gz", "-k", 2)["files"]
    assert covey.json("fit", "a.png", "a.gz", "-k", 2)["rows"] == 154
    result = covey.json("fit", "a.png", "-k", 2, "--columns", "red,blue")
    assert result["features"] == ["red", "blue"]
    assert "segmented.png" not in result["files"]


def test_wrong_images_and_options_are_refused(covey):
    write_png("a.png", FLAG)
    write_png("small.png", FLAG[:3])
    write_png("black.png", 0 * FLAG)
    write_png("clear.png", 0 * with_alpha(FLAG))
    Path("cut.png").write_bytes(Path("a.png").read_bytes()[:-40])
    fit = ["fit", "a.png", "-k", 2]
    assert "11 x 3 pixels" in covey.refuses(*fit, "--mask", "small.png", status=3)
    assert "no pixel" in covey.refuses(*fit, "--mask", "black.png", status=3)
    assert "no PNG or JPEG" in covey.refuses(*fit, "--mask", "b.csv", status=3)
    assert "transparent" in covey.refuses("fit", "clear.png", "-k", 1, status=3)
    assert "cut short" in covey.refuses("fit", "cut.png", "-k", 1, status=3)
    for flags in (["--color-space", "lab"], ["--no-label-table"]):
        assert flags[0] in covey.refuses("fit", "b.csv", "-k", 2, *flags, status=2)
    write_png("labels.png", FLAG)
    assert "exists already" in covey.refuses(*fit, "--out", ".", status=2)
    masked = [*fit, "--mask", "labels.png", "--out", ".", "--overwrite"]
    assert "reads the file" in covey.refuses(*masked, status=2)


def test_the_config_finds_its_discs(covey, repository):
    result = covey.json("run", repository / "configs/image.json", "--out", "o")
    assert "labels.csv" not in result["files"]
    assert len(set(read_png("o/labels.png")[[0, 18, 30, 16], [0, 16, 38, 57], 0])) == 4
