// The log, annotated. A line leads to the operators that it is about.

import { byId, count, el, fill } from "./dom.js";
import { watch } from "./store.js";
import { links, operatorLink, prose } from "./widgets.js";

function annotations(result) {
  const [severities, operators] = [new Map(), new Map()];
  for (const { lines, severity } of [...result.findings].reverse()) {
    for (const number of lines) severities.set(number, severity);
  }
  for (const [id, lines] of Object.entries(result.operator_lines)) {
    for (const number of lines) (operators.get(number) ?? operators.set(number, []).get(number)).push(id);
  }
  return { severities, operators };
}

function draw({ tab, log, result, line }) {
  if (tab !== "log" || !log) return;
  const { severities, operators } = annotations(result);
  const rows = log.lines.map(([number, text, kind, meaning]) => {
    const about = links(operators.get(number) ?? [], operatorLink, 3);
    const content = el("div", el("pre", text), meaning && el("small", prose(meaning)), about);
    const row = el("div.line", el("span.number", String(number)), content);
    Object.assign(row.dataset, { kind, severity: severities.get(number) ?? "" });
    row.classList.toggle("current", number === line?.number);
    return row;
  });
  const cut = log.total > rows.length;
  fill(byId("log"), cut && el("p.empty", `Showing ${rows.length} of ${count(log.total, "line")}.`), rows);
  const current = byId("log").querySelector(".current");
  if (current) byId("log").scrollTop = current.offsetTop - byId("log").clientHeight / 3;
}

export const mountLog = () => watch(["tab", "result", "line"], draw);
