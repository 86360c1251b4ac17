// The tab's title, which is all that a player in another tab can see.

let screen = null;
let alert = null;

export function setTitle(text) {
  screen = text;
  draw();
}

/** While there is an alert, it takes the place of the screen's title. */
export function setTitleAlert(text) {
  alert = text;
  draw();
}

function draw() {
  document.title = [alert ?? screen, "Spades"].filter(Boolean).join(" · ");
}
