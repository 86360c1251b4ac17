// An account's email.

import { fill, h } from "../draw/dom.js";
import { patiently, report } from "../shell/notices.js";
import { api, serverOffers } from "../shell/session.js";
import { form, note, panel } from "../shell/widgets.js";
import { email, password } from "./fields.js";

/** `element`, hidden unless the server sends mail. */
export function ifMailIsOn(element) {
  element.hidden = true;
  serverOffers().then((server) => (element.hidden = !server.email), report);
  return element;
}

export function emailPanel(player) {
  const about = player.email
    ? `Your email is ${player.email}. It can reset a forgotten password.`
    : "Add an email, so that you can reset a forgotten password. No other player sees it.";
  const sent = h("p", { class: "note", role: "status" });
  const fields = [email(), password("Your password", "password", "current")];
  const ask = form(player.email ? "Change email" : "Add email", fields, async (body) => {
    fill(sent);
    await patiently((options) => api.post("/me/email", body, options));
    ask.reset();
    fill(sent, `Unless another account has ${body.email}, a link is on its way. It lasts an hour.`);
  });
  return panel("Email", note(about), ask, sent);
}
