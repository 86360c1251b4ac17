import { deleteButton } from "../account/deleting.js";
import { deviceList, identityList } from "../account/devices.js";
import { exportPanel } from "../account/export.js";
import { password, username } from "../account/fields.js";
import { emailPanel, ifMailIsOn } from "../account/mail.js";
import { button, fill, h } from "../draw/dom.js";
import { count, listOf } from "../draw/words.js";
import { blockList } from "../people/block-list.js";
import { attempt, confirmed, notify, patiently } from "../shell/notices.js";
import { api, serverOffers, session, setPlayer, signIn } from "../shell/session.js";
import { field, form, heading, note, panel } from "../shell/widgets.js";

/** Where the player was before this page, which signing in goes back to. */
let cameFrom = "#/";
addEventListener("hashchange", ({ oldURL = location.href }) => {
  const { hash } = new URL(oldURL);
  if (!/^#\/(account|reset|confirm|enter)\b/.test(hash)) cameFrom = hash || "#/";
});

/** With `stay`, this stands in for a page that needs a player, and signing in opens that page. */
export async function accountScreen(root, { stay = false, signal }) {
  const { sign_in: ways } = await serverOffers();
  const { player } = session;

  async function enter(route, body) {
    await signIn(route, body);
    notify(`You are signed in as ${session.player.display_name}.`);
    // A busy server may answer after the player has gone elsewhere.
    if (location.hash === "#/account") location.hash = cameFrom;
  }

  const registered = player && !player.guest;
  const passwords = ways.includes("password");
  const entry = passwords ? entryPanels(player, enter) : [];
  const panels = registered ? waysIn(player, passwords, { signal }) : entry;
  const own = player && !stay;
  if (own) panels.push(profilePanel(player), blockList({ signal }), exportPanel());
  const naming = !player && (!stay || !passwords) && ways.includes("guest") && namePanel(enter, passwords);
  const elsewhere = !player && !passwords && !naming;
  fill(
    root,
    heading(own ? "Your account" : "Sign in"),
    stay && note("Sign in to open that page."),
    elsewhere && note("Players here sign in through an app. Open this page from there."),
    naming,
    h("div", { class: "columns" }, panels),
  );
}

function waysIn(player, passwords, { signal }) {
  const devices = deviceList({ signal });
  const byPassword = passwords && player.username && [passwordPanel(devices.refresh), ifMailIsOn(emailPanel(player))];
  return [byPassword, devices.element, identityList(player, { signal })];
}

function namePanel(enter, passwords) {
  const name = field("Your name", "display_name", { autocomplete: "nickname" });
  const choose = form("Play as a guest", name, (body) => enter("guest", body));
  choose.classList.add("inline");
  const later = passwords && "You can register later, and keep your games and clubs.";
  const about = note("No password needed. ", later);
  return panel("Just choose a name", about, choose);
}

/** The warning for a guest who is about to become somebody else. */
async function whatStaysBehind(guest) {
  const [games, clubs] = await Promise.all([api.page("/games"), api.all("/clubs")]);
  const things = [
    `the name ${guest.display_name}`,
    games.results.length && `${games.next ? "over " : ""}${count(games.results.length, "game")}`,
    clubs.length && count(clubs.length, "club"),
  ];
  const list = listOf(things.filter(Boolean));
  return (
    `Signing in leaves this guest behind for good, with ${list}. ` +
    "To keep all that, register instead."
  );
}

function entryPanels(guest, enter) {
  const nickname = field("Display name (optional)", "display_name", { required: false });
  const register = (fields) => {
    // The server keeps a guest's name, which is only worth keeping if they chose it.
    const usual = /^Guest \d+$/.test(guest?.display_name) ? fields.username : null;
    return enter("register", { ...fields, display_name: fields.display_name.trim() || usual });
  };
  let agreed = !guest;
  const logIn = async (credentials) => {
    agreed ||= await confirmed(await whatStaysBehind(guest), "Sign in anyway");
    if (agreed) await enter("login", credentials);
  };
  return [
    panel(
      "Have an account?",
      guest && note("This guest's games stay behind. Register to keep them."),
      form("Sign in", [username(), password("Password", "password", "current")], logIn),
      ifMailIsOn(h("a", { href: "#/reset" }, "Forgot your password?")),
    ),
    panel(
      "New here?",
      note(`An account works on any device${guest ? ", and keeps your games and clubs" : ""}.`),
      form("Register", [username(), password("Password", "password", "new"), nickname], register),
    ),
  ];
}

function passwordPanel(onChange) {
  const fields = [
    password("Old password", "old_password", "current"),
    password("New password", "new_password", "new"),
  ];
  const change = form("Change password", fields, async (body) => {
    await patiently((options) => api.post("/auth/password", body, options));
    change.reset();
    notify("Your password is changed, and your other devices are signed out.");
    await onChange();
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
  const known = player.username
    ? `Your username is ${player.username}.`
    : "You sign in through an app, so you have no username or password.";
  return panel(
    "Profile",
    note(player.guest ? "You are playing as a guest." : known),
    h("a", { href: `#/player/${player.id}` }, "Your rating and figures, as others see them"),
    player.name_locked ? note("Staff have locked your name.") : form("Save name", name, rename),
    h("div", { class: "row" }, button("Sign out", signOut), deleteButton()),
  );
}
