/** @typedef {?number | "excused"} Grade There is none while it waits. */

/** @type {(earned: ?number, max: number, cells: string[]) => ?number} A number replaces, bonuses and deductions add up, and percentages that are taken off come last. */
function adjusted(earned, max, cells) {
  const amount = (/** @type {string} */ cell) => parseFloat(cell.replace(/^bonus |^-/, ""));
  const points = (/** @type {string} */ cell) => amount(cell) * (cell.endsWith("%") ? max / 100 : 1);
  /** @type {(form: RegExp, value: (cell: string) => number) => number} */
  const sum = (form, value) => cells.filter(cell => form.test(cell)).reduce((all, cell) => all + value(cell), 0);
  const set = cells.find(cell => /^\d/.test(cell)), start = set === undefined ? earned : points(set);
  if (start === null) return null;
  return Math.max(0, start + sum(/^bonus /, points) - sum(/^-[\d.]+$/, points)) * Math.max(0, 1 - sum(/^-.*%$/, amount) / 100);
}

/** @type {(student: Student, at: number, group: Group, lines: Line[]) => ?number} There are none until it is marked. */
function groupPoints(student, at, group, lines) {
  const counting = lines.filter(line => line.group === group.name && counts(line)), hasWork = student.work[at].code !== null;
  if (hasWork && counting.length === 0) return null;
  const remarks = group.remarks.filter(remark => counting.some(line => line.remark === remark.name));
  return adjusted(hasWork ? group.points : 0, group.points, [...counting.map(line => line.points), ...remarks.map(remark => `-${-remark.points}`)]);
}

/** @type {(student: Student, at: number, lines: Line[]) => Grade} What these lines give, if nothing holds the grade back. */
function gradeFrom(student, at, lines) {
  const { id, max_score } = graded.exercises[at], cells = lines.filter(line => line.group === null).map(line => line.points);
  const parts = [student.work[at].earned, ...marks.groups(id).map(group => groupPoints(student, at, group, lines))];
  return cells.includes("excused") ? "excused" : adjusted(parts.includes(null) ? null : parts.reduce((a, b) => a + b), max_score, cells);
}

/** @type {(student: Student, at: number) => Grade} As the grader will work it out. */
function gradeOf(student, at) {
  const { id } = graded.exercises[at], lines = marks.of(student.name, id), grade = gradeFrom(student, at, lines);
  if (conflictsOf(student, id).length + doubtsOf(student, id).length > 0) return null;
  const isSet = lines.some(line => line.group === null && replacesGrade(line) && !marks.isOutdated(student, line));
  const waits = lines.some(line => counts(line) && marks.isOutdated(student, line) && !(isSet && line.group !== null));
  return waits && grade !== "excused" ? null : grade;
}

/** @type {(grades: Grade[], lines: Line[]) => {points: ?number, max: number} } `lines` are those about the total. */
function totalFrom(grades, lines) {
  // An assignment only gains exercises, so each subtotal covers those of the one before.
  const all = graded.exercises.map(({ id }) => id), coverOf = (/** @type {Line} */ line) => line.covers ?? all;
  const covers = new Map([...lines.map(coverOf), all].map(ids => [ids.length, ids]));
  let points = 0, max = 0, added = [];
  for (const [size, ids] of [...covers].sort(([a], [b]) => a - b)) {
    graded.exercises.forEach(({ id, max_score }, at) => {
      if (!ids.includes(id) || added.includes(id) || grades[at] === "excused") return;
      const { weight, extra_credit } = graded.rubrics[id];
      points = points === null || grades[at] === null ? null : points + weight * grades[at];
      max += extra_credit ? 0 : weight * max_score;
    });
    points = adjusted(points, max, lines.filter(line => coverOf(line).length === size).map(line => line.points));
    added = ids;
  }
  return { points, max };
}

/** @type {(student: Student, at: number) => boolean} */
const hasConflict = (student, at) => [graded.exercises[at].id, "total"].some(id => conflictsOf(student, id).length > 0);

/** @type {(student: Student, at: number) => boolean} */
function needsMarking(student, at) {
  const { id } = graded.exercises[at], lines = marks.of(student.name, id), groups = marks.groups(id);
  if (hasConflict(student, at) || lines.some(line => marks.isOutdated(student, line))) return true;
  if (student.work[at].code === null || lines.some(line => line.group === null && replacesGrade(line))) return false;
  return groups.length > 0 ? groups.some(group => groupPoints(student, at, group, lines) === null) : lines.length === 0;
}

/** @type {(grade: Grade, max: number) => string} */
function gradeInWords(grade, max) {
  // A half goes up, though a float may lie just below it.
  const rounded = (/** @type {number} */ points) => Math.round(points * 100 + 1e-7) / 100;
  return typeof grade === "number" ? `${rounded(grade)} of ${rounded(max)}` : grade ?? "no grade yet";
}
