"use strict";
/**
 * A line of adjustments, as the grader reads it. One without a student defines a remark.
 * @typedef {object} Line
 * @property {string} id
 * @property {string[]} replaces The ids of its earlier forms.
 * @property {?string} student
 * @property {string} exercise
 * @property {?string} group
 * @property {?string} remark
 * @property {string} points
 * @property {string} reason
 * @property {?Place} place
 * @property {?string} code The version of the code that it was made on.
 * @property {boolean} [isSaved] These two are for lines that were made in this browser.
 * @property {string[]} [knew] The ids of those about the same grade that could be seen then.
 * @typedef { {file: string, first_line: number, last_line: number} } Place
 * @typedef { {name: string, order: number, view: string, work: [earned: ?number, code: ?string][], outdated?: string[]} } Student
 * @typedef { {id: string, name: string, max_score: number} } Exercise
 * @typedef { {name: string, points: number, text: string, line?: Line} } Remark
 * @typedef { {name: string, points: number, remarks: Remark[]} } Group
 * @type { {titles: string[], exercises: Exercise[], students: Student[], lines: Line[], rubrics: any} }
 */
const graded = JSON.parse(byId("marking-data").textContent);

/** The lines that the grader has read, and on top of them those that were made in this browser. */
class Marks {
  /** Every page from a file may share one storage. */
  key = `grader marks ${document.title} ${location.pathname}`;
  /** @type {Line[]} */
  own = [];
  /** @type {Line[]} Without those that are replaced. */
  lines = [];
  /** @type {Map<?string, Line[]>} Without those that are withdrawn. */
  byStudent = new Map();
  canKeep = true;

  load() {
    const known = new Set(graded.lines.flatMap(line => [line.id, ...line.replaces]));
    try {
      this.own = JSON.parse(localStorage.getItem(this.key) ?? "[]").filter((/** @type {Line} */ line) => !known.has(line.id));
    } catch {
      this.canKeep = false;
    }
    this.keep();
  }

  keep() {
    const all = [...graded.lines, ...this.own], replaced = new Set(all.flatMap(line => line.replaces));
    this.lines = all.filter(line => !replaced.has(line.id));
    this.byStudent = Map.groupBy(this.lines.filter(line => line.points !== "withdrawn"), line => line.student);
    try {
      localStorage.setItem(this.key, JSON.stringify(this.own));
    } catch {
      this.canKeep = false;
    }
  }

  /** @type {(student: ?string, exercise: string) => Line[]} */
  of(student, exercise) {
    return (this.byStudent.get(student) ?? []).filter(line => line.exercise === exercise);
  }

  /** @type {(content: Partial<Line>, old?: Line) => void} In place of `old`, if that is given. */
  put(content, old) {
    // Another file may hold a line that has ever been saved, so that must be named as replaced.
    const isElsewhere = old && (old.isSaved || !this.own.includes(old));
    const replaces = [...old?.replaces ?? [], ...isElsewhere ? [old.id] : []];
    const line = { student: null, group: null, remark: null, reason: "", place: null, code: null, ...old, ...content, id: newId("m"), replaces, isSaved: false };
    line.knew = this.of(line.student, line.exercise).map(it => it.id);
    this.own = this.own.filter(it => it !== old);
    if (line.points !== "withdrawn" || replaces.length > 0) this.own.push(line);
    this.keep();
  }

  /** @param {Line} line */
  remove(line) {
    this.put({ points: "withdrawn", reason: "" }, line);
  }

  get unsaved() {
    return this.own.filter(line => !line.isSaved).length;
  }

  /** @returns {Line[]} This browser's, where a later run has brought someone else's points for the same thing. */
  clashes() {
    const own = new Set(this.own), counts = (/** @type {Line} */ line) => !["comment", "withdrawn"].includes(line.points);
    return this.own.filter(line => counts(line) && this.of(line.student, line.exercise).some(other =>
      !own.has(other) && counts(other) && !line.knew.includes(other.id) && other.group === line.group
      && (line.student !== null || other.remark === line.remark)));
  }

  /** @param {Line[]} lines */
  acceptBoth(lines) {
    for (const line of lines) line.knew = this.of(line.student, line.exercise).map(it => it.id);
    this.keep();
  }

  /** @type {(exercise: string) => Group[]} */
  groups(exercise) {
    return Object.entries(graded.rubrics[exercise].staff_groups).map(([name, group]) => {
      const remarks = new Map(Object.entries(group.remarks).map(([key, it]) => [key, { name: key, ...it }]));
      for (const line of this.of(null, exercise).filter(it => it.group === name)) {
        remarks.set(line.remark, { name: line.remark, points: Number(line.points), text: line.reason, line });
      }
      return { name, points: group.points, remarks: [...remarks.values()] };
    });
  }

  /** @type {(student: Student, at: number, group: Group) => ?number} There are none until it is marked. */
  groupPoints(student, at, group) {
    const lines = this.of(student.name, graded.exercises[at].id).filter(it => it.group === group.name && it.points !== "comment");
    if (lines.length === 0) return student.work[at][1] === null ? 0 : null;
    const remarks = group.remarks.filter(remark => lines.some(it => it.remark === remark.name));
    return adjusted(group.points, group.points, [...lines.map(it => it.points), ...remarks.map(it => `-${-it.points}`)]);
  }

  /** @type {(student: Student, at: number) => ?number | "excused"} As the grader will work it out. */
  grade(student, at) {
    const { id, max_score } = graded.exercises[at];
    const cells = this.of(student.name, id).filter(it => it.group === null).map(it => it.points);
    const parts = [student.work[at][0], ...this.groups(id).map(group => this.groupPoints(student, at, group))];
    return cells.includes("excused") ? "excused" : adjusted(parts.includes(null) ? null : parts.reduce((a, b) => a + b), max_score, cells);
  }

  /** @type {(student: Student, line: Line) => boolean} */
  isOutdated(student, line) {
    const at = graded.exercises.findIndex(it => it.id === line.exercise), now = student.work[at]?.[1];
    return this.own.includes(line) ? line.code !== null && line.code !== now : Boolean(student.outdated?.includes(line.id));
  }

  /** @type {(student: Student, at: number) => boolean} */
  needsMarking(student, at) {
    const { id } = graded.exercises[at], lines = this.of(student.name, id);
    const hasGroups = Object.keys(graded.rubrics[id].staff_groups).length > 0;
    return student.work[at][1] !== null
      && (lines.some(line => this.isOutdated(student, line)) || (hasGroups ? this.grade(student, at) === null : lines.length === 0));
  }

  /** All lines, since the file takes the place of the one that the folder remembers. */
  save() {
    /** @type {(cell?: ?string) => string} No spreadsheet takes it for a formula. The grader removes the `'`. */
    const text = cell => `"${(cell ?? "").replace(/(?<=^|[;\n])(?=(?:[^\S\n]|")*[=+\-@])/g, "'").replaceAll('"', '""')}"`;
    const rows = this.lines.map(({ place, ...it }) => [
      text(it.student), it.exercise, it.points, text(it.reason), text(it.group), text(it.remark),
      text(place?.file), place?.first_line, place?.last_line, text(it.code), text(it.id), text(it.replaces.join(" ")),
    ]);
    const file = new Blob(["\ufeff", ...[graded.titles, ...rows].map(row => `${row.join()}\r\n`)], { type: "text/csv" });
    const download = `marks-${new Date().toLocaleString("sv").replace(/\D+/g, "-")}.csv`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
    for (const line of this.own) line.isSaved = true;
    this.keep();
    return download;
  }
}

/** @type {(letter: string) => string} It starts with a letter, so that a spreadsheet leaves it as it is. */
function newId(letter) {
  return letter + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** @type {(cell: string) => boolean} */
function replacesGrade(cell) {
  return /^\d|^excused$/.test(cell);
}

/** @type {(earned: ?number, max: number, cells: string[]) => ?number} A number replaces, deductions add up, and percentages come last. */
function adjusted(earned, max, cells) {
  const set = cells.find(cell => /^\d/.test(cell));
  const start = set === undefined ? earned : parseFloat(set) * (set.endsWith("%") ? max / 100 : 1);
  const off = (/** @type {RegExp} */ form) => cells.filter(cell => form.test(cell)).reduce((sum, cell) => sum - parseFloat(cell), 0);
  return start === null ? null : Math.max(0, start - off(/^-[\d.]+$/)) * Math.max(0, 1 - off(/^-.*%$/) / 100);
}

/** @type {(points: number) => number} A half goes up, though a float may lie just below it. */
function rounded(points) {
  return Math.round(points * 100 + 1e-7) / 100;
}

const marks = new Marks();
