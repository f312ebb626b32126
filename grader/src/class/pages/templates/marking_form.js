/** What is being marked: the exercise's place, the student, and the chosen lines of code. */
const desk = {
  at: 0,
  student: graded.students[0],
  /** @type {?{file: string, anchor: number, cursor: number} } */
  chosen: null,
  get exercise() { return graded.exercises[this.at]; },
  get code() { return this.student.work[this.at][1]; },
  /** @returns {?Place} */
  get place() {
    const { file, anchor, cursor } = this.chosen ?? {};
    return this.chosen && { file, first_line: Math.min(anchor, cursor), last_line: Math.max(anchor, cursor) };
  },
  /** What every new line about this student has. */
  get about() { return { student: this.student.name, exercise: this.exercise.id, code: this.code }; },
};

/** @type {(place: Place) => string} */
function placeInWords({ file, first_line, last_line }) {
  return `${file}, ${first_line === last_line ? "line " : `lines ${first_line}–`}${last_line}`;
}

/** @type {(typed: string) => ?string} As the grader writes it, if it can read it. */
function pointsCell(typed) {
  const cell = typed.trim().toLowerCase().replace("−", "-").replace(",", ".").replace(/\s+%/, "%");
  if (["", "excused"].includes(cell)) return cell || "comment";
  const [, sign, number, percent] = cell.match(/^(-?)(\d{1,5}|\d{0,5}\.\d\d?)(%?)$/) ?? [];
  return number === undefined || (percent && Number(number) > 100) ? null : `${sign}${Number(number)}${percent}`;
}

/** @type {(typed: string) => ?string} A remark only takes off, so its minus may be left out. */
function remarkCell(typed) {
  const cell = pointsCell(typed.trim().replace(/^[-−]/, "") || "0");
  return /^[\d.]+$/.test(cell ?? "") ? String(-cell || 0) : null;
}

/** The form for a comment, an adjustment or a remark of the rubric. */
const form = {
  /** @type {?{line?: Line, group?: Group, remark?: Remark} } What it changes, if anything. With a group, that is the rubric. */
  editing: null,

  /** @param {typeof form.editing} editing */
  open(editing) {
    this.editing = editing;
    const { line, remark } = editing ?? {}, groups = marks.groups(desk.exercise.id);
    const choices = [["exercise", "the exercise"], ...groups.map(it => [`group ${it.name}`, it.name]), ["total", "the total"]];
    byId("say-for").replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
    byId("say-for").value = line?.group ? `group ${line.group}` : line?.exercise === "total" ? "total" : "exercise";
    byId("say-for").parentElement.hidden = Boolean(editing?.group);
    byId("say-text").value = remark?.text ?? line?.reason ?? "";
    byId("say-points").value = remark?.points ?? (line && line.points !== "comment" ? line.points : "");
    byId("say-error").textContent = "";
    byId("say-add").firstChild.textContent = line || remark ? "Change " : "Add ";
    this.drawLabel();
  },

  get place() {
    return desk.place ?? this.editing?.line?.place ?? null;
  },

  drawLabel() {
    const group = this.editing?.group;
    byId("say-about").textContent = group ? `A remark of ${group.name}, for all who get it`
      : this.place ? `On ${placeInWords(this.place)}` : "Comment or reason";
  },

  /** @returns {string | undefined} What is wrong, if nothing could be stored. */
  submit() {
    const reason = byId("say-text").value.trim(), typed = byId("say-points").value;
    const { line, group, remark } = this.editing ?? {};
    if (group) {
      if (remarkCell(typed) === null || !reason) return "A remark needs a text, and points such as -0.5 or 0.";
      return void defineRemark(group, { name: newId("r"), ...remark, points: Number(remarkCell(typed)), text: reason });
    }
    const points = pointsCell(typed), [kind, name] = byId("say-for").value.split(/ (.*)/s);
    const about = kind === "total" ? { ...desk.about, exercise: "total", code: null, place: null } : { ...desk.about, place: this.place };
    const max = kind === "total" ? Infinity : marks.groups(about.exercise).find(it => it.name === name)?.points ?? desk.exercise.max_score;
    if (points === null) return "Write points such as -1, -0.5 or -10%, a number to replace the grade, or excused.";
    if (points === "comment" && !reason) return "Write a comment, or points.";
    if (points === "excused" && kind !== "exercise") return "Only an exercise can be excused.";
    if (replacesGrade(points) && about.place) return `To take points off for a line, write -${parseFloat(points) || 1}.`;
    if (Number(points) > max) return `That is worth ${max} at most.`;
    const rival = marks.of(about.student, about.exercise).find(it => it !== line && it.group === (name ?? null) && replacesGrade(it.points));
    if (rival && replacesGrade(points)) return `It is set to ${rival.points} already. Change or remove that.`;
    marks.put({ ...about, group: name ?? null, points, reason }, line);
  },
};

/** @type {(group: Group, remark: Remark) => void} */
function defineRemark(group, { name, points, text, line }) {
  marks.put({ exercise: desk.exercise.id, group: group.name, remark: name, points: String(points), reason: text }, line);
}

/** @type {(group: Group, remark: Remark) => void} With lines chosen, it is given there, also a second time. */
function toggleRemark(group, remark) {
  const given = marks.of(desk.student.name, desk.exercise.id).filter(it => it.group === group.name && it.remark === remark.name);
  const here = given.filter(it => !desk.place || (it.place && placeInWords(it.place) === placeInWords(desk.place)));
  here.forEach(line => marks.remove(line));
  if (here.length === 0) marks.put({ ...desk.about, group: group.name, remark: remark.name, points: "marked", place: desk.place });
}

/** Says that each group is marked, and that what was said of earlier code holds for this. */
function finishStudent() {
  const lines = () => marks.of(desk.student.name, desk.exercise.id), groups = marks.groups(desk.exercise.id);
  if (desk.code === null) return;
  for (const line of lines().filter(it => marks.isOutdated(desk.student, it))) marks.put({ code: desk.code }, line);
  for (const group of groups.filter(it => marks.groupPoints(desk.student, desk.at, it) === null)) {
    marks.put({ ...desk.about, group: group.name, points: "marked" });
  }
  if (lines().length === 0) marks.put({ ...desk.about, points: "marked" });
}
