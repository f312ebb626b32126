/** @type {(id: string) => HTMLElement} */
const byId = id => document.getElementById(id);

/** The list of students: its search, its filter and its order. */
const classList = (() => {
  const table = /** @type {HTMLTableElement} */ (byId("list"));
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  /** In the order by which the overview numbers them. */
  const rows = [...table.tBodies[0].rows];
  const { compare } = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

  /** Letters such as ł and ø have no accent to drop, so the grader spells each name in ASCII too. */
  const spellings = new Map(rows.map(row => [row, [row.cells[0].textContent, row.dataset.ascii ?? ""].flatMap(spellingsOf)]));

  let sorted = rows, matching = rows;
  /** @type {Set<HTMLTableRowElement> | null} */
  let chosen = null;

  /** @param {number} limit */
  function show(limit = Number(table.dataset.first)) {
    const fits = nameTest(search.value), found = sorted.filter(row => fits(spellings.get(row)));
    matching = found.filter(row => !chosen || chosen.has(row));
    const shown = new Set(matching.slice(0, limit)), outside = search.value.trim() ? found.length - matching.length : 0;
    for (const row of rows) row.hidden = !shown.has(row);
    byId("shown").textContent = found.length > 0 ? `Showing ${shown.size} of ${matching.length}.` : "No student has such a name.";
    byId("more").hidden = shown.size === matching.length;
    byId("outside").hidden = outside === 0;
    byId("outside").textContent = `The filter hides ${outside} ${outside === 1 ? "student who matches" : "students who match"}.`;
  }

  /** @param {HTMLElement | null} link one that names some students, as in `0-4 7`, or none for everyone */
  function choose(link) {
    const places = link?.dataset.students;
    chosen = !places ? null : new Set(places.split(" ").flatMap(run => {
      const [first, last = first] = run.split("-").map(Number);
      return rows.slice(first, last + 1);
    }));
    byId("why").textContent = chosen ? `Only: ${link.dataset.why}` : "";
    byId("filter").hidden = !chosen;
    if (link) search.value = "";
    show();
  }

  /** @param {HTMLTableCellElement} heading */
  function sortBy(heading) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const keys = new Map(rows.map(row => {
      const text = row.cells[heading.cellIndex].textContent;
      // As text, 2.5 would come before 2.25.
      return [row, { number: heading.matches(".number") ? parseFloat(text) : NaN, text: folded(text) }];
    }));
    sorted = sorted.toSorted((first, second) => {
      const a = keys.get(first), b = keys.get(second);
      return direction * (Number.isNaN(a.number - b.number) ? compare(a.text, b.text) : a.number - b.number);
    });
    table.tBodies[0].append(...sorted);
    show();
  }

  byId("overview").addEventListener("click", event => {
    const link = /** @type {HTMLElement} */ (event.target).closest("[data-students]");
    if (link) choose(link);
  });
  for (const button of table.tHead.querySelectorAll("button")) button.addEventListener("click", () => sortBy(button.closest("th")));
  search.addEventListener("input", () => show());
  byId("more").addEventListener("click", () => show(Infinity));
  byId("everyone").addEventListener("click", () => choose(null));
  addEventListener("beforeprint", () => show(Infinity));
  sortBy(table.tHead.rows[0].cells[0]);
  return { rows, spellings, matching: () => matching };
})();
