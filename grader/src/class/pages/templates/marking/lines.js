/** The lines that the grader has read, and on top of them those that were made in this browser. */
const marks = {
  /** @type {Line[]} This browser's, if the grader had not read them when it wrote this page. */
  own: [],
  /** @type {Map<?string, Line[]>} Without those that are replaced. */
  byStudent: new Map(),

  load() {
    storage.read();
    this.own = storage.kept.lines.filter(line => !readIds.has(line.id));
    const all = [...graded.lines, ...this.own], replaced = new Set(all.flatMap(line => line.replaces));
    this.byStudent = Map.groupBy(all.filter(line => !replaced.has(line.id)), line => line.student);
  },

  /** @type {(student: ?string, exercise: string) => Line[]} With those that only withdraw another. */
  allOf(student, exercise) {
    return (this.byStudent.get(student) ?? []).filter(line => line.exercise === exercise);
  },

  /** @type {(student: ?string, exercise: string) => Line[]} */
  of(student, exercise) {
    return this.allOf(student, exercise).filter(line => line.points !== "withdrawn");
  },

  /** @type {(content: Partial<Line>, ...olds: Line[]) => void} In place of `olds`, of which the first gives what `content` lacks. */
  put(content, ...olds) {
    storage.change(kept => {
      // A file may hold a line that has ever been saved, so that must be named as replaced.
      const isOnlyHere = (/** @type {Line} */ old) => kept.lines.some(line => line.id === old.id && line.stage === "unsaved");
      const replaces = [...new Set(olds.flatMap(old => isOnlyHere(old) ? old.replaces : [...old.replaces, old.id]))];
      const blank = { student: null, group: null, remark: null, reason: "", place: null, code: null };
      /** @type {Line} */
      const line = { ...blank, ...olds[0], ...content, id: newId("m"), replaces, tutor: kept.tutor, stage: "unsaved" };
      const others = this.of(line.student, line.exercise).filter(other => other.group === line.group && other.tutor !== line.tutor);
      line.seen = content.seen ?? others.map(other => other.id).filter(id => !replaces.includes(id));
      kept.lines = kept.lines.filter(other => !olds.some(old => old.id === other.id));
      if (line.points !== "withdrawn" || replaces.length > 0) kept.lines.push(line);
    });
    this.load();
  },

  /** @param {Line} line If someone has changed the same earlier line, their form takes the place of both. */
  remove(line) {
    const twin = this.allOf(line.student, line.exercise).find(other => areForked(line, other));
    if (twin) this.put({}, twin, line);
    else this.put({ points: "withdrawn", reason: "" }, line);
  },

  /** @type {(stage: Line["stage"], hasReached: (line: Line) => boolean) => void} */
  advance(stage, hasReached) {
    storage.change(kept => kept.lines.filter(hasReached).forEach(line => { line.stage = stage; }));
    this.load();
  },

  /** @returns {Line[]} */
  get unsaved() {
    return this.own.filter(line => line.stage === "unsaved");
  },

  /** @type {(exercise: string) => Group[]} */
  groups(exercise) {
    return Object.entries(graded.rubrics[exercise].staff_groups).map(([name, group]) => {
      const remarks = new Map(Object.entries(group.remarks).map(([key, remark]) => [key, { name: key, ...remark }]));
      for (const line of this.of(null, exercise).filter(line => line.group === name)) {
        remarks.set(line.remark, { name: line.remark, points: Number(line.points), text: line.reason, line });
      }
      return { name, points: group.points, remarks: [...remarks.values()] };
    });
  },

  /** @type {(student: Student, line: Line) => boolean} */
  isOutdated(student, line) {
    if (readIds.has(line.id)) return Boolean(student.outdated?.includes(line.id));
    const at = graded.exercises.findIndex(exercise => exercise.id === line.exercise);
    return line.code !== null && line.code !== student.work[at]?.code;
  },
};
