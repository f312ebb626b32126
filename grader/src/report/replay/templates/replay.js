// Plays the steps that report/replay/html.rs has written into the page.
"use strict";
/** @type {(id: string) => any} */
const part = (id) => document.getElementById(id);
/**
 * A property that is a piece holds a position in `pieces`. A film's steps have only the first six properties.
 * @typedef {object} Step
 * @property {number} number
 * @property {number} caption A piece.
 * @property {number} level What the plot shows: the depth of calls, or the filled cells.
 * @property {boolean} back
 * @property {number[]} grids Pieces: the grid to draw, and at the end the expected one.
 * @property {number} pictures How many grids the code has shown so far.
 * @property {?[number, number]} loop How deep the innermost loop lies, in calls and in loops.
 * @property {boolean} turn
 * @property {number} calls A piece that lists the pieces of the calls under way, the innermost first.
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
/** The position of the call whose line and variables are shown. */
let shownCall = 0;
/** @type {?string} The variable whose grid the reader has chosen to see. */
let chosenGrid = null;
/** The position in the view that is not shown. */
let otherAt = 0;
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

/** @param { {place: [number, number], lifeline: ?number} } call */
function drawCode({ place: [file, line], lifeline }) {
  const code = part("code");
  if (file !== openFile) drawFile(file);
  code.querySelector(".now")?.classList.remove("now");
  for (const mark of code.querySelectorAll(".sign, .event")) mark.remove();
  for (const [marked, sign, words] of data.pieces[lifeline] ?? []) {
    const row = code.children[marked - 1];
    row.prepend(add(row, "span", sign, "sign"));
    if (words) add(row, "span", words, "event");
  }
  const now = code.children[line - 1], top = now.offsetTop - code.scrollTop;
  now.classList.add("now");
  if (top < now.offsetHeight || top > code.clientHeight - 2 * now.offsetHeight) {
    code.scrollTop = now.offsetTop - code.clientHeight / 3;
  }
}

/** @type {(variables: any[], drawn: string[]) => void} */
function drawVariables(variables, drawn) {
  part("variables").replaceChildren();
  for (const { name, text, changed, note, sign, grid } of variables) {
    const row = add(part("variables"), "div", "", text === null ? "gone" : ""), style = changed ? "changed" : "";
    add(row, "dt", name, style).dataset.sign = changed ? "*" : sign ?? "";
    const value = add(row, "dd", "", style);
    if (drawn.includes(name)) add(value, "span", "(drawn)");
    else if (text !== null) add(value, "span", text, grid === undefined ? "" : "cells");
    if (note) add(value, "span", note, "note");
    if (grid === undefined || (drawn.includes(name) && name !== chosenGrid)) continue;
    add(value, "button", name === chosenGrid ? "follow the code" : "draw").onclick = () => {
      chosenGrid = name === chosenGrid ? null : name;
      draw();
    };
  }
}

/** @param {Step} step */
function drawLines(step) {
  const calls = list(step.calls), variables = list(calls[shownCall].variables);
  const chosen = variables.find(({ name }) => name === chosenGrid)?.grid;
  const grids = chosen === undefined ? step.grids : [chosen];
  drawGrids(grids);
  drawCode(calls[shownCall]);
  drawVariables(variables, grids.map((grid) => data.pieces[grid].name));
  part("owner").textContent = shownCall > 0 ? `of the caller ${data.pieces[calls[shownCall].call]}` : "";
  part("depth").textContent = step.level > 1 ? `${step.level} deep; choose one to see its variables` : "";
  part("calls").replaceChildren();
  calls.forEach(({ call, place }, position) => {
    const button = add(add(part("calls"), "li"), "button", `${data.pieces[call]}, line ${place[1]}`);
    button.setAttribute("aria-current", position === shownCall);
    button.onclick = () => showCall(position);
  });
  const printed = steps.slice(0, at + 1).map((earlier) => data.pieces[earlier.printed]).join("");
  part("output").hidden = printed === "";
  part("printed").textContent = printed.slice(-20000);
  part("printed").scrollTop = part("printed").scrollHeight;
}

/** @param {number[]} grids */
function drawGrids(grids) {
  part("board").hidden = grids.length === 0;
  part("board").replaceChildren();
  for (const grid of grids) drawGrid(data.pieces[grid]);
}

/** @param { {name: string, block: ?number, rows: number, marks: number, legend: number} } grid */
function drawGrid({ name, block, rows, marks, legend }) {
  /** @type {string[][]} */
  const values = list(rows);
  const section = add(part("board"), "section"), columns = Math.max(...values.map((row) => row.length));
  add(add(section, "h2", `${name} `), "span", data.pieces[legend].join(", "), "legend");
  const table = add(section, "table");
  table.setAttribute("aria-label", name);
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
  ["read", "written", "changed", "differing"].forEach((style, kind) => {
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

/** @type {(position: number) => number} How many steps are left out just before this one. */
const leftOutBefore = (position) => position > 0 ? steps[position].number - steps[position - 1].number - 1 : 0;

/** @param {string} [remark] */
function draw(remark = "") {
  const step = steps[at];
  if (!remark && leftOutBefore(at) > 0) remark = `${leftOutBefore(at)} steps before this one are not in the page.`;
  part("caption").textContent = `Step ${step.number} of ${steps.at(-1).number}: ${data.pieces[step.caption]}${remark && `. ${remark}`}`;
  part("slider").value = at;
  if (steps === data.lines) drawLines(step);
  else drawGrids(step.grids);
  part("backtrack").disabled = next((later) => later.back) === null;
  part("turn").disabled = next(isNextTurn) === null;
}

/** @param {number} wanted */
function show(wanted) {
  at = Math.max(0, Math.min(steps.length - 1, wanted));
  shownCall = 0;
  draw();
}

/** @param {number} position */
function showCall(position) {
  if (steps !== data.lines) return;
  play(false);
  shownCall = position % data.pieces[steps[at].calls].length;
  draw();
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
  const from = at;
  go(next(fits) ?? otherwise);
  let passed = 0;
  for (let position = from + 1; position <= at; position++) passed += leftOutBefore(position);
  if (passed > 0) draw(`On the way, ${passed} steps are not in the page. In a terminal, grader replay reaches every step.`);
}

/** @param {?Step[]} chosen */
function view(chosen) {
  if (chosen === null || chosen === steps) return;
  // Both views know how many grids were shown, which ties a place in one to a place in the other.
  const pictures = steps[at]?.pictures ?? 0, left = at;
  steps = chosen;
  const first = steps.findIndex((step) => step.pictures >= pictures);
  const place = steps[otherAt].pictures === pictures ? otherAt : first < 0 ? steps.length : first;
  otherAt = left;
  document.body.classList.toggle("film", steps === data.film);
  part("view-lines").setAttribute("aria-pressed", steps === data.lines);
  part("view-film").setAttribute("aria-pressed", steps === data.film);
  part("slider").max = steps.length - 1;
  drawPlot();
  go(place);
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
  [null, ["c"], () => showCall(shownCall + 1)],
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
