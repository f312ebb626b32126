/** @type {(parent: Element, tag: string, properties?: object) => any} */
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @type {(parent: Element, textContent: string, act: () => void) => HTMLElement} */
function addButton(parent, textContent, act) {
  return add(parent, "button", { textContent, type: "button", className: "small", onclick: () => { act(); drawMarks(); } });
}

const inHiddenOrder = graded.students.toSorted((a, b) => a.order - b.order);
const queue = () => byId("hide-names").checked ? inHiddenOrder : graded.students;
/** @type {(student: Student) => string} */
const nameOf = student => byId("hide-names").checked ? `Student ${inHiddenOrder.indexOf(student) + 1}` : student.name;
/** @type {(at: number, student?: Student) => string} It holds no name. */
const addressOf = (at, student) => `#mark-${graded.exercises[at].id}${student ? `-${inHiddenOrder.indexOf(student) + 1}` : ""}`;
/** @type {(at: number) => string} */
function progress(at) {
  const withWork = graded.students.filter(it => it.work[at][1] !== null);
  return `${withWork.filter(it => !marks.needsMarking(it, at)).length} of ${withWork.length} marked`;
}
/** @type {?string} */
let savedAs = null;

function saveState() {
  if (marks.unsaved > 0) return `${marks.unsaved} unsaved ${marks.unsaved === 1 ? "change" : "changes"}${marks.canKeep ? "" : ", which this browser cannot keep"}`;
  return marks.own.length > 0 ? "Saved, and not yet in the grades" : "Nothing to save";
}

/** @returns {[file: string, lines: HTMLElement[]][]} */
function codeFiles() {
  return [...byId("work").querySelectorAll("figure:has(.lines)")].map(figure =>
    [figure.querySelector("span").textContent.replace(/^[^/]*\//, ""), [...figure.querySelectorAll("[data-line]")]]);
}

function drawStudent() {
  const view = part(desk.student.view.match(/\d+/)[0]), work = view.querySelectorAll(".exercise")[desk.at];
  for (const stored of work.querySelectorAll(":scope > summary, .from-staff")) stored.remove();
  byId("work").replaceChildren(...work.childNodes);
  linkCode(byId("work"));
  for (const [file, lines] of codeFiles()) {
    lines.forEach((line, at) => { line.onclick = event => chooseLine(file, at + 1, event.shiftKey); });
  }
  desk.chosen = null;
  form.open(null);
  drawMarks();
  byId("marking-name").focus();
}

/** @type {(line: Line, groups: Group[]) => string} */
function lineInWords(line, groups) {
  const remark = groups.find(it => it.name === line.group)?.remarks.find(it => it.name === line.remark);
  const points = remark ? String(remark.points) : line.points;
  const effect = points.startsWith("-") || points === "excused" ? points : !remark && replacesGrade(points) ? `set to ${points}` : "";
  const scope = line.exercise === "total" ? "total" : line.group ?? "";
  return [`${effect && scope} ${effect}`.trim(), `${remark?.text ?? ""} ${line.reason}`.trim()].filter(Boolean).join(": ") || `${scope} marked`;
}

function drawMarks() {
  const { student, at, exercise } = desk, groups = marks.groups(exercise.id), grade = marks.grade(student, at);
  const lines = [exercise.id, "total"].flatMap(id => marks.of(student.name, id));
  byId("marking-name").textContent = nameOf(student);
  byId("marking-grade").textContent = typeof grade === "number" ? `${rounded(grade)} of ${exercise.max_score}` : grade ?? "no grade yet";
  byId("marking-progress").textContent = progress(at);
  byId("save-state").textContent = saveState();
  byId("save-state").className = marks.unsaved > 0 ? "unsaved" : "";
  drawNotice(lines);
  drawRubric(groups, lines);
  byId("said").replaceChildren();
  for (const line of lines.filter(it => it.remark === null || it.place || marks.isOutdated(student, it))) {
    const item = add(byId("said"), "li"), text = add(item, "span", { textContent: lineInWords(line, groups) });
    if (line.place) add(text, "small", { textContent: ` ${placeInWords(line.place)}` });
    if (marks.isOutdated(student, line)) add(text, "small", { textContent: " made on earlier code", className: "unsaved" });
    if (line.points !== "marked") addButton(item, "Edit", () => { form.open({ line }); byId("say-text").focus(); });
    addButton(item, "Remove", () => { marks.remove(line); form.open(null); });
  }
  drawComments(lines.filter(it => it.place && !marks.isOutdated(student, it)), groups);
}

/** @param {Line[]} lines */
function drawNotice(lines) {
  const notice = byId("marking-notice"), clashes = marks.clashes();
  const here = clashes.filter(it => it.student === null ? it.exercise === desk.exercise.id : lines.includes(it));
  notice.replaceChildren();
  if (here.length > 0) {
    notice.append("Someone else has changed this too, since you did. Remove what should go, or ");
    addButton(notice, "Keep both", () => marks.acceptBoth(here));
  } else if (lines.some(it => marks.isOutdated(desk.student, it))) {
    notice.append("The code has changed since it was marked. Edit what no longer holds, and confirm the rest with Done.");
  } else if (savedAs && marks.unsaved === 0) {
    notice.append("To put this into the grades, run ");
    add(notice, "code", { textContent: "grader grade" });
    notice.append(" again, with ");
    add(notice, "code", { textContent: `--adjustments ${savedAs}` });
    notice.append(" and the other tutors' files.");
  }
  notice.hidden = !notice.hasChildNodes();
}

/** @type {(groups: Group[], lines: Line[]) => void} */
function drawRubric(groups, lines) {
  const rubric = byId("rubric"), focused = rubric.contains(document.activeElement) && document.activeElement.id;
  let key = 0;
  rubric.replaceChildren();
  for (const group of groups) {
    const points = marks.groupPoints(desk.student, desk.at, group), heading = add(rubric, "h2", { textContent: group.name });
    add(heading, "span", { className: "tag", textContent: points === null ? `not marked, of ${group.points}` : `${rounded(points)} of ${group.points}` });
    const list = add(rubric, "ul");
    for (const remark of group.remarks) {
      const item = add(list, "li"), label = add(item, "label");
      const checked = lines.some(it => it.group === group.name && it.remark === remark.name);
      add(label, "input", { type: "checkbox", id: `remark-${++key}`, checked, onchange: () => { toggleRemark(group, remark); drawMarks(); } });
      if (key < 10) add(label, "kbd", { textContent: key });
      add(label, "span", { textContent: remark.text });
      const input = add(item, "input", { id: `remark-points-${key}`, value: remark.points, ariaLabel: `Points, for all who get: ${remark.text}` });
      input.onchange = () => {
        const cell = remarkCell(input.value);
        if (cell !== null) defineRemark(group, { ...remark, points: Number(cell) });
        // Not while the browser is still moving the focus.
        setTimeout(drawMarks);
      };
      addButton(item, "Edit", () => { form.open({ group, remark }); byId("say-text").focus(); });
    }
    addButton(rubric, "New remark", () => { form.open({ group }); byId("say-text").focus(); });
  }
  if (focused) byId(focused)?.focus();
}

/** @type {(placed: Line[], groups: Group[]) => void} */
function drawComments(placed, groups) {
  for (const comment of byId("work").querySelectorAll(".comment")) comment.remove();
  for (const [file, lines] of codeFiles()) {
    const covers = (/** @type {?Place} */ place, /** @type {number} */ number) => place?.file === file && place.first_line <= number && number <= place.last_line;
    lines.forEach((line, at) => {
      line.classList.toggle("chosen", covers(desk.place, at + 1));
      line.classList.toggle("commented", placed.some(it => covers(it.place, at + 1)));
    });
    for (const line of placed.filter(it => it.place.file === file).reverse()) {
      const comment = Object.assign(document.createElement("samp"), { className: "comment", textContent: lineInWords(line, groups) });
      (lines[line.place.last_line - 1] ?? lines.at(-1)).after(comment);
    }
  }
}

/** @type {(file: string, cursor: number, extending: boolean) => void} */
function chooseLine(file, cursor, extending) {
  desk.chosen = { file, cursor, anchor: extending && desk.chosen?.file === file ? desk.chosen.anchor : cursor };
  if (extending) getSelection().removeAllRanges();
  form.drawLabel();
  drawMarks();
}

/** @type {(by: number, extending: boolean) => void} The first key goes to the line of the first failure. */
function moveCursor(by, extending) {
  const all = codeFiles().flatMap(([file, lines]) => lines.map((line, at) => ({ file, line, number: at + 1 })));
  const now = all.findIndex(it => it.file === desk.chosen?.file && it.number === desk.chosen.cursor);
  const next = now < 0 ? all.find(it => it.line.matches(".here")) ?? all[0] : all[now + by];
  if (!next) return;
  chooseLine(next.file, next.number, extending);
  next.line.scrollIntoView({ block: "nearest" });
}

/** @param {Student | undefined} student */
function goTo(student) {
  if (!student) return drawMarks();
  desk.student = student;
  keepAddress();
  drawStudent();
}

/** So that a reload comes back to the same student, and does not show their name. */
function keepAddress() {
  history.replaceState({ hidesNames: byId("hide-names").checked }, "", addressOf(desk.at, desk.student));
}

/** @type {(after: number) => Student | undefined} It goes on from the first when it comes to the last. */
const unmarkedAfter = after => [...queue().slice(after + 1), ...queue().slice(0, after + 1)].find(it => marks.needsMarking(it, desk.at));
const position = () => queue().indexOf(desk.student);

function save() {
  const [clash] = marks.clashes();
  if (!clash) savedAs = marks.save();
  const at = graded.exercises.findIndex(it => it.id === clash?.exercise);
  if (clash) location.hash = addressOf(at < 0 ? desk.at : at, graded.students.find(it => it.name === clash.student));
  drawMarks();
}

function routeMarking() {
  const [, id, number] = location.hash.match(/^#mark-(\d+)(?:-(\d+))?$/) ?? [];
  const at = graded.students.length > 0 ? graded.exercises.findIndex(it => it.id === id) : -1;
  byId("marking").hidden = at < 0;
  if (at < 0) return drawEntrance();
  byId("overview").hidden = true;
  byId("marking-exercise").selectedIndex = desk.at = at;
  goTo(inHiddenOrder[Number(number) - 1] ?? unmarkedAfter(-1) ?? queue()[0]);
}

function drawEntrance() {
  const list = byId("to-mark").querySelector("ul");
  byId("to-mark").hidden = false;
  byId("to-mark-state").textContent = marks.own.length > 0 ? `In this browser: ${saveState().toLowerCase()}.` : "";
  byId("to-mark-state").className = marks.unsaved > 0 ? "unsaved" : "";
  list.replaceChildren();
  graded.exercises.forEach(({ id, name }, at) => {
    const link = add(add(list, "li"), "a", { href: addressOf(at), textContent: `${id} ${name}` });
    add(link, "small", { textContent: marks.groups(id).length > 0 ? progress(at) : "comment or adjust" });
  });
}

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const markingKeys = {
  j: () => goTo(queue()[position() + 1]),
  k: () => goTo(queue()[position() - 1]),
  u: () => goTo(unmarkedAfter(position())),
  m: () => { finishStudent(); goTo(unmarkedAfter(position())); },
  c: () => byId("say-text").focus(),
  a: () => byId("say-points").focus(),
  h: () => byId("hide-names").click(),
  s: save,
  ArrowDown: event => moveCursor(1, event.shiftKey),
  ArrowUp: event => moveCursor(-1, event.shiftKey),
  Escape: () => { desk.chosen = null; form.open(null); drawMarks(); byId("marking-name").focus(); },
};
addEventListener("keydown", event => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])") && event.key !== "Escape";
  const act = /^[1-9]$/.test(event.key) ? () => byId(`remark-${event.key}`)?.click() : markingKeys[event.key];
  if (byId("marking").hidden || isTyping || !act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(event);
});
for (const [id, key] of Object.entries({ "marking-next": "j", "marking-previous": "k", "marking-unmarked": "u", "marking-done": "m", save: "s", "say-cancel": "Escape" })) {
  byId(id).onclick = markingKeys[key];
}
byId("say").onsubmit = event => {
  event.preventDefault();
  const error = form.submit();
  if (error) byId("say-error").textContent = error;
  else markingKeys.Escape(event);
};
byId("say-text").onkeydown = event => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("say").requestSubmit();
};
byId("hide-names").checked = history.state?.hidesNames ?? false;
byId("hide-names").onchange = () => { keepAddress(); drawMarks(); };
byId("marking-exercise").replaceChildren(...graded.exercises.map(it => new Option(`${it.id} ${it.name}`)));
byId("marking-exercise").onchange = () => { location.hash = addressOf(byId("marking-exercise").selectedIndex); };
addEventListener("hashchange", routeMarking);
// Another tab has marked.
addEventListener("storage", () => { marks.load(); (byId("marking").hidden ? drawEntrance : drawMarks)(); });
addEventListener("beforeunload", event => { if (marks.unsaved > 0 && !marks.canKeep) event.preventDefault(); });
marks.load();
routeMarking();
