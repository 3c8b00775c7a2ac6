// The zoomed-out graph, painted on a plain canvas: there, Cytoscape would hold too many elements.

import { byId, freshContext } from "./dom.js";
import { isFaded, verdictOf } from "./model.js";
import { lookOf } from "./placement.js";

const SMALLEST = 3; // Pixels. A problem stays visible at any zoom.
const MARKS_FROM = 8;

export function clearOverview() {
  byId("overview").width = 0;
}

export function paintOverview({ boxes, edges }, subgraph, cy, { result, theme, selected }) {
  const context = freshContext(byId("overview"));
  const [zoom, pan] = [cy.zoom(), cy.pan()];
  const at = (x, y) => [x * zoom + pan.x, y * zoom + pan.y];

  context.strokeStyle = theme("edge");
  context.beginPath();
  for (const { source, target, bends } of zoom > 0.02 ? edges : []) {
    context.moveTo(...at(source.x, source.y));
    for (let i = 0; i < bends.length; i += 2) context.lineTo(...at(bends[i], bends[i + 1]));
    context.lineTo(...at(target.x, target.y));
  }
  context.stroke();

  const painted = boxes.map((box) => {
    const operator = box.kind === "operator" ? subgraph.operators[box.ref] : null;
    return { box, operator, look: operator && !isFaded(result, operator) ? lookOf(verdictOf(result, operator)) : null };
  });
  painted.sort((a, b) => (a.look?.alarm ?? -1) - (b.look?.alarm ?? -1));
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: 3 });
  context.font = `600 9px ${theme("sans")}`;
  context.strokeStyle = theme("highlight");
  for (const { box, operator, look } of painted) {
    const [x, y] = at(box.x, box.y);
    const [width, height] = [Math.max(box.width * zoom, 4 * SMALLEST), Math.max(box.height * zoom, SMALLEST)];
    context.fillStyle = theme(look?.key ?? "edge");
    context.fillRect(...[x - width / 2, y - height / 2, width, height].map(Math.round));
    if (operator?.id === selected) context.strokeRect(x - width / 2 - 3, y - height / 2 - 3, width + 6, height + 6);
    if (look && height >= MARKS_FROM) {
      context.fillStyle = theme("panel");
      context.fillText(look.mark, x, y);
    }
  }
}
