function pointTraces({x, y, cluster, name}, k) {
  const groups = palette.map((_, group) => indicesOf(x).filter((row) => cluster[row] % palette.length === group));
  const size = x.length > 2000 ? 3.5 : x.length > 300 ? 5 : 7;
  return groups.map((rows, group) => ({
    mode: "markers", name: `cluster ${group}`, showlegend: k <= palette.length, hoverinfo: "text",
    x: rows.map((row) => x[row]), y: rows.map((row) => y[row]),
    text: rows.map((row) => `${label(name[row])}, cluster ${cluster[row]}`),
    marker: {color: faded(colorOf(group), 0.7), size},
  })).filter((trace) => trace.x.length > 0);
}

function densityImage({width, counts, clusters, low, high}) {
  const height = counts.length / width;
  const pixels = new ImageData(width, height);
  const most = Math.log1p(largestOf(counts));
  counts.forEach((count, cell) => {
    if (count === 0) return;
    const line = height - 1 - Math.floor(cell / width);
    const opacity = 50 + 205 * Math.log1p(count) / most;
    pixels.data.set([...channelsOf(colorOf(clusters[cell])), opacity], 4 * (line * width + cell % width));
  });
  const canvas = Object.assign(document.createElement("canvas"), {width, height});
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return {source: canvas.toDataURL(), xref: "x", yref: "y", x: low[0], y: high[1],
          sizex: high[0] - low[0], sizey: high[1] - low[1], sizing: "stretch", layer: "below"};
}

function addScatter(cards, {scatter: {axes, centers, points, density}, k}) {
  const few = k <= 40;
  const marks = {
    mode: few ? "markers+text" : "markers", name: "centres", x: centers.x, y: centers.y,
    text: centers.cluster.map(String), textposition: "top right", textfont: {weight: "bold"},
    hovertemplate: "centre %{text}<extra></extra>",
    marker: {symbol: "diamond", size: few ? 10 : 5, color: "#1d2430", line: {color: "white", width: 1}},
  };
  const notes = [];
  if (density) {
    notes.push("Every row is counted. A cell has the colour of its commonest cluster, and is darker with the logarithm of its rows.");
    if (density.outside > 0) notes.push(`${shown(density.outside)} rows lie outside the frame.`);
  }
  if (k > palette.length) notes.push("Colours repeat.");
  if (centers.x.length < k) notes.push(`The centres are those of the ${shown(centers.x.length)} largest clusters.`);
  const frame = (side) => density ? {range: [density.low[side], density.high[side]], showgrid: false} : {};
  addChart(cards, {title: "Clusters and centres", className: "wide", height: 520, note: notes.join(" ")}, () => ({
    traces: [...(points ? pointTraces(points, k) : []), marks],
    layout: {xaxis: axis(axes[0], frame(0)), yaxis: axis(axes[1], frame(1)),
             images: density ? [densityImage(density)] : [], showlegend: Boolean(points),
             legend: {itemsizing: "constant"}},
  }));
}

function addSizes(cards, {sizes}) {
  addChart(cards, {title: "Sizes", height: 280}, () => sizes.length <= 100 ? {
    traces: [{type: "bar", y: sizes, marker: {color: indicesOf(sizes).map(colorOf)}}],
    layout: {xaxis: axis("cluster", sizes.length <= 25 ? {dtick: 1} : {}), yaxis: axis("rows")},
  } : {
    traces: [{type: "histogram", x: sizes, marker: {color: colorOf(0)}}],
    layout: {xaxis: axis("rows in a cluster"), yaxis: axis("clusters")},
  });
}

function addHistory(cards, {history, objective_name, train_rows}) {
  if (!history) return;
  const steps = history.iteration.length;
  const note = train_rows && `On the sample of ${shown(train_rows)} rows.`;
  addChart(cards, {title: "Convergence", height: 280, note}, () => ({
    traces: [{x: history.iteration, y: history.objective, line: {color: colorOf(0)},
              mode: steps <= 40 ? "lines+markers" : "lines"}],
    layout: {xaxis: axis("iteration", steps <= 10 ? {dtick: 1} : {}), yaxis: axis(objective_name)},
  }));
}

function addFront(cards, {front}) {
  if (!front) return;
  const [first, second] = Object.keys(front[0]);
  addChart(cards, {title: "Pareto front", height: 280, note: "The large point is the one chosen."}, () => ({
    traces: [{
      x: front.map((member) => member[first]), y: front.map((member) => member[second]),
      text: front.map(({k}) => `k = ${k}`), mode: "markers", hoverinfo: "x+y+text",
      marker: {size: front.map(({chosen}) => chosen ? 14 : 7),
               color: front.map(({chosen}) => colorOf(chosen ? 3 : 0))},
    }],
    layout: {xaxis: axis(first), yaxis: axis(second)},
  }));
}

function addProfile(cards, {profile: {clusters, traits}, sizes}) {
  if (traits.length === 0) return;
  const gap = (trait, place) =>
    trait.means[place] === null ? null : (trait.means[place] - trait.mean) / trait.deviation;
  const amount = (trait, value) => trait.is_share ? `${Math.round(100 * value)}%` : shown(value, 4);
  const against = (trait, place) =>
    `${amount(trait, trait.means[place])} against ${amount(trait, trait.mean)}`;
  const byCell = (value) => traits.map((trait) => clusters.map((_, place) => value(trait, place)));
  const part = clusters.length < sizes.length ? ` These are the ${clusters.length} largest clusters.` : "";
  addChart(cards, {
    title: "What sets each cluster apart", className: "wide", height: 130 + 22 * traits.length,
    note: `How far a cluster's mean lies from that of all rows, in standard deviations.${part}`,
  }, () => ({
    traces: [{
      type: "heatmap", z: byCell(gap), zmin: -2, zmax: 2, xgap: 2, ygap: 2, hoverinfo: "text",
      colorscale: [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]], colorbar: {thickness: 12, outlinewidth: 0},
      text: byCell((trait, place) => `${label(trait.name)}: ${against(trait, place)}`),
      texttemplate: clusters.length <= 20 ? "%{z:.1f}" : "",
    }],
    layout: {xaxis: namedAxis(clusters.map(String), {title: {text: "cluster"}, showline: false}),
             yaxis: namedAxis(traits.map((trait) => trait.name), {autorange: "reversed", showline: false})},
  }));

  const describe = (place) => traits
    .map((trait) => ({trait, z: gap(trait, place)}))
    .filter(({z}) => Math.abs(z) >= 0.25)
    .sort((a, b) => Math.abs(b.z) - Math.abs(a.z))
    .slice(0, 3)
    .map(({trait, z}) => {
      const how = trait.is_share ? ["rarely", "often"] : ["low", "high"];
      return `${how[Number(z > 0)]} ${trait.name} (${against(trait, place)})`;
    })
    .join("; ") || "nothing stands out";
  addTable(cards, {
    title: "In words", header: ["cluster", "rows", "against all rows"],
    rows: clusters.map((cluster, place) => [cluster, sizes[cluster], describe(place)]),
  }, "prose");
}

function showFit(page, fit) {
  const scores = Object.entries(fit.scores).map(([name, value]) => [name, shown(value, 4)]);
  addHeading(page, `${fit.algorithm}, k = ${shown(fit.k)}`, {
    rows: fit.rows_used, features: fit.dims, [fit.objective_name]: fit.objective,
    iterations: fit.iterations, ...Object.fromEntries(scores),
    [`fit on ${fit.device}`]: `${shown(fit.seconds.fit, 3)} s`,
  }, fit.warnings);
  const cards = addCards(page);
  for (const addPart of [addScatter, addSizes, addHistory, addFront, addProfile]) addPart(cards, fit);
}
