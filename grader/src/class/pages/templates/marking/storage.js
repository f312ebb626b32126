/** @typedef { {tutor: ?string, lines: Line[], share: {number: number, of: number}, declinesEarlier: boolean} } Kept */

/** All pages from files may share one storage, so only the assignment's id tells whose marks these are. */
const STORAGE_PREFIX = "grader assignment ";

/** What this browser keeps of the assignment, for all its tabs. */
const storage = {
  key: STORAGE_PREFIX + graded.assignment,
  /** @type {Kept} */
  kept: { tutor: null, lines: [], share: { number: 1, of: 1 }, declinesEarlier: false },
  works: true,

  read() {
    try {
      // After a failed write, this tab knows more than the storage does.
      if (this.works) this.kept = { ...this.kept, ...JSON.parse(localStorage.getItem(this.key)) };
    } catch {
      this.works = false;
    }
  },

  /** @param {(kept: Kept) => void} edit It is given what is stored now, so that no other tab's work is lost. */
  change(edit) {
    this.read();
    edit(this.kept);
    const write = () => localStorage.setItem(this.key, JSON.stringify(this.kept));
    try {
      try {
        write();
      } catch {
        this.makeRoom();
        write();
      }
      this.works = true;
    } catch {
      this.works = false;
    }
  },

  /** Lines that the grader has read are kept only for the sake of old tabs. */
  makeRoom() {
    for (const key of Object.keys(localStorage).filter(key => key.startsWith(STORAGE_PREFIX) && key !== this.key)) {
      /** @type {Kept} */
      const other = JSON.parse(localStorage.getItem(key));
      localStorage.setItem(key, JSON.stringify({ ...other, lines: other.lines.filter(line => line.stage !== "read") }));
    }
  },
};
