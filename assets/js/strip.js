// The strip beside the graph: the whole subgraph in execution order. A click goes there.

import { byId, freshContext } from "./dom.js";
import { verdictOf } from "./model.js";
import { lookOf } from "./placement.js";
import { state, update } from "./store.js";

const currentOperators = () => state.model?.subgraphs[state.subgraph]?.operators ?? [];
let bands = [];

/** Each band stands for a run of operators, and shows the worst of them. */
export function computeStrip() {
  const operators = currentOperators();
  const number = Math.min(operators.length, Math.ceil(byId("strip").clientHeight / 2));
  bands = [];
  for (const operator of number ? operators : []) {
    const band = Math.floor((operator.index * number) / operators.length);
    const look = lookOf(verdictOf(state.result, operator));
    if (!bands[band] || look.alarm > bands[band].look.alarm) bands[band] = { look, box: operator.index };
  }
}

export function paintStrip(visibleBoxes) {
  const { clientWidth: width, clientHeight: height } = byId("strip");
  const context = freshContext(byId("strip"));
  const step = height / bands.length;
  bands.forEach(({ look }, band) => {
    // The worse the placement, the longer its band, so the strip reads without colour.
    const length = (width - 6) * (0.35 + 0.13 * look.alarm);
    context.fillStyle = state.theme(look.key);
    context.fillRect(width - 3 - length, band * step, length, step > 4 ? step - 1 : step + 0.5);
  });
  const shown = visibleBoxes.filter((box) => box.kind === "operator");
  if (!shown.length) return;
  const scale = height / currentOperators().length;
  const [first, last] = [shown[0].ref, shown.at(-1).ref + 1];
  context.strokeStyle = state.theme("text");
  context.lineWidth = 1.5;
  context.strokeRect(1, first * scale, width - 2, Math.max((last - first) * scale, 4));
}

export function mountStrip() {
  const strip = byId("strip");
  strip.onpointerdown = strip.onpointermove = (event) => {
    const band = bands[Math.floor((event.offsetY / strip.clientHeight) * bands.length)];
    if (event.buttons === 1 && band) update({ reveal: { box: band.box } });
  };
}
