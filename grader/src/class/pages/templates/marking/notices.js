const CONFLICT_WORDS = {
  "unseen": "These were made without sight of each other. Remove what should go.",
  "set twice": "Each of these replaces the grade. Remove all but one.",
  "forked": "The same line was changed in several ways. Remove all but one.",
  "defined twice": "A remark that this student has was changed in several ways. Remove all but one.",
  "misfit": "The course has changed, and this line no longer fits it. Change or remove it.",
};

/** @type {?string} */
let savedAs = null;

/** @type {(...content: (string | Node)[]) => HTMLElement} */
function addNotice(...content) {
  const notice = add(byId("marking-notice"), "div");
  notice.append(...content);
  return notice;
}

function drawNotices() {
  const { student, exercise } = desk;
  byId("marking-notice").replaceChildren();
  for (const id of [exercise.id, "total"]) {
    conflictsOf(student, id).forEach(drawConflict);
    // A question may name the student.
    for (const { text } of doubtsOf(student, id)) addNotice(hidesNames() ? "A question holds this grade back. Show names to read it." : `The grade waits: ${text}`);
  }
  if (desk.lines.some(line => marks.isOutdated(student, line))) {
    addNotice("The code has changed since it was marked. Edit what no longer holds, and confirm the rest with Done.");
  }
  drawEarlierMarks();
  if (savedAs && marks.unsaved.length === 0) {
    add(addNotice("To put this into the grades, run "), "code", { textContent: `grader grade --out FOLDER --adjustments ${savedAs}` });
  }
  byId("marking-notice").hidden = !byId("marking-notice").hasChildNodes();
}

/** @param {Conflict} conflict */
function drawConflict(conflict) {
  const notice = addNotice(`The grade waits. ${CONFLICT_WORDS[conflict.kind]}`), list = add(notice, "ul");
  notice.className = "conflict";
  for (const line of conflict.lines) {
    const item = add(list, "li", { textContent: `${lineInWords(line)} ` });
    add(item, "small", { textContent: `by ${authorOf(line)}` });
    addButton(item, line.points === "withdrawn" ? "Undo" : "Remove", () => marks.remove(line));
  }
  if (conflict.kind === "unseen") addButton(notice, conflict.lines.length > 2 ? "Keep all" : "Keep both", () => keepAll(conflict));
}

function drawEarlierMarks() {
  const lines = earlierMarks.offered;
  if (lines.length === 0) return;
  const studentOf = (/** @type {Line} */ line) => graded.students.find(({ name }) => name === line.student);
  const notice = addNotice(`An earlier page at this path left ${counted(lines.length, "mark")} in this browser, perhaps about another assignment. `);
  addButton(notice, "Take them over", () => earlierMarks.takeOver());
  addButton(notice, "Leave them out", () => earlierMarks.decline());
  const details = add(notice, "details");
  add(details, "summary", { textContent: "Show them" });
  for (const line of lines) add(details, "div", { textContent: `${studentOf(line) ? nameOf(studentOf(line)) : "The rubric"}, ${line.exercise}: ${lineInWords(line)}` });
}
