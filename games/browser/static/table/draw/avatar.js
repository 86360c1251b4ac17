import { h } from "./dom.js";

const ONE_EMOJI = /^[\p{RGI_Emoji}\p{Extended_Pictographic}]$/v;

/** The operator may put anything in `metadata`, so only a single emoji is drawn. */
export function avatarOf(player) {
  const emoji = player?.metadata?.avatar;
  const fits = typeof emoji === "string" && ONE_EMOJI.test(emoji);
  return fits && h("span", { class: "avatar", "aria-hidden": "true" }, emoji);
}
