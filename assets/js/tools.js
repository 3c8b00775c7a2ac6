// The bar above the graph: tabs, the subgraph menu, and stepping through problems.

import { byId, count, el, fill } from "./dom.js";
import { problems } from "./model.js";
import { goTo, state, update, watch } from "./store.js";

const stops = ({ result, view }) => (view === "differences" ? result.differences : problems(result));

function step(by) {
  const ids = state.result ? stops(state) : [];
  const current = ids.indexOf(state.selected);
  if (ids.length) goTo(ids.at(current < 0 ? Math.min(by, 0) : (current + by) % ids.length));
}

function drawTabs({ tab, model, log }) {
  for (const button of byId("tabs").children) {
    button.ariaSelected = String(button.dataset.tab === tab);
    if (button.dataset.tab !== "comparison") button.hidden = button.dataset.tab === "log" ? !log : !model;
  }
  for (const pane of document.querySelectorAll(".pane")) pane.classList.toggle("current", pane.dataset.pane === tab);
}

function drawSubgraphs({ model, subgraph }) {
  const subgraphs = model?.subgraphs ?? [];
  fill(byId("subgraph"), subgraphs.map(({ name }, index) => el("option", { value: index }, `${index}: ${name}`)));
  Object.assign(byId("subgraph"), { value: subgraph, hidden: subgraphs.length < 2 });
}

function drawStepper({ result, view, selected }) {
  const ids = stops({ result, view });
  const noun = view === "differences" ? "Difference" : "Problem";
  const current = ids.indexOf(selected);
  byId("stepper").hidden = !ids.length;
  fill(byId("problems"), current < 0 ? count(ids.length, noun.toLowerCase()) : `${noun} ${current + 1} of ${ids.length}`);
}

export function mountTools() {
  for (const button of byId("tabs").children) button.onclick = () => update({ tab: button.dataset.tab });
  byId("subgraph").onchange = ({ target }) => update({ subgraph: +target.value, tab: "graph", reveal: { box: 0 } });
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (ctrlKey || metaKey || altKey || target.matches("input, textarea, select")) return;
    if (key === "n" || key === "p") step(key === "n" ? 1 : -1);
  });
  watch(["tab", "result"], drawTabs);
  watch(["model", "subgraph"], drawSubgraphs);
  watch(["result", "view", "selected"], drawStepper);
}
