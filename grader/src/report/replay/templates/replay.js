// Plays the steps that report/replay/html.rs has written into the page.
"use strict";
/** @type {(id: string) => any} */
const part = (id) => document.getElementById(id);
/**
 * A property that is a piece holds a position in `pieces`. A film's steps have only the first five properties.
 * @typedef {object} Step
 * @property {number} number
 * @property {number} caption A piece.
 * @property {number} level What the plot shows: the depth of calls, or the filled cells.
 * @property {boolean} back
 * @property {?number} grid A piece.
 * @property {number} place A piece: the file's number, and the line.
 * @property {?[number, number]} loop How deep the innermost loop lies, in calls and in loops.
 * @property {boolean} turn
 * @property {number} variables A piece that lists pieces, as is `calls`.
 * @property {number} calls
 * @property {number} printed A piece: what was printed since the step before.
 */
/** @type { {files: {path: string, text: string, colours: string}[], lines: ?Step[], film: ?Step[], pieces: any[]} } */
const data = JSON.parse(part("data").textContent);
/** @type {(number: number) => any[]} */
const list = (number) => data.pieces[number].map((/** @type {number} */ item) => data.pieces[item]);
const PLOT_POINTS = 120;
const DRAWINGS_A_SECOND = 25;
/** @type {Step[]} */
let steps = [];
let at = 0;
/** @type {?number} */
let openFile = null;
/** @type {number | undefined} */
let timer;

/** @type {(parent: Element, tag: string, text?: string | number, style?: string) => any} */
function add(parent, tag, text = "", style = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = String(text);
  element.className = style;
  return element;
}

/** @param {number} number */
function drawFile(number) {
  const { path, text, colours } = data.files[number], code = part("code");
  part("path").textContent = path;
  code.replaceChildren();
  let line = add(code, "div"), done = 0;
  for (const [, style, length] of colours.matchAll(/(\D)(\d+)/g)) {
    text.slice(done, done += Number(length)).split("\n").forEach((run, index) => {
      if (index > 0) line = add(code, "div");
      add(line, "span", run, style);
    });
  }
  [...code.children].forEach((row, index) => { row.dataset.line = index + 1; });
  openFile = number;
}

/** @param {Step} step */
function drawLines(step) {
  const [file, line] = data.pieces[step.place], code = part("code");
  if (file !== openFile) drawFile(file);
  code.querySelector(".now")?.classList.remove("now");
  const now = code.children[line - 1], top = now.offsetTop - code.scrollTop;
  now.classList.add("now");
  if (top < now.offsetHeight || top > code.clientHeight - 2 * now.offsetHeight) {
    code.scrollTop = now.offsetTop - code.clientHeight / 3;
  }

  const drawn = step.grid === null ? null : data.pieces[step.grid].name;
  part("variables").replaceChildren();
  for (const { name, text, changed, stale } of list(step.variables)) {
    const style = changed ? "changed" : stale ? "stale" : "";
    add(part("variables"), "dt", name, style);
    add(part("variables"), "dd", name === drawn ? "(drawn above)" : text, style);
  }
  part("depth").textContent = step.level > 1 ? `${step.level} deep, the innermost first` : "";
  part("calls").replaceChildren();
  for (const { call, line } of list(step.calls)) add(add(part("calls"), "li", call), "span", `, line ${line}`);
  const printed = steps.slice(0, at + 1).map((earlier) => data.pieces[earlier.printed]).join("");
  part("output").hidden = printed === "";
  part("printed").textContent = printed.slice(-20000);
  part("printed").scrollTop = part("printed").scrollHeight;
}

/** @param { {name: string, block: ?number, rows: number, marks: number, legend: number} } grid */
function drawGrid({ name, block, rows, marks, legend }) {
  /** @type {string[][]} */
  const values = list(rows);
  const table = part("grid"), columns = Math.max(...values.map((row) => row.length));
  part("grid-name").textContent = name;
  part("legend").textContent = data.pieces[legend].join(", ");
  table.replaceChildren();
  table.style.setProperty("--rows", values.length + 1);
  table.style.setProperty("--columns", columns + 1);
  table.style.setProperty("--digits", Math.max(2, ...values.flat().map((value) => value.length)));
  const head = add(table, "tr");
  add(head, "th");
  for (let col = 0; col < columns; col++) add(head, "th", col).scope = "col";
  const cells = values.map((cellsOfRow, row) => {
    const line = add(table, "tr");
    add(line, "th", row).scope = "row";
    return cellsOfRow.map((value, col) => {
      const cell = add(line, "td", value === "0" ? "" : value);
      cell.classList.toggle("top", block !== null && row > 0 && row % block === 0);
      cell.classList.toggle("left", block !== null && col > 0 && col % block === 0);
      return cell;
    });
  });
  ["read", "written", "changed"].forEach((style, kind) => {
    for (const [row, col] of data.pieces[marks][kind]) cells[row]?.[col]?.classList.add(style);
  });
}

/** Each point is a mean, as a line through every step of a long run would fill the plot. */
function drawPlot() {
  const width = Math.ceil(steps.length / PLOT_POINTS), means = [];
  for (let start = 0; start < steps.length; start += width) {
    const some = steps.slice(start, start + width);
    means.push(some.reduce((sum, step) => sum + step.level, 0) / some.length);
  }
  const least = Math.min(...means), span = Math.max(...means) - least || 1;
  const points = means.map((mean, index) => `${100 * index / (means.length - 1 || 1)},${100 - 100 * (mean - least) / span}`);
  part("curve").setAttribute("points", points.join(" "));
  part("plotted").textContent = steps === data.film ? "filled cells" : "depth of calls";
  part("plot").setAttribute("aria-label", `The ${part("plotted").textContent}, step by step`);
}

/** @type {(fits: (step: Step) => boolean) => ?number} Gives the position of the next step that fits, if any does. */
function next(fits) {
  for (let later = at + 1; later < steps.length; later++) if (fits(steps[later])) return later;
  return null;
}

/** @type {(step: Step) => boolean} Whether it starts a turn of the loop under way, or of one around it. */
function isNextTurn(step) {
  const [calls, loops] = steps[at].loop ?? [Infinity, 0];
  return step.turn && (step.loop[0] < calls || (step.loop[0] === calls && step.loop[1] <= loops));
}

/** @param {number} wanted */
function show(wanted) {
  at = Math.max(0, Math.min(steps.length - 1, wanted));
  const step = steps[at];
  part("caption").textContent = `Step ${step.number} of ${steps.at(-1).number}: ${data.pieces[step.caption]}`;
  part("slider").value = at;
  part("board").hidden = step.grid === null;
  if (step.grid !== null) drawGrid(data.pieces[step.grid]);
  if (steps === data.lines) drawLines(step);
  part("backtrack").disabled = next((later) => later.back) === null;
  part("turn").disabled = next(isNextTurn) === null;
}

/** @param {boolean} playing */
function play(playing) {
  clearInterval(timer);
  timer = undefined;
  part("play").textContent = playing ? "Pause" : "Play";
  part("caption").setAttribute("aria-live", playing ? "off" : "polite");
  if (!playing) return;
  if (at === steps.length - 1) show(0);
  const speed = Number(part("speed").value), stride = Math.ceil(speed / DRAWINGS_A_SECOND);
  timer = setInterval(() => {
    show(at + stride);
    if (at === steps.length - 1) play(false);
  }, 1000 * stride / speed);
}

/** @param {number} wanted */
function go(wanted) {
  play(false);
  show(wanted);
}

/** @type {(fits: (step: Step) => boolean, otherwise: number) => void} */
function jump(fits, otherwise) {
  go(next(fits) ?? otherwise);
}

/** @param {?Step[]} chosen */
function view(chosen) {
  if (chosen === null || chosen === steps) return;
  steps = chosen;
  document.body.classList.toggle("film", steps === data.film);
  part("view-lines").setAttribute("aria-pressed", steps === data.lines);
  part("view-film").setAttribute("aria-pressed", steps === data.film);
  part("slider").max = steps.length - 1;
  drawPlot();
  go(0);
}

/** @param {number} notches */
function changeSpeed(notches) {
  const speed = part("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + notches));
  play(timer !== undefined);
}

/** @type {[button: ?string, keys: string[], act: () => void][]} */
const actions = [
  ["start", ["Home"], () => go(0)],
  ["back", ["ArrowLeft"], () => go(at - 1)],
  ["play", [" "], () => play(timer === undefined)],
  ["forward", ["ArrowRight"], () => go(at + 1)],
  ["end", ["End", "e"], () => go(steps.length)],
  ["over", ["n"], () => jump((later) => later.level <= steps[at].level, steps.length)],
  ["out", ["o"], () => jump((later) => later.level < steps[at].level, steps.length)],
  ["turn", ["l"], () => jump(isNextTurn, at)],
  ["backtrack", ["t"], () => jump((later) => later.back, at)],
  ["view-lines", [], () => view(data.lines)],
  ["view-film", [], () => view(data.film)],
  [null, ["g"], () => view(steps === data.film ? data.lines : data.film)],
  [null, ["+", "="], () => changeSpeed(1)],
  [null, ["-"], () => changeSpeed(-1)],
];
for (const [button, , act] of actions) if (button) part(button).onclick = act;
// Space plays wherever the focus is. Enter presses a button.
document.onkeydown = document.onkeyup = (event) => {
  const [button, , act] = actions.find(([, keys]) => keys.includes(event.key)) ?? [];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.type === "keydown" && (!button || part(button).offsetParent)) act();
};
part("speed").onchange = () => changeSpeed(0);
part("slider").oninput = () => go(Number(part("slider").value));
// Only a click seeks, so that a swipe is left to scroll.
part("plot").onclick = (/** @type {MouseEvent} */ event) => {
  const box = part("plot").getBoundingClientRect();
  go(Math.round((event.clientX - box.left) / box.width * (steps.length - 1)));
};
part("views").hidden = !data.lines || !data.film;
view(data.lines ?? data.film);
