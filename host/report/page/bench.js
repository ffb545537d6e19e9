function showBench(page, bench) {
  const {sizes, device} = bench;
  const warnings = bench.why_no_gpu ? [`No GPU is usable: ${bench.why_no_gpu}`] : [];
  addHeading(page, `${bench.algorithm}: ${device ? `cpu against ${device}` : "cpu"}`, {
    k: bench.k, features: bench.dims, "CPU threads": bench.threads, "fits at each size": bench.repeats,
    [`${device} starts in`]: device && `${shown(bench.start_seconds, 3)} s`,
    [`${device} wins from`]: device && (bench.wins_from_rows ? `${shown(bench.wins_from_rows)} rows` : "no size timed"),
  }, [...warnings, ...bench.warnings]);

  const times = [["cpu", "cpu_seconds"]];
  if (device) times.push([device, "device_seconds"], [`${device}, no upload`, "device_seconds_without_upload"]);
  const column = (key) => sizes.map((size) => size[key]);
  const curve = ([name, key], index) => ({
    x: column("rows"), y: column(key), name: label(name),
    mode: "lines+markers", line: {color: colorOf(index), dash: index === 2 ? "dot" : "solid"},
  });
  const cards = addCards(page);
  addChart(cards, {title: "Time by size"}, () => ({
    traces: times.map(curve),
    layout: {xaxis: logAxis("rows", column("rows")),
             yaxis: logAxis("median seconds", times.flatMap(([, key]) => column(key))),
             showlegend: true, legend: {orientation: "h", y: 1.02, yanchor: "bottom"}},
  }));
  if (device) {
    addChart(cards, {title: "Speed-up"}, () => ({
      traces: [curve([device, "speed_up"], 1)],
      layout: {xaxis: logAxis("rows", column("rows")),
               yaxis: axis(`cpu time / ${device} time`, {rangemode: "tozero"})},
    }));
  }
  addTable(cards, {
    title: "Median seconds",
    header: ["rows", ...times.map(([name]) => name), ...(device ? ["speed-up", "results"] : [])],
    rows: sizes.map((size) => [
      size.rows, ...times.map(([, key]) => shown(size[key], 3)),
      ...(device ? [shown(size.speed_up, 3), size.identical ? "identical" : "differ"] : []),
    ]),
  });
}
