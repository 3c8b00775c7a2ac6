// How each placement looks, everywhere: a colour from css/base.css, and always a mark and words with it.

import { el } from "./dom.js";
import { verdictOf } from "./model.js";

// `alarm` ranks them where only one can be shown.
const LOOKS = {
  GpuAcc: { key: "gpu", mark: "◆", text: "GpuAcc", alarm: 0 },
  CpuAcc: { key: "cpu", mark: "●", text: "CpuAcc", alarm: 1 },
  CpuRef: { key: "ref", mark: "■", text: "CpuRef (slow)", alarm: 3 },
  XNNPACK: { key: "xnnpack", mark: "★", text: "XNNPACK", alarm: 1 },
  TFLite: { key: "fallback", mark: "▼", text: "TFLite fallback", alarm: 4 },
};
const FATAL = { key: "fatal", mark: "✕", text: "Stops loading", alarm: 5 };
export const UNKNOWN = { key: "unknown", mark: "?", text: "Not known", alarm: 2 };

export const EVIDENCE = {
  predicted: { short: "predicted", long: "Predicted from the model" },
  inferred: { short: "from log", long: "Inferred from the log" },
  observed: { short: "seen in log", long: "Observed: the log names it" },
};

export function lookOf({ placement, fatal }) {
  if (fatal) return FATAL;
  if (!placement) return UNKNOWN;
  return (LOOKS[placement] ??= { ...UNKNOWN, mark: "◇", text: placement });
}

export const badge = (look, text = look.text) => el(`span.badge.${look.key}`, `${look.mark} ${text}`);

/** [[look, number of operators]], the least alarming first. */
export function tally(result, operators, which) {
  const counts = new Map();
  for (const operator of operators) {
    const look = lookOf(verdictOf(result, operator, which));
    counts.set(look, (counts.get(look) ?? 0) + 1);
  }
  return [...counts].sort(([a], [b]) => a.alarm - b.alarm);
}
