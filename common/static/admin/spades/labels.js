// On a phone a list's rows become cards, so each cell needs its column's heading.

for (const table of document.querySelectorAll("#result_list, .player-rows table")) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.querySelector(".text") ?? cell);
  for (const row of table.tBodies[0].rows) {
    [...row.cells].forEach((cell, at) => (cell.dataset.label = headings[at].textContent.trim()));
  }
}
