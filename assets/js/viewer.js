// The viewer, the same on the server and in a notebook. What differs is its host:
//
//   choices          {backends, armnn}: what the menus offer
//   has(target)      whether it can give that target's result
//   choose(change)   the user changed part of the target; the host answers with showResult()
//   chooseRun(n)     optional: the user chose another of the log's runs; the host answers with showView()
//   plotly()         optional: resolves to the plotly.js library
//   fix(choices, onProgress)  optional: fixes the model with {allow, skip}, and resolves to what fixes.js draws

import { mountCompare } from "./compare.js";
import { takeCytoscape } from "./cytoscape.js";
import { byId, byteSize, el, fill } from "./dom.js";
import { mountFindings } from "./findings.js";
import { mountFixes } from "./fixes.js";
import { graphPainted, mountGraph } from "./graph.js";
import { mountInspector } from "./inspector.js";
import { mountLog } from "./log.js";
import { problems, readModel } from "./model.js";
import { focusOn, state, update } from "./store.js";
import { mountTarget } from "./target.js";
import { mountTheme } from "./theme.js";
import { mountTools } from "./tools.js";
import { mountTypes } from "./types.js";
import { mountVerdict } from "./verdict.js";

export async function mountViewer(host) {
  // Watchers run in this order. The graph measures its pane, so it comes after all that can change its size.
  mountTarget(host);
  mountVerdict();
  mountTools();
  mountCompare();
  mountFixes(host);
  mountFindings();
  mountInspector();
  mountTypes(host);
  mountLog();
  const cy = await takeCytoscape();
  mountGraph(cy);
  mountTheme();
  window.explorer = { state, cy }; // For browser tests and benchmarks.
}

async function ready() {
  await graphPainted();
  byId("busy").hidden = true;
  document.body.dataset.ready = "true";
}

/** Open on the operator asked for, else on the first problem, else at the top. */
export async function showView(view, operatorId) {
  const { result, log, log_names: logNames = [] } = view;
  const model = readModel(view.model);
  const first = model?.byId.has(operatorId) ? operatorId : problems(result)[0];
  const firstLine = result.findings[0]?.lines[0];
  Object.assign(document.body.dataset, { screen: "explorer", model: Boolean(model) });
  const modelName = model && [el("b", model.name), ` ${byteSize(model.bytes)}`];
  fill(byId("opened"), modelName, logNames.map((name) => el("i", name)));
  document.title = `${model?.name ?? logNames[0] ?? "Log"} · Arm NN Explorer`;
  update({
    model, log, result,
    view: "actual",
    finding: result.findings[0] ?? null,
    line: firstLine ? { number: firstLine } : null,
    ...(first ? focusOn(first) : { selected: null, subgraph: 0, tab: model ? "graph" : "log", reveal: { box: 0 } }),
  });
  await ready();
}

/** Recolour for another target. The camera and the selection stay. */
export async function showResult(result) {
  update({ result, view: result.differences ? state.view : "actual", finding: result.findings[0] ?? null });
  await ready();
}
