/** What is being marked: the exercise's place, the student, and the chosen lines of code. */
const desk = {
  at: 0,
  student: graded.students[0],
  /** @type {?{file: string, anchor: number, cursor: number} } */
  chosen: null,
  get exercise() { return graded.exercises[this.at]; },
  get code() { return this.student.work[this.at].code; },
  get groups() { return marks.groups(this.exercise.id); },
  get lines() { return marks.of(this.student.name, this.exercise.id); },
  /** @returns {?Place} */
  get place() {
    const { file, anchor, cursor } = this.chosen ?? {};
    return this.chosen && { file, first_line: Math.min(anchor, cursor), last_line: Math.max(anchor, cursor) };
  },
  /** What every new line about this student has. */
  get about() { return { student: this.student.name, exercise: this.exercise.id, code: this.code }; },
};

/** @type {(group: Group, remark: Remark) => void} */
function defineRemark(group, { name, points, text, line }) {
  marks.put({ exercise: desk.exercise.id, group: group.name, remark: name, points: String(points), reason: text }, ...line ? [line] : []);
}

/** @type {(group: Group, remark: Remark) => void} With lines chosen, it is given there, also a second time. */
function toggleRemark(group, remark) {
  const given = desk.lines.filter(line => line.group === group.name && line.remark === remark.name);
  const here = given.filter(line => !desk.place || (line.place && placeInWords(line.place) === placeInWords(desk.place)));
  here.forEach(line => marks.remove(line));
  if (here.length === 0) marks.put({ ...desk.about, group: group.name, remark: remark.name, points: "marked", place: desk.place });
}

/** @type {(lines: Line[]) => Partial<Line>[]} What "Done" adds, so that each group is marked. */
function closingLines(lines) {
  const unmarked = desk.groups.filter(group => groupPoints(desk.student, desk.at, group, lines) === null);
  return unmarked.map(group => ({ ...desk.about, group: group.name, points: "marked" }));
}

/** Says that each group is marked, and that what was said of earlier code holds for this. */
function finishStudent() {
  for (const line of desk.lines.filter(line => marks.isOutdated(desk.student, line))) marks.put({ code: desk.code }, line);
  for (const line of closingLines(desk.lines)) marks.put(line);
  if (desk.code !== null && desk.lines.length === 0) marks.put({ ...desk.about, points: "marked" });
}
