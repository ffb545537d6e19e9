function addSheets(cards, sheets) {
  for (const sheet of sheets) {
    const more = sheet.rows_left_out > 0 ? ` summary.csv has ${shown(sheet.rows_left_out)} more lines.` : "";
    addTable(cards, {...sheet, note: sheet.note + more});
  }
}

function addRanks(cards, ranks, colors, height) {
  if (ranks.length === 0) return;
  addChart(cards, {
    title: "Mean ranks", height,
    note: "Lower is better. A pale bar differs from the best at the 5% level, after Holm's correction.",
  }, () => ({
    traces: [{
      type: "bar", orientation: "h", x: ranks.map(({rank}) => rank), y: indicesOf(ranks),
      texttemplate: "%{x:.2f}", textposition: "outside", cliponaxis: false, hoverinfo: "x",
      marker: {color: ranks.map(({name, differs}) => faded(colors(name), differs ? 0.3 : 1))},
    }],
    layout: {xaxis: axis("mean rank"), margin: {l: 50, r: 40, t: 15, b: 45},
             yaxis: namedAxis(ranks.map(({name}) => name), {autorange: "reversed"})},
  }));
}

const heightFor = (list) => 110 + 32 * list.length;

function addBoxes(cards, contenders, measure, colors) {
  addChart(cards, {title: "Over the seeds", height: heightFor(contenders)}, () => ({
    traces: contenders.map(({name, values}, place) => ({
      type: "box", orientation: "h", x: values, y0: place, name: label(name), hoverinfo: "x",
      boxpoints: "all", jitter: 0.6, pointpos: 0, marker: {color: colors(name), size: 4}, line: {width: 1.2},
    })),
    layout: {xaxis: axis(measure),
             yaxis: namedAxis(contenders.map(({name}) => name), {range: [contenders.length - 0.5, -0.5]})},
  }));
}

// Gaps below this are rounding.
const leastGap = 1e-9;

function addCurves(cards, contenders, clock, best, colors) {
  const objective = contenders[0].objective_name;
  const title = clock === "seconds" ? "Convergence by time" : "Convergence by evaluations";
  const note = `The median of ${objective} over the seeds, and the band between its quartiles.`;
  const choice = best > 0 ? {text: "gap to the best", ticked: true} : undefined;
  addChart(cards, {title, note, choice, height: 340 + 10 * contenders.length}, (asGap) => {
    const placed = (values) => asGap ? values.map((value) => Math.max(value / best - 1, leastGap)) : values;
    const traces = contenders.flatMap(({name, [clock]: curve}, legendgroup) => [{
      x: [...curve.x, ...curve.x.toReversed()], y: placed([...curve.low, ...curve.high.toReversed()]),
      mode: "none", fill: "toself", fillcolor: faded(colors(name), 0.13),
      legendgroup, showlegend: false, hoverinfo: "skip",
    }, {
      x: curve.x, y: placed(curve.median), mode: curve.x.length > 1 ? "lines" : "markers",
      name: label(name), legendgroup, line: {color: colors(name)}, hoverlabel: {namelength: -1},
    }]);
    return {traces, layout: {
      xaxis: logAxis(clock, traces.flatMap(({x}) => x)),
      yaxis: asGap ? logAxis(`${objective} / best − 1`, traces.flatMap(({y}) => y)) : axis(objective),
      showlegend: true, legend: {orientation: "h", y: 1.02, yanchor: "bottom", tracegroupgap: 0},
    }};
  });
}

function addProblem(section, problem, rankBy, colors) {
  add(section, "h2", problem.title);
  const cards = addCards(section);
  addSheets(cards, problem.sheets);
  const {contenders} = problem;
  if (contenders.length === 0) return;
  if (contenders.length < problem.contender_count) {
    add(section, "p", `The charts show ${contenders.length} of ${shown(problem.contender_count)}.`, "note");
  }
  // A history holds its method's own objective, so each kind has its own charts.
  const iterating = contenders.filter((contender) => contender.evaluations);
  for (const kind of new Set(iterating.map((contender) => contender.objective_name))) {
    const alike = iterating.filter((contender) => contender.objective_name === kind);
    const reached = alike.map((contender) => contender.evaluations.low.at(-1));
    const best = kind === problem.objective_name ? problem.target : Math.min(...reached);
    for (const clock of ["evaluations", "seconds"]) addCurves(cards, alike, clock, best, colors);
  }
  addBoxes(cards, contenders, rankBy === "common_objective" ? problem.objective_name : rankBy, colors);
  addRanks(cards, problem.ranks, colors, heightFor(contenders));
}

function showSweep(page, sweep) {
  addHeading(page, sweep.title, {
    runs: sweep.runs, problems: sweep.problem_count, seeds: sweep.seeds,
    failed: sweep.failed || undefined, "still to do": sweep.pending || undefined,
  }, sweep.warnings);
  // A contender keeps its colour from chart to chart, while there are enough to go round.
  const namesIn = (problem) => problem.contenders.map(({name}) => name);
  const everyone = [...new Set(sweep.problems.flatMap(namesIn))];
  const colorsFor = (own) => {
    const names = everyone.length <= palette.length ? everyone : own;
    return (name) => colorOf(Math.max(0, names.indexOf(name)));
  };
  const cards = addCards(page);
  addSheets(cards, sweep.sheets);
  addRanks(cards, sweep.ranks, colorsFor(sweep.ranks.map(({name}) => name)), heightFor(sweep.ranks));
  cards.firstChild?.classList.remove("wide");

  const addOne = (parent, problem) =>
    addProblem(parent, problem, sweep.rank_by, colorsFor(namesIn(problem)));
  if (sweep.problems.length <= 6) {
    for (const problem of sweep.problems) addOne(add(page, "section"), problem);
    return;
  }
  const among = sweep.problems.length < sweep.problem_count ? ` (of the first ${sweep.problems.length})` : "";
  const menu = add(add(add(page, "p"), "label", `Problem${among}: `), "select");
  for (const problem of sweep.problems) add(menu, "option", problem.title);
  const section = add(page, "section");
  menu.onchange = () => {
    section.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
    section.replaceChildren();
    addOne(section, sweep.problems[menu.selectedIndex]);
    drawCharts();
  };
  addOne(section, sweep.problems[0]);
}
