/** @typedef {"off" | "add" | "set" | "excuse"} Change What an adjustment does with its points. */

/** What a tutor may type before the points, in place of choosing. */
const SIGNS = { "-": "off", "−": "off", "+": "add", "=": "set" };
const CELL_STARTS = { off: "-", add: "bonus ", set: "" };

/** @type {(typed: string) => ?string} Without its sign, as the grader writes it, if it can read it. */
function amountOf(typed) {
  const [, number, percent] = typed.trim().replace(",", ".").match(/^[-−+=]?\s*(\d{1,5}|\d{0,5}\.\d\d?)\s*(%?)$/) ?? [];
  return number === undefined || (percent && Number(number) > 100) ? null : `${Number(number)}${percent}`;
}

/** @type {(typed: string) => ?number} A remark only takes off, so its minus may be left out. */
function remarkPoints(typed) {
  const amount = /[+=%]/.test(typed) ? null : amountOf(typed.trim() || "0");
  return amount === null ? null : -amount || 0;
}

/** @type {(cell: string) => [?Change, amount: string]} */
function changeOf(cell) {
  if (cell === "excused") return ["excuse", ""];
  const [, start, amount] = cell.match(/^(-|bonus |)([\d.]+%?)$/) ?? [];
  return [Object.keys(CELL_STARTS).find(change => CELL_STARTS[change] === start) ?? null, amount ?? ""];
}

/** The form for a comment, an adjustment or a remark of the rubric. */
const form = {
  /** @type {?{line?: Line, group?: Group, remark?: Remark} } What it changes, if anything. With a group, that is the rubric. */
  editing: null,
  /** @type {Pick<Line, "exercise" | "group">[]} What the points can be for, in the order of the choices. */
  targets: [],
  /** @type {unknown[]} */
  opened: [],
  /** @type {HTMLInputElement[]} */
  changes: [...byId("say-change").querySelectorAll("input")],

  /** @param {typeof form.editing} editing */
  open(editing) {
    this.editing = editing;
    const { line, group, remark } = editing ?? {}, exercise = desk.exercise.id;
    this.targets = [{ exercise, group: null }, ...desk.groups.map(({ name }) => ({ exercise, group: name })), { exercise: "total", group: null }];
    byId("say-for").replaceChildren(...this.targets.map(target => new Option(target.group ?? (target.exercise === "total" ? "the total" : "the exercise"))));
    byId("say-for").selectedIndex = Math.max(0, this.targets.findIndex(target => target.exercise === line?.exercise && target.group === line.group));
    byId("say-for").parentElement.hidden = byId("say-change").hidden = Boolean(group);
    const [change, amount] = changeOf(line?.points ?? "comment");
    this.change = change;
    byId("say-points").value = remark?.points ?? amount;
    byId("say-text").value = remark?.text ?? line?.reason ?? "";
    byId("say-error").textContent = "";
    byId("say-add").firstChild.textContent = line || remark ? "Change " : "Apply ";
    this.opened = this.content;
  },

  /** @returns {?Change} */
  get change() { return this.changes.find(input => input.checked)?.value ?? null; },
  set change(change) { for (const input of this.changes) input.checked = input.value === change; },
  get target() { return this.targets[byId("say-for").selectedIndex]; },
  get place() { return this.target.exercise === "total" ? null : desk.place ?? this.editing?.line?.place ?? null; },
  get content() {
    return [byId("say-text").value.trim(), byId("say-points").value.trim(), this.change === "excuse", this.editing?.line && [this.change, this.target]];
  },
  /** Whether it holds something that is in no line yet. */
  get isDraft() { return this.opened.length > 0 && JSON.stringify(this.content) !== JSON.stringify(this.opened); },

  /** @type {(points: string) => Partial<Line>} */
  lineWith(points) {
    const code = this.target.exercise === "total" ? null : desk.code;
    return { ...desk.about, ...this.target, code, place: this.place, points, reason: byId("say-text").value.trim() };
  },

  /** @type {(points: string) => string} What these would leave, once the student is done. */
  outcome(points) {
    const { student, at, exercise } = desk, isTotal = this.target.exercise === "total";
    const kept = (/** @type {string} */ id) => marks.of(student.name, id).filter(line => line.id !== this.editing?.line?.id);
    const lines = [...isTotal ? [] : [this.lineWith(points)], ...kept(exercise.id)];
    const grade = gradeFrom(student, at, [...lines, ...closingLines(lines)]);
    if (!isTotal) return gradeInWords(grade, exercise.max_score);
    const grades = graded.exercises.map((_, place) => place === at ? grade : gradeOf(student, place));
    const total = totalFrom(grades, [{ ...this.editing?.line, ...this.lineWith(points) }, ...kept("total")]);
    return gradeInWords(total.points, total.max);
  },

  draw() {
    const group = this.editing?.group, amount = amountOf(byId("say-points").value);
    byId("say-about").textContent = group ? `A remark of ${group.name}, for all who get it`
      : this.place ? `On ${placeInWords(this.place)}` : "Comment or reason";
    for (const output of byId("say-change").querySelectorAll("output")) {
      output.value = amount === null ? "" : `→ ${this.outcome(CELL_STARTS[output.name] + amount)}`;
    }
  },

  /** @returns {boolean} Whether it was stored. If not, the form says why. */
  submit() {
    const error = this.editing?.group ? this.putRemark() : this.putLine();
    if (error) {
      byId("say-error").textContent = error;
      byId("say-error").scrollIntoView({ block: "center" });
    } else {
      this.open(null);
    }
    return !error;
  },

  /** @returns {boolean} Whether nothing that was typed would be lost by leaving the form. */
  finish() {
    return !this.isDraft || this.submit();
  },

  /** @returns {string | undefined} What is wrong, if nothing could be stored. */
  putRemark() {
    const text = byId("say-text").value.trim(), points = remarkPoints(byId("say-points").value);
    if (points === null || !text) return "A remark needs a text, and points such as -0.5 or 0.";
    defineRemark(this.editing.group, { name: newId("r"), ...this.editing.remark, points, text });
  },

  /** @returns {string | undefined} What is wrong, if nothing could be stored. */
  putLine() {
    const typed = byId("say-points").value.trim(), amount = amountOf(typed), { change, target } = this, old = this.editing?.line;
    if (typed && change !== "excuse") {
      if (amount === null) return "Write points such as 1, 0.5 or 10%.";
      if (change === null) return "Choose whether to take these points off, add them, or replace the grade.";
    }
    const line = this.lineWith(change === "excuse" ? "excused" : typed ? CELL_STARTS[change] + amount : "comment");
    const max = target.exercise === "total" ? Infinity : desk.groups.find(({ name }) => name === target.group)?.points ?? desk.exercise.max_score;
    if (line.points === "comment" && !line.reason) return "Write a comment, or points.";
    if (change === "excuse" && target !== this.targets[0]) return "Only an exercise can be excused.";
    if (replacesGrade(line) && line.place) return "A line of code cannot replace the grade. Take points off, or add them.";
    if (Number(line.points) > max) return `That is worth ${max} at most. To give more, add points.`;
    const rival = marks.of(line.student, line.exercise).find(other => other.id !== old?.id && other.group === line.group && replacesGrade(other));
    if (rival && replacesGrade(line)) return `It is set to ${rival.points} already. Change or remove that.`;
    marks.put(line, ...old ? [old] : []);
  },
};

byId("say").oninput = ({ target }) => {
  const points = byId("say-points"), signed = SIGNS[points.value.trim()[0]];
  // A sign and the choice must never disagree.
  if (signed && target === points) form.change = signed;
  else if (signed && form.changes.includes(target)) points.value = points.value.trim().slice(1);
  byId("say-error").textContent = "";
  form.draw();
  if (target === points) byId("say-change").scrollIntoView({ block: "nearest" });
};
