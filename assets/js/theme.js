// Light and dark. Canvases cannot read CSS variables, so the current ones are kept in `state.theme`.

import { byId } from "./dom.js";
import { update } from "./store.js";

function apply(name) {
  document.documentElement.dataset.theme = name;
  const style = getComputedStyle(document.documentElement);
  const known = {};
  update({ theme: (variable) => (known[variable] ??= style.getPropertyValue(`--${variable}`).trim()) });
}

export function mountTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = () => apply(system.matches ? "dark" : "light");
  system.addEventListener("change", followSystem);
  byId("theme").onclick = () => apply(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  followSystem();
}
