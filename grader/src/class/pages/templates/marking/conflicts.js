/**
 * Lines for which a grade waits, as the grader finds them. The page looks too, as it has lines that the grader has not read.
 * @typedef { {kind: "unseen" | "set twice" | "forked" | "defined twice" | "misfit", lines: Line[]} } Conflict
 */

/** @type {(line: Line) => boolean} */
const bearsOnGrade = line => counts(line) || line.points === "excused";

/** @type {(first: Line, second: Line) => boolean} Whether each changes the same line, without sight of the other. */
function areForked(first, second) {
  // A withdrawal says nothing of older forms, so that it can settle such a conflict.
  const changed = (/** @type {Line} */ line) => line.points === "withdrawn" ? line.replaces.slice(-1) : line.replaces;
  return first.id !== second.id && changed(first).some(id => changed(second).includes(id))
    && [first, second].some(bearsOnGrade) && !first.seen.includes(second.id) && !second.seen.includes(first.id);
}

/** @type {(lines: Line[]) => boolean} Whether one tutor wrote or has seen them all. */
function areKnownToOne(lines) {
  return [...Map.groupBy(lines, line => line.tutor).values()].some(own =>
    lines.every(line => own.includes(line) || own.some(mine => mine.seen.includes(line.id))));
}

/** @type {(student: Student, exercise: string) => Conflict[]} No line is in two of them. */
function conflictsOf(student, exercise) {
  const asked = student.questions.filter(question => question.exercise === exercise && question.lines.length > 0);
  const all = marks.allOf(student.name, exercise), live = marks.of(student.name, exercise), definitions = marks.of(null, exercise);
  if (asked.length === 0 && [...all, ...definitions].every(line => readIds.has(line.id))) return [];
  /** @type {Conflict[]} */
  const conflicts = [];
  const note = (/** @type {Conflict["kind"]} */ kind, /** @type {Line[]} */ lines) => {
    const isNamed = conflicts.some(conflict => conflict.lines.some(line => lines.includes(line)));
    if ((lines.length > 1 || kind === "misfit") && !isNamed) conflicts.push({ kind, lines });
  };
  for (const line of all) note("forked", [line, ...all.filter(other => areForked(line, other))]);
  for (const [group, lines] of Map.groupBy(live, line => line.group)) {
    note("set twice", lines.filter(replacesGrade));
    const rivals = lines.filter(line => bearsOnGrade(line) && (group !== null || (line.tutor !== null && line.points !== "marked")));
    if (!areKnownToOne(rivals)) note("unseen", rivals);
  }
  for (const { group, remark } of live.filter(line => line.remark !== null)) {
    const forms = definitions.filter(line => line.group === group && line.remark === remark);
    if (forms.some(line => line.points !== forms[0].points || line.reason !== forms[0].reason)) note("defined twice", forms);
  }
  // Only the grader knows which file a typed line came from, and what the course no longer has.
  for (const question of asked) {
    const lines = live.filter(line => question.lines.includes(line.id));
    if (lines.length < question.lines.length) continue;
    if (lines.length === 1) note("misfit", lines);
    else if (lines.every(line => line.tutor === null)) note("unseen", lines);
  }
  return conflicts;
}

/** @type {(student: Student, exercise: string) => Question[]} The questions about who a student is. They do not hold back a grade that is set by hand. */
function doubtsOf(student, exercise) {
  const isSet = marks.of(student.name, exercise).some(line => line.group === null && replacesGrade(line));
  return student.questions.filter(question => question.exercise === exercise && question.lines.length === 0 && !isSet);
}

/** @param {Conflict} conflict The new form of one line says that its tutor has seen the others. */
function keepAll({ lines }) {
  marks.put({}, lines.find(line => line.tutor === storage.kept.tutor) ?? lines[0]);
}
