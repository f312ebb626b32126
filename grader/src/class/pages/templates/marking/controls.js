/** Nobody has seen a student's work in less time, so a second "Done" within it is a slip. */
const GLANCE_MS = 600;

/** @type {?{student: Student, at: number, time: number, lines: number} } Where the last "Done" has led. */
let arrival = null;

/** @param {Event} event */
function done({ timeStamp }) {
  const isUnseen = arrival?.student === desk.student && arrival.at === desk.at && arrival.lines === desk.lines.length && !form.isDraft;
  if (isUnseen && timeStamp - arrival.time < GLANCE_MS) return void (arrival.time = timeStamp);
  if (!form.finish()) return;
  if (hasConflict(desk.student, desk.at)) {
    drawMarks();
    return byId("marking-notice").focus();
  }
  finishStudent();
  goTo(nextUnmarked(desk.student));
  arrival = { student: desk.student, at: desk.at, time: performance.now(), lines: desk.lines.length };
}

function save() {
  if (form.finish() && marks.own.length > 0) savedAs = saveFile();
  drawMarks();
}

function clearForm() {
  desk.chosen = null;
  form.open(null);
  drawMarks();
  byId("marking-name").focus();
}

/** It never discards what was typed, as it is also the way from the form back to the keys. */
function leaveField() {
  closeFound();
  if (form.isDraft) byId("marking-name").focus();
  else clearForm();
}

/** @type {Record<string, (event: Event) => void>} These may be held down. */
const movingKeys = {
  j: () => goTo(queue()[queue().indexOf(desk.student) + 1]),
  k: () => goTo(queue()[queue().indexOf(desk.student) - 1]),
  u: () => goTo(nextUnmarked(desk.student)),
  ArrowDown: event => moveCursor(1, event.shiftKey),
  ArrowUp: event => moveCursor(-1, event.shiftKey),
};
/** @type {Record<string, (event: Event) => void>} */
const markingKeys = {
  ...movingKeys,
  ...Object.fromEntries([..."123456789"].map(digit => [digit, () => byId(`remark-${digit}`)?.click()])),
  m: done,
  c: () => byId("say-text").focus(),
  a: () => byId("say-points").focus(),
  "/": () => byId("jump").focus(),
  h: () => byId("hide-names").click(),
  s: save,
  Escape: leaveField,
};

addEventListener("keydown", event => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])") && event.key !== "Escape";
  const act = markingKeys[event.key];
  if (byId("marking").hidden || byId("tutor").open || isTyping || !act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || event.key in movingKeys) act(event);
});
// The first click changes what lies under the pointer, so the second would hit what nobody chose.
byId("marking").addEventListener("click", event => {
  if (event.detail < 2 || !event.target.closest(":is(aside, #marking-notice) :is(button, #rubric label), #save")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
for (const [id, key] of Object.entries({ "marking-next": "j", "marking-previous": "k", "marking-unmarked": "u", "marking-done": "m", save: "s" })) {
  byId(id).onclick = markingKeys[key];
}
byId("say-cancel").onclick = clearForm;
byId("say").onsubmit = event => {
  event.preventDefault();
  if (form.submit()) clearForm();
};
byId("say-text").onkeydown = event => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("say").requestSubmit();
};
addEventListener("hashchange", routeMarking);
// Another tab has marked.
addEventListener("storage", () => { marks.load(); (byId("marking").hidden ? drawEntrances : drawMarks)(); });
addEventListener("beforeunload", event => { if (marks.unsaved.length > 0 || form.isDraft) event.preventDefault(); });
marks.advance("read", line => readIds.has(line.id));
routeMarking();
