// A list from the API, shown a page at a time.

import { button, h, redraw } from "../draw/dom.js";
import { attempt } from "./notices.js";
import { api } from "./session.js";

/**
 * `draw(rows)` shows the rows at `path` that it should `keep`, each as `summarize` gives it. `none`
 * stands in for an empty list. `refresh()` loads as many as are on show, and gives how many that is.
 */
export function createPagedList(path, { signal, draw, none, keep = () => true, summarize = (row) => row }) {
  const element = h("div", { class: "games" });
  let rows = [];
  let next = null;

  const showMore = attempt(async () => {
    const before = rows.length;
    await load(rows, next, before + 1);
    element.querySelectorAll("li, tbody tr")[before]?.querySelector("a")?.focus();
  });

  async function load(earlier, from, atLeast) {
    const page = await api.page(from, { signal });
    const loaded = earlier.concat(page.results.filter(keep).map(summarize));
    // "Show more" may have lengthened the list while this page was on its way.
    const wanted = Math.max(atLeast, rows.length, 1);
    if (page.next && loaded.length < wanted) return load(loaded, page.next, atLeast);
    [rows, next] = [loaded, page.next];
    redraw(element, [rows, Boolean(next)], () =>
      rows.length ? [draw(rows), next && button("Show more", showMore)] : none,
    );
    return rows.length;
  }
  return { element, refresh: () => load([], path, 0) };
}
