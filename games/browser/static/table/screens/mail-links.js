// The pages that a link from a mail, or from staff, opens.

import { providerName } from "../account/devices.js";
import { email, password } from "../account/fields.js";
import { ifMailIsOn } from "../account/mail.js";
import { fill, h } from "../draw/dom.js";
import { confirmed, notify, patiently } from "../shell/notices.js";
import { api, checked, session, setPlayer } from "../shell/session.js";
import { form, heading, note, panel } from "../shell/widgets.js";
import { accountScreen } from "./account.js";

export async function confirmScreen(root, { query, signal }) {
  await checked;
  signal.throwIfAborted();
  // A guest cannot have asked for the mail.
  if (session.player.guest) return accountScreen(root, { stay: true, signal });
  const code = query.get("code");
  if (!code) return fill(root, heading("Confirm your email"), note("This link is not whole. Open it from the mail again."));
  await api.post("/auth/email/confirm", { code });
  setPlayer(await api.get("/me"));
  notify(`Your email is now ${session.player.email}.`);
  location.replace("#/account");
}

/** With a link's code it takes the new password, and without one it asks for the mail. */
export function resetScreen(root, { query }) {
  const code = query.get("code");
  const step = code ? newPasswordPanel(code) : forgottenPanel();
  fill(root, heading("Reset your password"), step);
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
    await checked;
    const { token, player, unlinked } = await patiently((options) =>
      api.post("/auth/reset/confirm", { code, ...body }, options),
    );
    api.token = token;
    setPlayer(player);
    const done = `Your password is set, and you are signed in as ${player.display_name}.`;
    notify(done + whatWasUnlinked(unlinked));
    location.replace("#/account");
  });
  const about = note(
    "Your other devices will be signed out, and sign-ins linked with the old password removed. " +
      "A link from staff removes every linked sign-in and your email, which you can add again.",
  );
  const again = ifMailIsOn(h("a", { href: "#/reset" }, "Ask for a new link"));
  return panel("Choose a new password", about, choose, again);
}

function whatWasUnlinked(identities) {
  const names = new Set(identities.map(({ issuer }) => providerName(issuer)));
  if (names.size === 0) return "";
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);
  return ` You can no longer sign in with ${list}.`;
}
