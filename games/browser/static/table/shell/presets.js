// The server's named sets of rules. They never change, so they are fetched once.

import { api } from "./session.js";

let presets = null;

/** Standard is the first. */
export async function loadPresets(options) {
  presets ??= await api.all("/presets", options);
  return presets;
}
