import { button, h } from "../draw/dom.js";
import { attempt, patiently } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { note, panel } from "../shell/widgets.js";

const KEEP_MS = 60_000;

export function exportPanel() {
  const download = attempt(async () => {
    const held = await patiently((options) => api.get("/me/export", options));
    const file = new Blob([JSON.stringify(held, null, 1)], { type: "application/json" });
    const href = URL.createObjectURL(file);
    h("a", { href, download: "spades-export.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
  });
  const about = note("Your account, clubs, games and figures, as one JSON file.");
  return panel("Your data", about, h("div", { class: "row" }, button("Download my data", download)));
}
