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


def test_bench_shows_what_auto_predicts(covey):
    flags = ["-k", 3, "--rows", 3000, "--device", "cpu", "--repeats", 1, "--n-init", 2]
    few, more = (covey.json("bench", *flags, "--max-iter", limit)["sizes"] for limit in (4, 9))
    assert [size["predicted"]["passes"] for size in (few[0], more[0])] == [10, 20]
    seconds = [size["predicted"]["cpu_seconds"] for size in [*few, more[-1]]]
    assert 0 < seconds[0] < seconds[1] < seconds[2] < seconds[3]
    assert "predicted" in covey("bench", *flags).stdout


def test_covey_disable_narrows_the_instructions_and_refuses_other_names(covey, monkeypatch):
    monkeypatch.setenv("COVEY_DISABLE", "avx512,vnni")
    assert not covey.json("devices")["cpu"]["instructions"].startswith("AVX3")
    monkeypatch.setenv("COVEY_DISABLE", "avx9")
    covey.refuses("bench", "b.csv", "-k", 2, status=2)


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
