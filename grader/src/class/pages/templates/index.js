"use strict";
/** @type {(id: string) => HTMLElement} */
const byId = id => document.getElementById(id);
const parts = byId("parts").childNodes;
const list = /** @type {HTMLTableElement} */ (byId("list"));
/** In the order of the names, by which the overview numbers them. */
const rows = [...list.tBodies[0].rows];
const links = new Map(rows.map(row => [row, row.querySelector("a")]));
const firstRows = Number(list.dataset.first);

let sorted = rows;
let matching = rows;
/** @type {Set<HTMLTableRowElement> | null} */
let chosen = null;
/** @type {HTMLTableRowElement | undefined} */
let opened;

/**
 * The grader has escaped all text in a part, and the page's policy lets nothing in one run.
 * @param {string} number
 * @returns {DocumentFragment}
 */
function part(number) {
  const template = document.createElement("template");
  template.innerHTML = parts[Number(number)].nodeValue;
  fill(template.content.querySelectorAll("[data-part]"));
  return template.content;
}

/** @param {NodeListOf<HTMLElement>} placeholders */
function fill(placeholders) {
  for (const placeholder of placeholders) placeholder.replaceWith(part(placeholder.dataset.part));
}

/** @param {number} limit */
function showRows(limit = firstRows) {
  const wanted = byId("search").value.trim().toLowerCase();
  matching = sorted.filter(row => (!chosen || chosen.has(row)) && links.get(row).textContent.toLowerCase().includes(wanted));
  const shown = new Set(matching.slice(0, limit));
  for (const row of rows) row.hidden = !shown.has(row);
  byId("shown").textContent = `Showing ${shown.size} of ${matching.length}.`;
  byId("more").hidden = shown.size === matching.length;
}

/** @param {HTMLElement | null} link one that names some students, or none for everyone */
function choose(link) {
  chosen = link && new Set(link.dataset.students.split(" ").map(number => rows[Number(number)]));
  byId("why").textContent = link ? `Only: ${link.dataset.why}` : "";
  byId("everyone").hidden = !link;
  byId("search").value = "";
  showRows();
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const texts = new Map(rows.map(row => [row, row.cells[heading.cellIndex].textContent]));
  sorted = [...rows].sort((a, b) => direction * compare(texts.get(a), texts.get(b)));
  for (const row of sorted) list.tBodies[0].append(row);
  showRows();
}

/**
 * Colours and numbers the lines of a file, and marks those of its failing functions.
 * @param {HTMLElement} code
 * @returns {HTMLElement[]}
 */
function drawLines(code) {
  const text = code.textContent, failing = new Set(code.dataset.failing?.split(" "));
  const lines = text.split("\n").map((_, at) => {
    const line = document.createElement("span");
    line.dataset.line = String(at + 1);
    line.classList.toggle("failing", failing.has(line.dataset.line));
    return line;
  });
  let start = 0, at = 0;
  for (const [, className, length] of code.dataset.colours.matchAll(/(\D)(\d+)/g)) {
    for (const textContent of text.slice(start, start += Number(length)).split(/(?<=\n)/)) {
      lines[at].append(Object.assign(document.createElement("span"), { className, textContent }));
      if (textContent.endsWith("\n")) at++;
    }
  }
  code.replaceChildren();
  for (const line of lines) code.append(line);
  return lines;
}

/**
 * Draws an exercise's code, and ties each failure to its line.
 * @param {HTMLElement} exercise
 */
function linkCode(exercise) {
  for (const figure of exercise.querySelectorAll("figure")) {
    const code = figure.querySelector("pre"), lines = drawLines(code);
    /** @type {HTMLElement | undefined} */
    let first;
    for (const where of exercise.querySelectorAll(".where")) {
      const [, file, number] = where.textContent.match(/^(.*):(\d+)$/s);
      const line = lines[Number(number) - 1];
      if (!line || !file.endsWith(figure.querySelector("span").textContent)) continue;
      line.classList.add("here");
      first ??= line;
      const link = Object.assign(document.createElement("a"), { href: location.hash, textContent: where.textContent });
      link.addEventListener("click", event => {
        event.preventDefault();
        code.scrollTop = line.offsetTop - 60;
        line.scrollIntoView({ block: "nearest" });
      });
      where.replaceChildren(link);
    }
    if (first) code.scrollTop = first.offsetTop - 60;
  }
}

/** @type {(id: string, row: HTMLTableRowElement | undefined, label: (name: string) => string) => void} */
function linkNeighbour(id, row, label) {
  byId(id).textContent = row ? label(links.get(row).textContent) : "";
  byId(id).href = row ? links.get(row).hash : "#students";
}

/** Shows what the address names: a student, or else the class. */
function route() {
  const left = opened;
  opened = rows.find(row => links.get(row).getAttribute("href") === location.hash);
  byId("overview").hidden = Boolean(opened);
  byId("student").hidden = !opened;
  byId("view").replaceChildren(opened ? part(opened.querySelector("[data-part]").dataset.part) : "");
  if (opened) {
    const place = matching.indexOf(opened);
    linkNeighbour("previous", matching[place - 1], name => `← ${name}`);
    linkNeighbour("next", matching[place + 1], name => `${name} →`);
    byId("view").querySelectorAll(".exercise").forEach(linkCode);
    byId("view").querySelector("h1").focus();
    scrollTo(0, 0);
  } else if (left) {
    (left.hidden ? byId("search") : links.get(left)).focus();
  }
}

for (const mistake of document.querySelectorAll(".mistake")) {
  mistake.addEventListener("toggle", () => fill(mistake.querySelectorAll("[data-part]")));
}
for (const link of document.querySelectorAll("[data-students]")) link.addEventListener("click", () => choose(link));
for (const heading of list.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
byId("search").addEventListener("input", () => showRows());
byId("more").addEventListener("click", () => showRows(Infinity));
byId("everyone").addEventListener("click", () => choose(null));
addEventListener("beforeprint", () => showRows(Infinity));
addEventListener("hashchange", route);
showRows();
route();
