def test_bench_compares_devices_at_three_sizes_and_writes_nothing(covey):
    before = covey.snapshot()
    flags = ["-k", 3, "--rows", 3000, "--dims", 2, "--device", "reference", "--repeats", 1]
    report = covey.json("bench", *flags)
    assert [size["rows"] for size in report["sizes"]] == [30, 300, 3000]
    for size in report["sizes"]:
        assert size["identical"]
        assert size["speed_up"] == size["cpu_seconds"] / size["device_seconds"]
    assert "identical" in covey("bench", *flags).stdout
    assert covey.snapshot() == before


def test_bench_takes_a_file_and_any_method(covey):
    flags = ["--algorithm", "fcm", "--row-counts", "4,100", "--device", "reference"]
    report = covey.json("bench", "b.csv", "-k", 2, *flags)
    assert [size["rows"] for size in report["sizes"]] == [4, 6]
    assert "only 6 rows" in report["warnings"][0]
    assert all(abs(size["objective_ratio"] - 1) < 1e-9 for size in report["sizes"])


def test_bench_says_why_it_has_no_gpu_to_compare(covey, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "no GPU is usable" in covey("bench", "b.csv", "-k", 2).stdout
    covey.refuses("bench", "b.csv", "-k", 2, "--device", "cuda", status=4)
