function addCriterion(cards, {k, best_k}, name, {values, errors, best_k: pick, votes}) {
  const note = pick ? `It picks k = ${pick}${votes ? ", and votes" : ""}.` : "";
  const picked = k.indexOf(pick);
  addChart(cards, {title: name, className: "narrow", height: 250, note}, () => ({
    traces: [{
      x: k, y: values, mode: "lines+markers", line: {color: colorOf(0)}, hoverinfo: "x+y",
      error_y: {array: errors ?? [], visible: Boolean(errors), thickness: 1},
      marker: {size: k.map((_, at) => at === picked ? 12 : 5),
               color: k.map((_, at) => colorOf(at === picked ? 3 : 0))},
    }],
    layout: {
      xaxis: axis("k", k.length <= 12 ? {dtick: 1} : {}), yaxis: axis(name),
      shapes: [{type: "line", x0: best_k, x1: best_k, yref: "paper", y0: 0, y1: 1, line: {color: "#5d6878", width: 1, dash: "dash"}}],
    },
  }));
}

function showChoice(page, choice) {
  addHeading(page, choice.has_clusters ? `Best k: ${choice.best_k}` : "No clusters found", {
    rows: choice.rows_used, features: choice.features.length,
    "k tried": `${choice.k[0]} to ${choice.k.at(-1)}`,
  }, choice.warnings);
  add(page, "p", choice.reason);
  const cards = addCards(page);
  addCriterion(cards, choice, "objective", {values: choice.objective});
  const criteria = Object.entries(choice.criteria);
  for (const [name, criterion] of criteria) {
    if (criterion.values?.some((value) => value !== null)) addCriterion(cards, choice, name, criterion);
  }
  addTable(cards, {
    title: "What each criterion picks", header: ["criterion", "k", "votes"],
    rows: criteria.map(([name, {best_k, votes}]) => [name, best_k, votes ? "yes" : "no"]),
  });
}
