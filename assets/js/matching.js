// Which operators the search and the filters let through, and why. Nothing here touches the page.

import { verdictOf } from "./model.js";
import { lookOf } from "./placement.js";

const tensorsOf = (operator) => operator.operands.filter(({ tensor }) => tensor);
export const dtypeOf = (tensor) => tensor.type.split("[")[0];

// What can be searched, the most telling first. Each gives [what it is, its text] pairs.
const FIELDS = {
  id: (operator) => [["id", operator.id]],
  type: (operator) => [["type", operator.label]],
  placement: (_, verdict) => [["placement", lookOf(verdict).text]],
  dtype: (operator) => tensorsOf(operator).map(({ role, tensor }) => [role, tensor.type]),
  message: (_, { reasons }) =>
    reasons.flatMap(({ message, meaning, rule }) => [["message", message], ["reason", meaning], ["rule", rule]]),
  name: (operator) => tensorsOf(operator).map(({ role, tensor }) => [`${role} name`, tensor.name]),
};
const NAMED_FIELD = new RegExp(`^(${Object.keys(FIELDS).join("|")}):(.*)`, "i");

/** [field, pattern] pairs. "0:1" must not find 0:12, nor "int8" uint8. */
function termOf(text, fields = Object.keys(FIELDS)) {
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const anchored = { id: `^${literal}$`, dtype: `(?<![a-z])${literal}` };
  return fields.map((field) => [field, new RegExp(anchored[field] ?? literal, "i")]);
}

/** Words, "quoted phrases" and field:word. An operator must match them all. */
function termsOf(query) {
  return (query.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []).flatMap((word) => {
    const [, field, rest = word] = word.match(NAMED_FIELD) ?? [];
    const text = rest.replace(/^"|"$/g, "");
    return text ? [termOf(text, field && [field.toLowerCase()])] : [];
  });
}

function firstHit(term, operator, verdict) {
  for (const [field, pattern] of term) {
    for (const [what, text] of FIELDS[field](operator, verdict)) {
      const found = text && pattern.exec(text);
      if (found) return { field, what, text, start: found.index, end: found.index + found[0].length };
    }
  }
  return null;
}

/** Maps each operator that passes to its hits, in execution order. Null when nothing is asked for. */
export function findMatches({ model, result, query, placement, type, dtype }) {
  const terms = termsOf(query);
  if (!model || !(terms.length || placement || type || dtype)) return null;
  // A pasted message is better shown as one hit than word by word.
  const phrase = terms.length > 1 && termOf(query.trim());
  const matches = new Map();
  for (const operator of model.operators) {
    const verdict = verdictOf(result, operator);
    if (type && operator.label !== type) continue;
    if (placement && lookOf(verdict).key !== placement) continue;
    if (dtype && !tensorsOf(operator).some(({ tensor }) => dtypeOf(tensor) === dtype)) continue;
    const hits = [];
    if (!terms.every((term) => hits[hits.push(firstHit(term, operator, verdict)) - 1])) continue;
    const whole = phrase && firstHit(phrase, operator, verdict);
    matches.set(operator, whole ? [whole] : hits);
  }
  return matches;
}

/** The first few matches: an operator of type ADD comes before one that only has "add" in a tensor's name. */
export function bestMatches(matches, limit) {
  const byField = new Map(Object.keys(FIELDS).map((field) => [field, []]));
  for (const [operator, hits] of matches) byField.get(hits[0]?.field ?? "id").push(operator);
  return [...byField.values()].flatMap((operators) => operators.slice(0, limit)).slice(0, limit);
}
