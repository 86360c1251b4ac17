// For a club's admins: making a tournament, changing it, and calling it off.

import { button, h, redraw } from "../draw/dom.js";
import { attempt, confirmed } from "../shell/notices.js";
import { loadPresets } from "../shell/presets.js";
import { rulesChoice } from "../shell/rules-choice.js";
import { api } from "../shell/session.js";
import { field, folded, form, note, panel } from "../shell/widgets.js";

const WEEK_MS = 7 * 24 * 3600 * 1000;
/** A board is one hand from 0 to 0, so the options about a long game are not offered. */
const LONG_GAME = /^(blind_nil|bag_|target_score|losing_score|max_hands)/;

export function tournamentMaker(club, presets) {
  const usual = { boards: 6, preset: "standard", closes_at: Date.now() + WEEK_MS };
  return folded("New tournament", () =>
    tournamentForm("Make tournament", usual, presets, async (asked) => {
      const made = await api.create("/tournaments", { ...asked, club });
      location.hash = `#/tournament/${made.id}`;
    }),
  );
}

/** Null unless the player runs the tournament's club. `draw(tournament)` keeps it up to date. */
export async function createOrganiser({ id, club }, { signal, onChange }) {
  if (!club || (await api.get(`/clubs/${club}`, { signal })).role === "member") return null;
  const [path, presets] = [`/tournaments/${id}`, await loadPresets({ signal })];
  const place = h("div", { class: "stack" });
  const element = panel("For admins", place);

  function callOff(question, yes) {
    return attempt(async () => {
      if (!(await confirmed(question, yes))) return;
      await api.delete(path);
      location.hash = `#/club/${club}`;
    });
  }

  function beforeEntries(tournament) {
    const save = async (asked) => {
      await api.patch(path, asked);
      await onChange();
    };
    const remove = callOff("Delete this tournament?", "Delete it");
    return [
      tournament.status !== "closed" &&
        folded("Change tournament", () => tournamentForm("Save", tournament, presets, save)),
      h("div", { class: "row" }, button("Delete tournament", remove)),
    ];
  }

  function afterEntries() {
    const question = "Call this tournament off? Boards in play stop, and nobody is ranked.";
    const cancel = button("Cancel tournament", callOff(question, "Call it off"));
    const why = note("Somebody has entered, so it can no longer be changed.");
    return [why, h("div", { class: "row" }, cancel)];
  }

  function draw(tournament) {
    const { entrants, status } = tournament;
    element.hidden = entrants > 0 && status !== "open";
    redraw(place, entrants > 0 || tournament, () =>
      entrants ? afterEntries() : beforeEntries(tournament),
    );
  }
  return { element, draw };
}

function tournamentForm(action, was, presets, submit) {
  const rules = rulesChoice(was, presets, { of: "boards", leftOut: LONG_GAME });
  const time = { type: "datetime-local", max: "9999-01-01T00:00" };
  const opens = was.status === "upcoming" ? localTime(was.opens_at) : null;
  const fields = h(
    "div",
    { class: "fields" },
    field("Name", "name", { maxlength: 64, value: was.name }),
    field("Boards", "boards", { type: "number", min: 1, max: 24, value: was.boards }),
    rules.preset,
    field("Opens, if not now", "opens_at", { ...time, required: false, value: opens }),
    field("Closes", "closes_at", { ...time, value: localTime(was.closes_at) }),
  );
  return form(action, [fields, rules.more], (typed) =>
    submit({
      name: typed.name,
      boards: Number(typed.boards),
      ...rules.asked(),
      // The fields are in this device's time zone, which only the browser knows.
      opens_at: typed.opens_at ? new Date(typed.opens_at).toISOString() : null,
      closes_at: new Date(typed.closes_at).toISOString(),
    }),
  );
}

/** As a `datetime-local` field holds it. */
function localTime(time) {
  const date = new Date(time);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
