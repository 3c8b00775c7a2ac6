// The menus for backends and release.

import { byId, el, fill } from "./dom.js";
import { watch } from "./store.js";

const ABSENT = "Not in this saved view. Pass it as an argument, or use explorer serve.";

export function mountTarget(host) {
  for (const key of ["backends", "armnn"]) {
    const menu = byId(key);
    menu.onchange = () => host.choose({ [key]: menu.value });
    watch(["result"], ({ result: { target } }) => {
      const option = (value) => {
        if (host.has({ ...target, [key]: value })) return el("option", { value }, value);
        return el("option", { value, disabled: true, title: ABSENT }, `${value} (not in this view)`);
      };
      fill(menu, [...new Set([...host.choices[key], target[key]])].map(option));
      menu.value = target[key];
    });
  }
}
