"use strict";

// The first six are Okabe and Ito's, which the colour-blind can tell apart.
const palette = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
                 "#6a3d9a", "#8c6d31", "#9bb400", "#e7298a", "#17becf", "#666666"];
const colorOf = (index) => palette[index % palette.length];
const channelsOf = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
const faded = (color, alpha) => `rgba(${channelsOf(color)},${alpha})`;
const indicesOf = (list) => list.map((_, index) => index);
const largestOf = (list) => list.reduce((a, b) => Math.max(a, b), -Infinity);

function shown(value, digits = 6) {
  if (value === null || value === undefined) return "-";
  if (typeof value !== "number") return String(value);
  if (Number.isInteger(value) && Math.abs(value) < 1e12) return value.toLocaleString("en");
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size >= 1e9 || size < 1e-4 ? rounded.toExponential()
                                  : rounded.toLocaleString("en", {maximumSignificantDigits: digits});
}

// Plotly reads tags and entities in its labels, so users' text must come through here.
function label(text, longest = 48) {
  const letters = [...text];
  const short = letters.length > longest ? letters.slice(0, longest - 1).join("") + "…" : text;
  return short.replace(/[&<>$%]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

// Text is only ever set as text, never as HTML.
function add(parent, tag, text = "", className = "") {
  const element = Object.assign(document.createElement(tag), {textContent: text, className});
  return parent.appendChild(element);
}

function addHeading(page, title, facts, warnings = []) {
  document.title = add(page, "h1", title).textContent;
  const list = add(page, "dl", "", "facts");
  for (const [name, value] of Object.entries(facts)) {
    if (value === undefined) continue;
    const fact = add(list, "div");
    add(fact, "dt", name);
    add(fact, "dd", shown(value));
  }
  for (const warning of warnings) add(page, "p", warning, "warning");
}

const addCards = (parent) => add(parent, "div", "", "cards");

function addCard(cards, title, className = "") {
  const card = add(cards, "section", "", `card ${className}`);
  add(add(card, "header"), "h3", title);
  return card;
}

function addTable(cards, {title, header, rows, best, note}, className = "") {
  const card = addCard(cards, title, `wide ${className}`);
  const table = add(card, "table");
  const head = add(table, "tr");
  for (const cell of header) add(head, "th", cell);
  rows.forEach((cells, index) => {
    const row = add(table, "tr", "", index === best ? "best" : "");
    for (const cell of cells) add(row, "td", shown(cell));
  });
  if (note) add(card, "p", note, "note");
}

function axis(title, more = {}) {
  return {title: {text: label(title, 70), standoff: 8}, automargin: true, zeroline: false,
          gridcolor: "#eceff4", linecolor: "#9aa4b2", exponentformat: "power", minexponent: 5,
          ...more};
}

// Ticks between the powers of ten are for short spans only, where they have room.
function logAxis(title, values) {
  const logs = values.filter((value) => value > 0).map(Math.log10);
  const decades = largestOf(logs) + largestOf(logs.map((log) => -log));
  const ticks = decades > 1.7 ? {dtick: Math.ceil(decades / 7)}
                              : {dtick: decades > 0.4 ? "D2" : undefined, tickformat: "~g"};
  return axis(title, {type: "log", minexponent: 3, ...ticks});
}

// Places stand for the names, since Plotly would merge equal ones and read some as dates.
function namedAxis(names, more = {}) {
  return axis("", {tickvals: indicesOf(names), ticktext: names.map((name) => label(name)),
                   showgrid: false, ...more});
}

// Charts are drawn once the page is laid out, so that each knows its width.
const waiting = [];

async function drawCharts() {
  for (const draw of waiting.splice(0)) await draw();
}

// `figure` gives {traces, layout}. It is told whether the box that `choice` names is ticked.
function addChart(cards, {title, note, className, height = 340, choice}, figure) {
  const card = addCard(cards, title, className);
  const chart = add(card, "div", "", "chart");
  chart.style.height = `${height}px`;
  if (note) add(card, "p", note, "note");
  const box = Object.assign(document.createElement("input"), {type: "checkbox"});
  const draw = () => {
    const {traces, layout} = figure(box.checked);
    const style = {font: {family: "Helvetica, Arial, sans-serif", size: 12, color: "#1d2430"},
                   margin: {l: 50, r: 15, t: 15, b: 45}, showlegend: false, hovermode: "closest"};
    return Plotly.newPlot(chart, traces, {...style, ...layout},
                          {responsive: true, displayModeBar: false});
  };
  if (choice) {
    box.checked = choice.ticked;
    box.onchange = draw;
    add(card.firstChild, "label").append(box, ` ${choice.text}`);
  }
  add(card.firstChild, "button", "Save as SVG").onclick = () => Plotly.downloadImage(chart, {
    format: "svg", width: chart.clientWidth, height,
    filename: title.toLowerCase().replace(/\W+/g, "-"),
  });
  waiting.push(draw);
}
