// The ways in to an account: the devices that are signed in, and the identities that can sign in.

import { button, fill, h } from "../draw/dom.js";
import { timeName } from "../draw/words.js";
import { attempt, confirmed, notify, report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { note, panel } from "../shell/widgets.js";

export const providerName = (issuer) => issuer.replace(/^https?:\/\//, "");

export function deviceList({ signal }) {
  const list = h("ul", { class: "rows" });

  async function refresh() {
    fill(list, (await api.all("/me/devices", { signal })).map(row));
  }

  function row({ id, created_at, current }) {
    const name = `Signed in ${timeName(created_at)}`;
    const signOut = attempt(async () => {
      await remove(`/me/devices/${id}`);
      notify("That device is signed out.");
      await refresh();
    });
    const named = { "aria-label": `Sign out the device of ${timeName(created_at)}` };
    const end = current ? h("strong", null, "This device") : button("Sign out", signOut, named);
    return h("li", null, h("span", { class: "grow" }, name), end);
  }

  refresh().catch(report);
  return { element: panel("Devices", list), refresh };
}

/** Identities are linked in an app, so this shows only once there is one. */
export function identityList(player, { signal }) {
  const list = h("ul", { class: "rows" });
  const section = panel("Linked sign-ins", note("Each signs in to this account from an app."), list);
  section.hidden = true;

  async function refresh() {
    const identities = await api.all("/me/identities", { signal });
    section.hidden = identities.length === 0;
    fill(list, identities.map(row));
  }

  function row({ id, issuer }, _, all) {
    const name = providerName(issuer);
    const unlink = attempt(async () => {
      if (!(await confirmed(`${name} will no longer sign in to this account.`, "Unlink"))) return;
      await remove(`/me/identities/${id}`);
      await refresh();
    });
    const spare = Boolean(player.username) || all.length > 1;
    const end = spare && button("Unlink", unlink, { "aria-label": `Unlink ${name}` });
    return h("li", null, h("span", { class: "grow" }, name), end);
  }

  refresh().catch(report);
  return section;
}

/** What has gone already is as good as removed. */
async function remove(path) {
  try {
    await api.delete(path);
  } catch (error) {
    if (error.code !== "not_found") throw error;
  }
}
