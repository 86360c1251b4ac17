// Mounts the table's own replay, and keeps the address pointing at the position on show.

import { mountReplay } from "../../table/replay.js";

const element = document.getElementById("replay");
const link = document.getElementById("position");

async function get(url) {
  const answer = await fetch(url);
  if (answer.redirected) throw new Error("You are signed out. Reload the page to sign in.");
  const body = await answer.json().catch(() => ({}));
  if (!answer.ok) throw new Error(body.detail ?? `The server answered ${answer.status}.`);
  return body;
}

function onVersion(version) {
  link.search = `?version=${version}`;
  try {
    history.replaceState(null, "", link.href);
  } catch {
    // Safari refuses once a held key has stepped too fast. The link is still right.
  }
}

try {
  const { events } = await get(element.dataset.events);
  const version = Number.parseInt(new URLSearchParams(location.search).get("version"), 10) || null;
  const viewAt = (at) => get(`${element.dataset.position}?version=${at}`);
  mountReplay(element, { events, viewAt, version, onVersion });
  element.querySelector(".replay").focus({ preventScroll: true });
} catch (error) {
  element.className = "errornote";
  element.textContent = `The replay could not be loaded. ${error.message}`;
}
