// The host for `explorer serve`. The URL's fragment says what the tab shows: model, log, run, backends, armnn and op,
// and `compare`, the columns of the Compare tab.

import { getGreeting, getResult, getView, loadPlotly, makeFix, upload } from "./api.js";
import { comparisonAddress, mountComparison, restoreComparison } from "./comparison.js";
import { byId, fill } from "./dom.js";
import { mountStart, showStart, sortFiles } from "./start.js";
import { goTo, state, update, watch } from "./store.js";
import { mountViewer, showResult, showView } from "./viewer.js";

const { opening, comparing, samples, choices } = await getGreeting();
let shown = null; // The source that the viewer holds.
let latest = 0; // Counts requests, so that a slow answer cannot replace a newer one.

const pick = (object, keys) => Object.fromEntries(keys.filter((key) => object[key]).map((key) => [key, object[key]]));
const same = (a, b, keys) => b !== null && keys.every((key) => a[key] === b[key]);
const FILES = ["model", "log", "run"];
const TARGET = ["backends", "armnn"];

function readAddress() {
  const address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (address.model || address.log) return address;
  return { ...(address.op && shown ? shown : opening), ...address };
}

const fragment = (address) =>
  `#${new URLSearchParams({ ...address, ...comparisonAddress() })}`.replaceAll("%3A", ":").replaceAll("%2C", ",");

function navigate(address) {
  history.pushState(null, "", fragment(address));
  return follow();
}

/** Shows progress while `work` runs, and its one-line message if it fails. */
async function attempt(progress, work) {
  const request = ++latest;
  delete document.body.dataset.ready;
  fill(byId("busy"), progress);
  [byId("busy").hidden, byId("error").hidden] = [false, true];
  try {
    await work(() => request === latest);
  } catch (error) {
    if (request !== latest) return;
    fill(byId("error"), error.message);
    byId("error").hidden = false;
    if (shown) await showResult({ ...state.result }); // Puts the menus back.
    else showStart();
  }
  if (request === latest) byId("busy").hidden = true;
}

function follow() {
  const address = readAddress();
  const source = pick(address, [...FILES, ...TARGET]);
  return attempt("Analysing…", async (isCurrent) => {
    if ("start" in address || !(source.model || source.log)) {
      showStart(shown && (state.model?.name ?? "the open log"));
    } else if (same(source, shown, FILES)) {
      const result = same(source, shown, TARGET) ? state.result : await getResult(source);
      if (!isCurrent()) return;
      shown = source;
      document.body.dataset.screen = "explorer";
      if (address.op !== state.selected && state.model?.byId.has(address.op)) goTo(address.op);
      await showResult(result);
    } else {
      const view = await getView(source);
      if (!isCurrent()) return;
      shown = source;
      await showView(view, address.op);
    }
  });
}

function openFiles(files, keep) {
  return attempt(`Reading ${files.map((file) => file.name).join(", ")}…`, async (isCurrent) => {
    const { model, logs } = await sortFiles(files);
    // A log joins the open model, and a model joins a log that had none. Another model leaves the old log behind.
    const kept = keep && shown && !(model && shown.model) ? pick(shown, FILES) : {};
    const source = { ...pick(opening, TARGET), ...kept };
    if (model) source.model = await upload(model);
    if (logs.length) {
      source.log = (await Promise.all(logs.map(upload))).join(",");
      delete source.run;
    }
    if (isCurrent()) await navigate(source);
  });
}

mountStart(samples, openFiles);
await mountViewer({
  choices,
  has: () => true,
  choose: (change) => navigate({ ...shown, ...change, ...(state.selected && { op: state.selected }) }),
  // Another run may have used other backends, so the target goes back to what the log says.
  chooseRun: (run) => navigate({ ...pick(shown, FILES), run }),
  plotly: loadPlotly,
  fix: (choices, onProgress) => makeFix({ ...shown, ...choices }, onProgress),
});
const remember = () =>
  history.replaceState(null, "", fragment({ ...shown, ...(state.selected && { op: state.selected }) }));
watch(["selected"], ({ selected }) => selected && remember());
restoreComparison(readAddress().compare ?? JSON.stringify(comparing));
mountComparison({ choices, remember, shown: () => shown, open: (source, op) => navigate({ ...source, ...(op && { op }) }) });
Object.assign(byId("open"), { hidden: false, onclick: () => navigate({ start: "" }) });
addEventListener("hashchange", follow);
const opensComparing = comparisonAddress().compare;
await follow();
if (opensComparing && shown) update({ tab: "comparison" });
