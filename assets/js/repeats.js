// Finds the blocks that a subgraph repeats back to back in execution order, such as a transformer's layers.

const GRAM = 4; // Operators that must recur for their distance to be tried as a block's size.
const SMALLEST_BLOCK = 4;
const SMALLEST_REPEAT = 16; // Operators. Folding fewer gains nothing.

/** A number per operator, the same for those of one type whose first output has one type and shape. */
function tokens(operators) {
  const kinds = new Map();
  let next = 0;
  return operators.map(({ label, operands }) => {
    const type = operands.find((operand) => !operand.isInput)?.tensor?.type;
    if (!kinds.has(label)) kinds.set(label, new Map());
    const types = kinds.get(label);
    if (!types.has(type)) types.set(type, next++);
    return types.get(type);
  });
}

/** Stretches {start, end, size} where the text equals itself shifted by `size`. No stretch is walked twice. */
function periodicStretches(text) {
  const [lastSeen, walkedTo, found] = [new Map(), new Map(), []];
  for (let at = 0; at + GRAM <= text.length; at++) {
    let hash = 0;
    for (let i = at; i < at + GRAM; i++) hash = (Math.imul(hash, 8191) + text[i]) & 0x3fffffff;
    const size = at - (lastSeen.get(hash) ?? at);
    lastSeen.set(hash, at);
    if (size < SMALLEST_BLOCK || walkedTo.get(size) > at) continue;
    let [start, end] = [at - size, at];
    while (start > 0 && text[start - 1] === text[start - 1 + size]) start--;
    while (end < text.length && text[end] === text[end - size]) end++;
    walkedTo.set(size, end);
    if (end - start >= 2 * size) found.push({ start, end, size });
  }
  return found;
}

/** Where to begin, so that few edges run from one block to the next and no more than one block is lost. */
function bestStart({ start, size }, operators) {
  const change = new Int32Array(size + 1);
  for (const { index, operands } of operators.slice(start + size, start + 2 * size)) {
    for (const { tensor, isInput } of operands) {
      const length = isInput && tensor?.producer ? index - tensor.producer.index : 0;
      if (length <= 0 || length >= size) continue;
      // The edge spans the cuts from `first` to `last`, which wrap round the block.
      const [first, last] = [(index - length + 1 - start + size) % size, (index - start) % size];
      change[first]++;
      change[last + 1]--;
      if (first > last) change[0]++;
    }
  }
  let [best, fewest, edges] = [0, Infinity, 0];
  for (let cut = 0; cut < size; cut++) {
    edges += change[cut];
    if (edges < fewest) [best, fewest] = [cut, edges];
  }
  return start + best;
}

function findRepeats(operators) {
  const repeats = [];
  const taken = new Uint8Array(operators.length);
  for (const stretch of periodicStretches(tokens(operators)).sort((a, b) => b.end - b.start - (a.end - a.start))) {
    while (taken[stretch.start] && stretch.start < stretch.end) stretch.start++;
    while (taken[stretch.end - 1] && stretch.start < stretch.end) stretch.end--;
    const { size, end } = stretch;
    if (end - stretch.start < Math.max(2 * size, SMALLEST_REPEAT)) continue;
    const tidy = bestStart(stretch, operators);
    const start = end - tidy >= 2 * size ? tidy : stretch.start;
    const times = Math.floor((end - start) / size);
    taken.fill(1, start, start + size * times);
    repeats.push({ start, size, times });
  }
  return repeats.sort((a, b) => a.start - b.start);
}

/** [{start, size, times}] in execution order. They never overlap. */
export const repeatsOf = (subgraph) => (subgraph.repeats ??= findRepeats(subgraph.operators));
