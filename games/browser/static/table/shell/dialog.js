// A panel over the page, for what should not take the player away from their table.

import { button, h } from "../draw/dom.js";

/** It closes by its button, by Escape, or when the address changes. Gives the dialog. */
export function openDialog(name, ...children) {
  const close = () => dialog.close();
  const dialog = h("dialog", { class: "panel", "aria-label": name }, children);
  dialog.append(button("Close", close));
  addEventListener("hashchange", close);
  dialog.addEventListener("close", () => {
    removeEventListener("hashchange", close);
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
