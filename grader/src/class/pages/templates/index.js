const parts = byId("parts").childNodes;
const links = new Map(classList.rows.map(row => [row, row.querySelector("a")]));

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
  fill(template.content);
  return template.content;
}

/**
 * What stands in a `.later` waits until that is opened.
 * @param {ParentNode} parent
 */
function fill(parent) {
  for (const placeholder of parent.querySelectorAll("[data-part]")) {
    if (!placeholder.closest(".later:not([open])")) placeholder.replaceWith(part(placeholder.dataset.part));
  }
}

/**
 * Colours and numbers the lines of a file, and marks its failing functions, errors and suspects.
 * @param {HTMLElement} code
 * @returns {HTMLElement[]}
 */
function drawLines(code) {
  const text = code.textContent;
  const lines = text.split("\n").map((_, at) => {
    const line = document.createElement("span");
    line.dataset.line = String(at + 1);
    return line;
  });
  for (const kind of ["failing", "error", "suspect"]) {
    for (const number of code.dataset[kind]?.split(" ") ?? []) lines[Number(number) - 1]?.classList.add(kind);
  }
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
    let first = code.querySelector(".error, .suspect") ?? undefined;
    for (const where of exercise.querySelectorAll(".where")) {
      const [, file, number] = where.textContent.match(/^(.*):(\d+)\s*$/s) ?? [];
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
  opened = classList.rows.find(row => links.get(row).getAttribute("href") === location.hash);
  byId("overview").hidden = Boolean(opened);
  byId("student").hidden = !opened;
  byId("view").replaceChildren(opened ? part(opened.querySelector("[data-part]").dataset.part) : "");
  if (opened) {
    const matching = classList.matching(), place = matching.indexOf(opened);
    linkNeighbour("previous", matching[place - 1], name => `← ${name}`);
    linkNeighbour("next", matching[place + 1], name => `${name} →`);
    byId("view").querySelectorAll(".exercise").forEach(linkCode);
    for (const link of byId("view").querySelectorAll(".on-page")) link.href = opened.lastElementChild.firstElementChild.href;
    byId("view").querySelector("h1").focus();
    scrollTo(0, 0);
  } else if (left) {
    (left.hidden ? byId("search") : links.get(left)).focus();
  }
}

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".later[open]")) fill(target);
}, true);
addEventListener("hashchange", route);
route();
