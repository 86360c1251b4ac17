// Keeping the keyboard's place while the table changes under it.

const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A card or a bid that can be chosen now. A dimmed one stays a button, so that it can say why. */
export const USABLE = 'button:enabled:not([aria-disabled="true"])';

export function setUsable(control, usable) {
  control.ariaDisabled = usable ? null : "true";
  control.tabIndex = usable ? 0 : -1;
}

let pointing = false;
addEventListener("pointerdown", () => (pointing = true), { capture: true });
addEventListener("keydown", () => (pointing = false), { capture: true });

/** Whether the player last used a mouse or a finger. Their Space is for scrolling, not playing. */
export const isPointing = () => pointing;

/** A key handler for a group: arrows move among its enabled buttons, and wrap round. */
export function arrowKeys(press) {
  // A held Enter would play the next card too, the moment that the turn came back.
  if (press.repeat && press.key === "Enter") press.preventDefault();
  if (press.altKey || press.ctrlKey || press.metaKey) return;
  const buttons = [...press.currentTarget.querySelectorAll(USABLE)];
  const way = ARROWS[press.key];
  if (!way || !buttons.length) return;
  press.preventDefault();
  const here = buttons.indexOf(press.target);
  buttons.at(here < 0 ? Math.min(way, 0) : (here + way) % buttons.length).focus();
}

/** Left and Right lead back to the choices on the `felt` from anywhere that has no use for them. */
export function arrowsLeadBack(felt, signal) {
  function onKey(press) {
    if (press.defaultPrevented || press.altKey || press.ctrlKey || press.metaKey) return;
    if (press.target.closest("input, select, dialog")) return;
    // Up and Down scroll the page, except at the table.
    const sideways = ["ArrowLeft", "ArrowRight"].includes(press.key);
    if (!ARROWS[press.key] || !(sideways || press.target.closest(".table"))) return;
    const choices = [...felt.querySelectorAll(`:is(.dock, .hand) ${USABLE}`)];
    const hinted = choices.find((each) => each.classList.contains("hinted"));
    const choice = hinted ?? choices.at(Math.min(ARROWS[press.key], 0));
    if (!choice) return;
    press.preventDefault();
    choice.focus();
  }
  document.addEventListener("keydown", onKey, { signal });
}

/**
 * Run `draw`. If that took away what had the focus, or the focus was only parked (on something
 * that Tab does not reach), move it to `next()`. A control that the player chose keeps it.
 */
export function keepingFocus(root, draw, next) {
  const before = document.activeElement;
  const ours = before === document.body || root.contains(before);
  draw();
  if (!ours) return;
  const usable = before.isConnected && !before.disabled && !before.closest("[hidden]");
  (usable && before.tabIndex >= 0 ? before : next())?.focus({ preventScroll: true });
}
