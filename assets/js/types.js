// Placement by operator type: a plotly chart where the host has plotly, and always the same figures as a table.

import { byId, el, fill } from "./dom.js";
import { verdictOf } from "./model.js";
import { badge, lookOf, tally } from "./placement.js";
import { goTo, state, watch } from "./store.js";

const PATTERNS = { cpu: ".", ref: "-", fallback: "/", fatal: "x", unknown: "|" };

/** One row per type, the most troubled first. `operators` maps a look to those that have it. */
function rowsOf(model, result) {
  const rows = new Map();
  for (const operator of model.operators) {
    const { label } = operator;
    const look = lookOf(verdictOf(result, operator));
    if (!rows.has(label)) rows.set(label, { label, total: 0, alarm: 0, operators: new Map() });
    const row = rows.get(label);
    if (!row.operators.has(look)) row.operators.set(look, []);
    row.operators.get(look).push(operator);
    Object.assign(row, { total: row.total + 1, alarm: Math.max(row.alarm, look.alarm) });
  }
  return [...rows.values()].sort((a, b) => b.alarm - a.alarm || b.total - a.total);
}

function table(rows, looks) {
  const cell = (operators) =>
    el("td", operators && el("button.link", { onclick: () => goTo(operators[0].id) }, String(operators.length)));
  return el(
    "table",
    el("tr", el("th", "Type"), looks.map((look) => el("th", badge(look)))),
    rows.map((row) => el("tr", el("td", row.label), looks.map((look) => cell(row.operators.get(look))))),
  );
}

async function plot(plotly, element, rows, looks) {
  const { theme } = state;
  // Plotly reads tags in labels, and a custom operator's name is the user's text.
  const labels = rows.map((row) => row.label.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
  const traces = looks.map((look) => ({
    type: "bar", orientation: "h", name: look.text, y: labels,
    x: rows.map((row) => row.operators.get(look)?.length ?? null),
    marker: { color: theme(look.key), pattern: { shape: PATTERNS[look.key] ?? "", fillmode: "overlay" } },
  }));
  const layout = {
    barmode: "stack", height: 110 + 22 * rows.length, margin: { t: 30, r: 16, b: 40 },
    paper_bgcolor: theme("panel"), plot_bgcolor: theme("panel"), font: { color: theme("text"), family: theme("sans") },
    xaxis: { title: { text: "operators" }, gridcolor: theme("line"), fixedrange: true },
    yaxis: { type: "category", autorange: "reversed", automargin: true, fixedrange: true, ticklabelstandoff: 6 },
    showlegend: true, legend: { orientation: "h", traceorder: "normal", y: 1, yanchor: "bottom" },
  };
  await plotly.react(element, traces, layout, { displayModeBar: false, responsive: true });
  element.removeAllListeners("plotly_click");
  element.on("plotly_click", ({ points: [point] }) => {
    goTo(rows[point.pointIndex].operators.get(looks[point.curveNumber])[0].id);
  });
}

export function mountTypes(host) {
  const chart = el("div", { id: "chart" });
  watch(["tab", "result", "view", "theme"], async ({ tab, model, result }) => {
    if (tab !== "types" || !model) return;
    const rows = rowsOf(model, result);
    const looks = tally(result, model.operators).map(([look]) => look);
    fill(byId("types"), chart, table(rows, looks));
    if (host.plotly) await plot(await host.plotly(), chart, rows, looks);
  });
}
