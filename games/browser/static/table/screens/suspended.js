// What a suspended player sees in place of every page.

import { deleteButton } from "../account/deleting.js";
import { exportPanel } from "../account/export.js";
import { button, fill, h } from "../draw/dom.js";
import { timeName } from "../draw/words.js";
import { attempt, confirmed } from "../shell/notices.js";
import { session, setPlayer } from "../shell/session.js";
import { setTitle } from "../shell/title.js";
import { heading, note, panel } from "../shell/widgets.js";

export function suspendedScreen(root) {
  const { until } = session.suspension;
  const end = until ? `It ends on ${timeName(until)}.` : "It lasts until staff lift it.";
  const signOut = attempt(async () => {
    const question = "A guest cannot sign in again, so you would lose your games and clubs.";
    if (!session.player.guest || (await confirmed(question, "Sign out for good"))) setPlayer(null);
  });
  const again = button("Check again", () => location.reload(), { class: "primary" });
  const leaving = panel(
    "Your account",
    note("Deleting it does not end the suspension."),
    h("div", { class: "row" }, button("Sign out", signOut), deleteButton()),
  );
  setTitle("Suspended");
  root.className = "screen";
  fill(
    root,
    heading("Your account is suspended"),
    note(`${end} Your data, which you can download, has the reason.`),
    h("div", { class: "row" }, again),
    h("div", { class: "columns" }, exportPanel(), leaving),
  );
}
