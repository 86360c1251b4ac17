// A panel over the page, for what should not take the player away from their table.

import { button, h } from "../draw/dom.js";

/** It is on the page until it closes. Gives the dialog. */
export function showModal(attributes, ...children) {
  const onclose = () => dialog.remove();
  const dialog = h("dialog", { class: "panel", onclose, ...attributes }, children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** It closes by its button, by Escape, or when the address changes. Gives the dialog. */
export function openDialog(name, ...children) {
  const close = () => dialog.close();
  const dialog = showModal({ "aria-label": name }, children, button("Close", close));
  addEventListener("hashchange", close);
  dialog.addEventListener("close", () => removeEventListener("hashchange", close));
  return dialog;
}
