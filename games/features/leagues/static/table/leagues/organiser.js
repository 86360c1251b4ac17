// For a club's admins: opening rounds, ruling on matches, changing the league and calling it off.

import { button, h, redraw } from "../draw/dom.js";
import { count } from "../draw/words.js";
import { openDialog } from "../shell/dialog.js";
import { attempt, confirmed } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { field, form, labelled, note, panel, select } from "../shell/widgets.js";
import { leagueForm } from "./options.js";
import { roundName } from "./words.js";

/** `draw(league, organising)` keeps it up to date. */
export function createOrganiser(path, presets, { onChange }) {
  const place = h("div", { class: "stack" });
  const element = panel("For organisers", place);
  let league;

  const openRound = attempt(async (number) => {
    const question = "Close the entries, and call the first round's players to their tables?";
    if (number === 1 && !(await confirmed(question, "Start the league"))) return;
    await api.post(`${path}/rounds`, { number }, { repeatable: true });
    await onChange();
  });

  const cancel = attempt(async () => {
    if (!(await confirmed("Call this league off? Its games in play are ended.", "Call it off"))) return;
    await api.delete(path, { repeatable: true });
    await onChange();
  });

  /** A dialog with one form, which closes once that is sent. */
  function ask(title, makeForm) {
    const sent = async (request) => {
      await request;
      dialog.close();
      await onChange();
    };
    const dialog = openDialog(title, h("h2", null, title), makeForm(sent));
  }

  const change = () =>
    ask("Change league", (sent) => leagueForm("Save", league, presets, (asked) => sent(api.patch(path, asked))));

  function rule({ id, pairs, decided_by }) {
    const choices = [["", "Choose a pair"], ...pairs.map((each) => [each, league.pair(each).title])];
    const fields = [
      note(decided_by ? "This overrules the result." : "This ends the game, if it is still open."),
      labelled("Winner", select(choices, "", { name: "winner", required: true })),
      field("Reason, which every member sees", "reason", { maxlength: 500, autocomplete: "off" }),
    ];
    const send = (body) => api.post(`${path}/matches/${id}/ruling`, body, { repeatable: true });
    ask("Rule on this match", (sent) => form("Give ruling", fields, (body) => sent(send(body))));
  }

  /** What the next round waits for, if anything. */
  function holdUp({ pairs, schedule }) {
    const entered = pairs.filter(({ status }) => status === "entered").length;
    if (!schedule.length) return entered < 2 && "It takes two pairs or more to start.";
    const undecided = schedule.at(-1).matches.filter((match) => !match.decided_by).length;
    return undecided > 0 && `${count(undecided, "table")} of this round still to be decided.`;
  }

  function draw(latest, organising) {
    league = latest;
    const { status, schedule, rounds, advance } = league;
    element.hidden = !organising || !["entering", "playing"].includes(status);
    const [next, waiting] = [schedule.length + 1, holdUp(league)];
    const byHand = next === 1 || (advance === "manual" && next <= rounds);
    const words = next === 1 ? "Open round 1" : `Open ${roundName(league, next).toLowerCase()}`;
    const open = { class: "primary", disabled: Boolean(waiting), "data-key": "open" };
    redraw(place, [next, byHand, waiting, rounds], () => [
      h(
        "div",
        { class: "row" },
        byHand && button(words, () => openRound(next), open),
        button("Change league", change, { "data-key": "change" }),
        button("Cancel league", cancel, { "data-key": "cancel" }),
      ),
      (waiting || !byHand) && note(waiting, !byHand && next <= rounds && " The next round opens by itself."),
    ]);
  }
  return { element, draw, rule };
}
