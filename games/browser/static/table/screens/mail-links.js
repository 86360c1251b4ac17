// The pages that a mail's link opens.

import { email, password } from "../account/fields.js";
import { fill, h } from "../draw/dom.js";
import { confirmed, notify } from "../shell/notices.js";
import { api, checked, session, setPlayer, signIn } from "../shell/session.js";
import { form, heading, note, panel } from "../shell/widgets.js";
import { accountScreen } from "./account.js";

export async function confirmScreen(root, { query, signal }) {
  await checked;
  signal.throwIfAborted();
  // A guest cannot have asked for the mail.
  if (session.player.guest) return accountScreen(root, { stay: true, signal });
  await api.post("/auth/email/confirm", { code: query.get("code") });
  setPlayer(await api.get("/me"));
  notify(`Your email is now ${session.player.email}.`);
  location.replace("#/account");
}

/** With a mail's code it takes the new password, and without one it asks for the mail. */
export function resetScreen(root, { query }) {
  const code = query.get("code");
  fill(root, heading("Reset your password"), code ? newPasswordPanel(code) : forgottenPanel());
}

function forgottenPanel() {
  const sent = h("p", { class: "note", role: "status" });
  const ask = form("Send a link", email(), async (body) => {
    fill(sent);
    await api.post("/auth/reset", body);
    fill(sent, `If ${body.email} is an account's email, a link is on its way. It lasts an hour.`);
  });
  return panel("Get a link", note("Give the email that you added to your account."), ask, sent);
}

function newPasswordPanel(code) {
  let agreed = false;
  const field = password("New password", "new_password", "new");
  const choose = form("Set password", field, async (body) => {
    const question = "This signs you in to that account, and leaves this guest behind for good.";
    agreed ||= !session.player?.guest || (await confirmed(question, "Set it anyway"));
    if (!agreed) return;
    await signIn("reset/confirm", { code, ...body });
    notify(`Your password is set, and you are signed in as ${session.player.display_name}.`);
    location.replace("#/account");
  });
  const about = note("Your other devices will be signed out.");
  const again = h("a", { href: "#/reset" }, "Ask for a new link");
  return panel("Choose a new password", about, choose, again);
}
