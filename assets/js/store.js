// The viewer's state. Each part watches the keys that it draws, and parts talk to each other only through here.

export const state = {
  model: null, // See model.js.
  log: null,
  result: null,
  theme: null,
  tab: "graph",
  view: "actual", // Or "predicted", or "differences", which shows the actual placements that were not predicted.
  subgraph: 0,
  selected: null, // An operator's id.
  finding: null, // The finding whose operators are highlighted.
  fix: null, // What fixing the model gains on this target, once the user has asked.
  reveal: null, // {box} of the current subgraph, to bring into view. A new object each time.
  line: null, // {number} of a log line, likewise.
};

const watchers = [];

export function watch(keys, draw) {
  watchers.push({ keys, draw });
}

export function update(changes) {
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const { keys, draw } of watchers) {
    if (keys.some((key) => changed.includes(key))) draw(state);
  }
}

/** The changes that select an operator and bring it into view. */
export function focusOn(id) {
  const [subgraph, box] = id.split(":").map(Number);
  return { selected: id, subgraph, tab: "graph", reveal: { box } };
}

export const goTo = (id) => update(focusOn(id));
export const goToLine = (number) => update({ tab: "log", line: { number } });
