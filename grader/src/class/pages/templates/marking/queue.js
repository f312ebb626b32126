const inHiddenOrder = graded.students.toSorted((a, b) => a.order - b.order);
const hiddenNumbers = new Map(inHiddenOrder.map((student, place) => [student, place + 1]));
/** @type {Map<string, string[]>} */
const spellingsByName = new Map(graded.students.map((student, place) => [student.name, classList.spellings.get(classList.rows[place])]));

const hidesNames = () => /** @type {HTMLInputElement} */ (byId("hide-names")).checked;
/** @type {(student: Student) => string} */
const nameOf = student => hidesNames() ? `Student ${hiddenNumbers.get(student)}` : student.name;
/** @type {(at: number, student?: Student) => string} It holds no name. */
const addressOf = (at, student) => `#mark-${graded.exercises[at].id}${student ? `-${hiddenNumbers.get(student)}` : ""}`;
const wholeClass = () => hidesNames() ? inHiddenOrder : graded.students;

/** @returns {Student[]} This tutor's share. Shares are runs of the hidden order, so a late student moves at most one across each border. */
function queue() {
  const { number, of } = storage.kept.share;
  return wholeClass().filter(student => Math.floor((hiddenNumbers.get(student) - 1) * of / graded.students.length) === number - 1);
}

/** @type {(student?: Student) => Student[]} The share from after this student, and then from its start. */
function queueAfter(student) {
  const all = queue(), next = all.indexOf(student) + 1;
  return [...all.slice(next), ...all.slice(0, next)];
}

/** @type {(typed: string) => Student[]} In the whole class, by the names that are shown. */
function studentsNamed(typed) {
  const fits = nameTest(typed);
  return wholeClass().filter(student => fits(hidesNames() ? spellingsOf(nameOf(student)) : spellingsByName.get(student.name)));
}

/** @type {(at: number, students: Student[]) => string} */
function progress(at, students) {
  const due = students.filter(student => student.work[at].code !== null || needsMarking(student, at));
  const conflicts = due.filter(student => hasConflict(student, at)).length;
  return `${due.filter(student => !needsMarking(student, at)).length} of ${due.length} marked${conflicts > 0 ? `, ${conflicts} in conflict` : ""}`;
}
