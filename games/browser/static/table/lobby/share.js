// A table's code and link, to pass on.

import { button, h } from "../draw/dom.js";
import { notify } from "../shell/notices.js";

export function shareTable(code) {
  const link = new URL(`#/table/${code}`, location.href).href;
  return h("div", { class: "share" }, copyable("code", code), copyable("link", link));
}

export function copyable(what, text, of = "Table") {
  const shown = h("output", { class: `clipped table-${what}`, "aria-label": `${of} ${what}` }, text);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      notify(`The ${what} is copied.`);
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(shown);
      notify(`The ${what} is selected, for you to copy.`);
    }
  }
  return [shown, button(`Copy ${what}`, copy)];
}
