import { button } from "../draw/dom.js";
import { attempt, confirmed } from "../shell/notices.js";
import { api, setPlayer } from "../shell/session.js";

const QUESTION =
  "This erases your name, and takes you out of your games and clubs. " +
  "Those in which you are the last person will end.";

export function deleteButton() {
  const erase = attempt(async () => {
    if (!(await confirmed(QUESTION, "Delete for good"))) return;
    await api.delete("/me");
    setPlayer(null);
  });
  return button("Delete account", erase);
}
