// The graph pane. Cytoscape owns the camera, and holds only the elements near the viewport.

import { edgeElement, edgeId, nodeElement, nodeId, stylesheet } from "./cytoscape.js";
import { byId } from "./dom.js";
import { clearOverview, paintOverview } from "./overview.js";
import { goTo, state, update, watch } from "./store.js";
import { computeStrip, mountStrip, paintStrip } from "./strip.js";

const READING_ZOOM = 1;
const DETAIL_ZOOM = 0.35; // Below it no text is legible, and the overview takes over.
const MAX_ZOOM = 2.5;
const LIVE_ELEMENTS = 1000;
const NEAR = 250; // Elements this far outside the viewport are kept ready.
const EMPTY = { boxes: [], edges: [], operators: [] };

let cy;
let pending = false;
let detailed = true;

const currentSubgraph = () => state.model?.subgraphs[state.subgraph] ?? EMPTY;

function within(margin) {
  const { x1, x2, y1, y2 } = cy.extent();
  const { boxes, edges } = currentSubgraph();
  const inRows = (top, bottom) => bottom > y1 - margin && top < y2 + margin;
  const inColumns = (box) => box.x + box.width / 2 > x1 - margin && box.x - box.width / 2 < x2 + margin;
  return {
    boxes: boxes.filter((box) => inRows(box.y - box.height / 2, box.y + box.height / 2) && inColumns(box)),
    edges: edges.filter((edge) => inRows(edge.source.y, edge.target.y)),
  };
}

/** Make Cytoscape hold exactly these boxes and edges. */
function feed({ boxes, edges }) {
  const subgraph = currentSubgraph();
  const nodes = [...new Set([...boxes, ...edges.flatMap((edge) => [edge.source, edge.target])])];
  const wanted = new Set([...nodes.map(nodeId), ...edges.map(edgeId)]);
  cy.batch(() => {
    cy.elements().filter((element) => !wanted.has(element.id())).remove();
    cy.add(nodes.filter((box) => !cy.hasElementWithId(nodeId(box))).map((box) => nodeElement(box, subgraph, state)));
    cy.add(edges.filter((edge) => !cy.hasElementWithId(edgeId(edge))).map(edgeElement));
    highlight(subgraph);
  });
}

function highlight(subgraph) {
  const implicated = new Set(state.finding ? [...state.finding.operators, ...state.finding.path] : []);
  for (const node of cy.nodes()) {
    const id = subgraph.operators[node.data("box")]?.id;
    node.toggleClass("selected", id === state.selected).toggleClass("implicated", implicated.has(id));
  }
  for (const edge of cy.edges()) edge.toggleClass("selected", edge.connectedNodes(".selected").nonempty());
}

function paint() {
  pending = false;
  if (!state.result) return;
  const near = within(NEAR);
  detailed = cy.zoom() >= DETAIL_ZOOM && near.boxes.length <= LIVE_ELEMENTS;
  // In a very wide layer most edges are far to one side; keep those that touch a box nearby.
  if (detailed && near.edges.length > LIVE_ELEMENTS) {
    const boxes = new Set(near.boxes);
    near.edges = near.edges.filter((edge) => boxes.has(edge.source) || boxes.has(edge.target));
  }
  feed(detailed ? near : EMPTY);
  if (detailed) clearOverview();
  else paintOverview(near, currentSubgraph(), cy, state);
  paintStrip(within(0).boxes);
}

function paintSoon() {
  if (!pending) requestAnimationFrame(paint);
  pending = true;
}

function lookAt(x, y, zoom) {
  // Whole pixels keep the text sharp.
  const pan = { x: Math.round(cy.width() / 2 - x * zoom), y: Math.round(cy.height() / 2 - y * zoom) };
  cy.viewport({ zoom, pan });
}

/** The graph's extent, with a margin. Its top is at 0. */
function bounds() {
  let [left, right, bottom] = [0, 0, 0];
  for (const { x, y, width, height } of currentSubgraph().boxes) {
    [left, right] = [Math.min(left, x - width), Math.max(right, x + width)];
    bottom = Math.max(bottom, y + height);
  }
  return { left, right, bottom };
}

function reveal() {
  const box = currentSubgraph().boxes[state.reveal?.box];
  if (!box) return;
  cy.resize();
  const zoom = Math.max(cy.zoom(), READING_ZOOM);
  const [halfWidth, halfHeight] = [cy.width() / 2 / zoom, cy.height() / 2 / zoom];
  // Show the box among its neighbours, not beside empty space.
  const y = Math.max(Math.min(box.y, bounds().bottom - halfHeight), halfHeight - 24);
  const xs = currentSubgraph().boxes
    .filter((other) => Math.abs(other.y - box.y) < halfHeight / 2 && Math.abs(other.x - box.x) < halfWidth * 1.2)
    .map((other) => other.x);
  const slack = Math.max(0, halfWidth - box.width / 2 - 16);
  const middle = (Math.min(box.x, ...xs) + Math.max(box.x, ...xs)) / 2;
  lookAt(Math.max(box.x - slack, Math.min(box.x + slack, middle)), y, zoom);
}

function fit() {
  const { left, right, bottom } = bounds();
  const zoom = Math.min(READING_ZOOM, cy.width() / (right - left), (cy.height() - 24) / bottom);
  lookAt((left + right) / 2, bottom / 2, zoom);
}

function zoomBy(factor, renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 }) {
  cy.zoom({ level: cy.zoom() * factor, renderedPosition });
}

/** Models are tall, so the wheel scrolls; with Ctrl, or as a pinch, it zooms. */
function onWheel(event) {
  event.preventDefault();
  event.stopPropagation();
  const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const [dx, dy] = [event.deltaX * scale, event.deltaY * scale];
  if (event.ctrlKey || event.metaKey) {
    zoomBy(Math.exp(-Math.max(-30, Math.min(30, dy)) / 100), { x: event.offsetX, y: event.offsetY });
  } else cy.panBy({ x: -dx, y: -dy });
}

function activate(box) {
  const { boxes, operators, tensors } = currentSubgraph();
  if (box.kind === "operator") update({ selected: operators[box.ref].id });
  else if (box.kind === "from" || box.kind === "to") {
    if (boxes[box.ref].kind === "operator") goTo(operators[box.ref].id);
    else update({ reveal: { box: box.ref } });
  } else {
    const neighbour = tensors[box.ref].producer ?? tensors[box.ref].readers[0];
    if (neighbour) update({ selected: neighbour.id });
  }
}

function onTap({ target, position }) {
  if (target !== cy) return activate(currentSubgraph().boxes[target.data("box")]);
  if (detailed) return;
  const distance = (box) => Math.hypot(box.x - position.x, box.y - position.y);
  const operators = within(0).boxes.filter((box) => box.kind === "operator");
  const [nearest] = operators.sort((a, b) => distance(a) - distance(b));
  if (nearest) goTo(currentSubgraph().operators[nearest.ref].id);
}

function redrawAll() {
  cy.elements().remove();
  computeStrip();
  paintSoon();
}

/** Resolves once what the state asks for is on the screen, pictures included. */
export async function graphPainted() {
  paint();
  const faces = new Set(cy.nodes().map((node) => node.data("face")));
  await Promise.allSettled([...faces].map((src) => Object.assign(new Image(), { src }).decode()));
  cy.forceRender();
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}

export function mountGraph(cytoscape) {
  cy = cytoscape;
  cy.minZoom(1e-5);
  cy.maxZoom(MAX_ZOOM);
  cy.on("viewport", paintSoon).on("tap", onTap);
  cy.on("mouseover mouseout", "node", ({ type }) => byId("graph").classList.toggle("over-node", type === "mouseover"));
  byId("drawing").addEventListener("wheel", onWheel, { capture: true, passive: false });
  byId("zoom-in").onclick = () => zoomBy(1.5);
  byId("zoom-out").onclick = () => zoomBy(1 / 1.5);
  byId("zoom-fit").onclick = fit;
  mountStrip();

  // A notebook may lay the cell out late, or hide it: look at the operator again when the pane gains a size.
  let wasHidden = false;
  new ResizeObserver(([{ contentRect }]) => {
    cy.resize();
    if (wasHidden) reveal();
    wasHidden = !contentRect.width;
    if (state.result) computeStrip();
    paintSoon();
  }).observe(byId("drawing"));

  watch(["theme"], ({ theme }) => cy.style(stylesheet(theme)));
  watch(["result", "view", "subgraph", "theme"], redrawAll);
  watch(["selected", "finding"], paintSoon);
  watch(["reveal"], reveal);
}
