/**
 * Marks that a page of an earlier release left in this browser. It kept them by its path, so they
 * may be about another assignment, and only the tutor can take them over.
 */
const earlierMarks = {
  key: `grader marks ${document.title} ${location.pathname}`,

  /** @returns {(Line & {knew: string[]})[]} Those that the grader has not read. */
  read() {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "[]").filter((/** @type {Line} */ line) => !readIds.has(line.id));
    } catch {
      return [];
    }
  },

  /** Those that could be about this assignment. */
  get offered() {
    const fits = (/** @type {Line} */ line) => (line.exercise === "total" || graded.exercises.some(({ id }) => id === line.exercise))
      && (line.student === null || graded.students.some(({ name }) => name === line.student));
    return storage.kept.declinesEarlier ? [] : this.read().filter(fits);
  },

  /** Each gets a new form, so that it counts once if an old file has it too. */
  takeOver() {
    const taken = this.offered;
    for (const { knew, ...line } of taken) marks.put({ seen: knew }, line);
    const rest = this.read().filter(line => !taken.some(({ id }) => id === line.id));
    if (storage.works) localStorage.setItem(this.key, JSON.stringify(rest));
    this.decline();
  },

  decline() {
    storage.change(kept => { kept.declinesEarlier = true; });
  },
};
