import { button, fill, h } from "../draw/dom.js";
import { attempt, confirmed, notify } from "../shell/notices.js";
import { api, session, setPlayer, signIn } from "../shell/session.js";
import { field, form, heading, note, panel } from "../shell/widgets.js";

const username = () =>
  field("Username", "username", { autocomplete: "username", autocapitalize: "none" });
const password = (label, name, age) =>
  field(label, name, { type: "password", autocomplete: `${age}-password` });

/** With `stay`, this stands in for a page that needs a player, and signing in opens that page. */
export function accountScreen(root, { stay = false }) {
  const { player } = session;

  async function enter(route, body) {
    await signIn(route, body);
    notify(`You are signed in as ${session.player.display_name}.`);
    if (!stay) location.hash = "#/clubs";
  }

  const panels = player && !player.guest ? [passwordPanel()] : entryPanels(player, enter);
  if (player) panels.push(profilePanel(player));
  fill(
    root,
    heading(player ? "Your account" : "Sign in"),
    stay && note("That page is for its players and their club."),
    h("div", { class: "columns" }, panels),
  );
}

function entryPanels(guest, enter) {
  const nickname = field("Display name (optional)", "display_name", { required: false });
  const register = (fields) => {
    // The server keeps a guest's name, which is only worth keeping if they chose it.
    const usual = /^Guest \d+$/.test(guest?.display_name) ? fields.username : null;
    return enter("register", { ...fields, display_name: fields.display_name.trim() || usual });
  };
  const logIn = (credentials) => enter("login", credentials);
  return [
    panel(
      "Have an account?",
      guest && note("This guest's games stay behind. Register to keep them."),
      form("Sign in", [username(), password("Password", "password", "current")], logIn),
    ),
    panel(
      "New here?",
      note(`An account works on any device${guest ? ", and keeps your games and clubs" : ""}.`),
      form("Register", [username(), password("Password", "password", "new"), nickname], register),
    ),
  ];
}

function passwordPanel() {
  const fields = [
    password("Old password", "old_password", "current"),
    password("New password", "new_password", "new"),
  ];
  const change = form("Change password", fields, async (body) => {
    await api.post("/auth/password", body);
    change.reset();
    notify("Your password is changed, and your other devices are signed out.");
  });
  return panel("Security", change);
}

function profilePanel(player) {
  const name = field("Name at the table", "display_name", { value: player.display_name });
  const rename = async (body) => {
    setPlayer(await api.patch("/me", body));
    notify("Your name is saved.");
  };
  const signOut = attempt(async () => {
    const question = "A guest cannot sign in again, so you would lose your games and clubs.";
    if (player.guest && !(await confirmed(question, "Sign out for good"))) return;
    await api.post("/auth/logout");
    setPlayer(null);
  });
  const erase = attempt(async () => {
    const question = "This takes you out of your games and clubs, and erases your name.";
    if (!(await confirmed(question, "Delete for good"))) return;
    await api.delete("/me");
    setPlayer(null);
  });
  return panel(
    "Profile",
    note(player.guest ? "You are playing as a guest." : `Your username is ${player.username}.`),
    form("Save name", name, rename),
    h("div", { class: "row" }, button("Sign out", signOut), button("Delete account", erase)),
  );
}
