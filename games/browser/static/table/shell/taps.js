// A tap is meant for what was there when the finger set off. So a control that has just appeared,
// moved or been uncovered takes none for a moment. The keyboard is never held up.

/** As long as the usual limit for a double click. */
const SETTLE_MS = 500;
/** A control that shifts by less is still under the finger. */
const SLACK_PX = 6;
const CONTROLS = "button, a[href], select, summary, [type=checkbox]";

const timers = new WeakMap();
let known = new Map();

export function guardTaps() {
  const changes = { subtree: true, childList: true, attributeFilter: ["class", "hidden", "open"] };
  new MutationObserver(holdChanged).observe(document.body, changes);
  // What the player moves is no surprise to them.
  const remeasure = () => (known = measure());
  addEventListener("scroll", remeasure, { capture: true, passive: true });
  addEventListener("resize", remeasure);
  remeasure();
}

function measure() {
  const controls = [...document.querySelectorAll(CONTROLS)];
  const boxes = controls.map((control) => [control, control.getBoundingClientRect()]);
  return new Map(boxes.filter(([, box]) => box.width > 0));
}

function holdChanged() {
  const before = known;
  known = measure();
  const gone = [...before].filter(([control]) => !known.has(control)).map(([, box]) => box);
  for (const [control, box] of known) {
    const was = before.get(control);
    const moved = !was || Math.hypot(box.x - was.x, box.y - was.y) > SLACK_PX;
    if (moved || gone.some((other) => overlap(box, other))) hold(control);
  }
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** The style sheet turns off pointer events for `data-settling`. */
function hold(control) {
  clearTimeout(timers.get(control));
  control.toggleAttribute("data-settling", true);
  const release = () => control.removeAttribute("data-settling");
  timers.set(control, setTimeout(release, SETTLE_MS));
}
