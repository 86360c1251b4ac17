// Where a table's link leads: straight to a seat, once the player has a name.

import { button, fill, h } from "../draw/dom.js";
import { api, checked, session, signIn, takesGuests } from "../shell/session.js";
import { field, form, heading, note } from "../shell/widgets.js";
import { accountScreen } from "./account.js";

export async function joinScreen(root, { id: code, signal, fail }) {
  if (!/^[\w-]+$/.test(code ?? "")) throw new Error("That is not a table's code.");

  async function join() {
    fill(root, heading("Join the table"), note("Finding your seat…"));
    const view = await api.post(`/tables/${code}/join`, {}, { repeatable: true, signal });
    // In place of the link, or Back would only join again.
    location.replace(`#/game/${view.id}`);
  }

  await checked;
  if (signal.aborted) return;
  if (session.player) return join();
  if (!(await takesGuests())) return accountScreen(root, { stay: true, signal });
  const name = field("Your name", "display_name", { autocomplete: "nickname" });
  const ask = form("Take a seat", name, async (body) => {
    await signIn("guest", body);
    await join().catch(fail);
  });
  const signInInstead = () => accountScreen(root, { stay: true, signal });
  const account = note("Have an account? ", button("Sign in", signInInstead, { class: "link" }));
  fill(root, heading("Join the table"), h("div", { class: "panel" }, ask, account));
  name.querySelector("input").focus();
}
