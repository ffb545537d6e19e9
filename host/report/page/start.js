async function loadPlotly() {
  const packed = atob(document.getElementById("plotly").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; ++at) bytes[at] = packed.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  add(document.head, "script", await new Response(stream).text());
}

async function start(page) {
  const source = document.getElementById("figures");
  const show = {fit: showFit, choice: showChoice, sweep: showSweep, bench: showBench};
  show[source.dataset.kind](page, JSON.parse(source.textContent));
  await loadPlotly();
  await drawCharts();
  document.body.dataset.drawn = "all";
}

start(document.querySelector("main")).catch((error) => {
  add(document.querySelector("main"), "p", `This browser cannot draw the charts: ${error}`, "warning");
  throw error;
});
