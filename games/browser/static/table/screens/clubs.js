import { fill, h } from "../draw/dom.js";
import { capital } from "../draw/words.js";
import { api, ensurePlayer, session, takesGuests } from "../shell/session.js";
import { field, form, heading, note, panel } from "../shell/widgets.js";

export async function clubsScreen(root, { signal }) {
  const clubs = session.player ? await api.all("/clubs", { signal }) : [];
  const enter = (send) => async (body) => {
    await ensurePlayer();
    const club = await send(body);
    location.hash = `#/club/${club.id}`;
  };
  const code = field("Join code", "code", { autocomplete: "off", autocapitalize: "characters" });
  const name = field("Club name", "name", { autocomplete: "off" });
  const unregistered = (!session.player || session.player.guest) && (await takesGuests());
  fill(
    root,
    heading("Clubs"),
    note(
      "Duo is played in a club: two members as partners, against the bots. ",
      unregistered && [
        "Guests are welcome, or you can ",
        h("a", { href: "#/account" }, "register or choose a name"),
        " first.",
      ],
    ),
    clubs.length > 0 && panel("Your clubs", h("ul", { class: "rows" }, clubs.map(clubRow))),
    h(
      "div",
      { class: "columns" },
      panel("Join a club", form("Join club", code, enter((body) => api.post("/clubs/join", body)))),
      panel("Found a club", form("Found club", name, enter((body) => api.create("/clubs", body)))),
    ),
  );
}

function clubRow(club) {
  const name = h("strong", { class: "grow" }, h("bdi", null, club.name));
  const role = h("span", { class: "badge" }, capital(club.role));
  return h("li", null, h("a", { href: `#/club/${club.id}` }, name, role));
}
