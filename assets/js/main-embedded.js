// The host for a notebook cell or a file: everything is in the document (see explorer/view/standalone.py).

import { byId } from "./dom.js";
import { goTo, state } from "./store.js";
import { mountViewer, showResult, showView } from "./viewer.js";

function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { model, log, choices, opening, results, parts } = await unpack(byId("payload").textContent);
const keyOf = ({ backends, armnn }) => `${backends} ${armnn}`;
const resultFor = (key) =>
  Object.fromEntries(Object.entries(results[key]).map(([field, part]) => [field, JSON.parse(parts[part])]));
const askedOperator = () => new URLSearchParams(location.hash.slice(1)).get("op");

ReactDOM.createRoot(byId("graph")).render(
  React.createElement(dash_cytoscape.Cytoscape, {
    id: "cytoscape",
    layout: { name: "preset" },
    autoRefreshLayout: false,
    style: { width: "100%", height: "100%" },
    setProps() {},
  }),
);

await mountViewer({
  choices,
  has: (target) => keyOf(target) in results,
  choose: (change) => showResult(resultFor(keyOf({ ...state.result.target, ...change }))),
});
addEventListener("hashchange", () => state.model?.byId.has(askedOperator()) && goTo(askedOperator()));
await showView({ model, log, result: resultFor(opening) }, askedOperator());
