// The server's named sets of rules, and its bot levels. They never change, so they are fetched once.

import { api } from "./session.js";

let presets = null;
let levels = null;

/** Standard is the first. */
export async function loadPresets(options) {
  presets ??= await api.all("/presets", options);
  return presets;
}

/** The built-in ones come first, from the weakest. */
export async function loadLevels(options) {
  levels ??= await api.all("/bot-levels", options);
  return levels;
}
