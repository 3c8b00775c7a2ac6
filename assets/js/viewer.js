// The viewer, the same on the server and in a notebook. What differs is its host:
//
//   choices          {backends, armnn}: what the menus offer
//   has(target)      whether it can give that target's result
//   choose(change)   the user changed part of the target; the host answers with showResult()
//   address()        the files and the target, for the URL
//   chooseRun(n)     optional: the user chose another of the log's runs; the host answers with showView()
//   askXnnpack()     optional: the host answers with showResult()
//   plotly()         optional: resolves to the plotly.js library
//   fix(choices, onProgress)  optional: fixes the model with {allow, skip}, and resolves to what fixes.js draws

import { changesFor, mountAddress, remember, restoreCamera } from "./address.js";
import { mountCharts } from "./charts.js";
import { mountCompare } from "./compare.js";
import { takeCytoscape } from "./cytoscape.js";
import { byId, byteSize, el, fill } from "./dom.js";
import { mountFindings } from "./findings.js";
import { mountFixes } from "./fixes.js";
import { graphPainted, mountGraph } from "./graph.js";
import { mountInspector } from "./inspector.js";
import { mountKeys } from "./keys.js";
import { mountLog } from "./log.js";
import { currentScene } from "./scene.js";
import { readModel } from "./model.js";
import { hideProgress } from "./progress.js";
import { mountSearch } from "./search.js";
import { state, update } from "./store.js";
import { mountTable } from "./table.js";
import { mountReply } from "./reply.js";
import { mountTarget } from "./target.js";
import { mountTheme } from "./theme.js";
import { mountTools } from "./tools.js";
import { mountVerdict } from "./verdict.js";

export async function mountViewer(host) {
  // Watchers run in this order. The graph measures its pane, so it comes after all that can change its size.
  mountTarget(host);
  mountVerdict(host);
  mountReply();
  mountTools();
  mountSearch();
  mountCompare();
  mountFixes(host);
  mountFindings();
  mountInspector();
  mountTable();
  mountCharts(host);
  mountLog();
  const cy = await takeCytoscape();
  mountGraph(cy);
  mountTheme();
  mountKeys();
  mountAddress(host, cy);
  window.explorer = { state, cy, scene: currentScene }; // For browser tests and benchmarks.
}

async function ready() {
  await graphPainted();
  hideProgress();
  document.body.dataset.ready = "true";
  remember();
}

/** Open where the address says, else on the first problem, else at the top. */
export async function showView(view, address) {
  const { result, log, log_names: logNames = [] } = view;
  const model = readModel(view.model);
  const firstLine = result.findings[0]?.lines[0];
  Object.assign(document.body.dataset, { screen: "explorer", model: Boolean(model) });
  const modelName = model && [el("b", model.name), ` ${byteSize(model.bytes)}`];
  fill(byId("opened"), modelName, logNames.map((name) => el("i", name)));
  document.title = `${model?.name ?? logNames[0] ?? "Log"} · Arm NN Explorer`;
  update({
    model, log, result,
    line: firstLine ? { number: firstLine } : null,
    ...changesFor(address, { model, log, result }),
  });
  restoreCamera(address);
  await ready();
}

/** Show another target's result, or another place in this one. With no address, the view stays as it is. */
export async function showResult(result, address) {
  delete document.body.dataset.ready;
  const kept = { view: result.differences ? state.view : "actual", finding: result.findings[0] ?? null };
  update({ result, ...(address ? changesFor(address, { ...state, result }) : kept) });
  if (address) restoreCamera(address);
  await ready();
}
