// A player's profile.

import { fill, h } from "../draw/dom.js";
import { loadProfile, nameAndTag } from "../people/profile.js";
import { from } from "../shell/features.js";
import { heading } from "../shell/widgets.js";

export async function playerScreen(root, { id, signal }) {
  const { player, parts } = await loadProfile(id, { signal });
  fill(root, heading(nameAndTag(player)), h("div", { class: "panel" }, parts), from("links"));
}
