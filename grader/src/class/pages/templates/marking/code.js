/** @returns {[file: string, lines: HTMLElement[]][]} */
function codeFiles() {
  return [...byId("work").querySelectorAll("figure:has(.lines)")].map(figure =>
    [figure.querySelector("span").textContent.replace(/^[^/]*\//, ""), [...figure.querySelectorAll("[data-line]")]]);
}

/** The student's failures and code. What the staff have said is drawn from the lines instead. */
function drawWork() {
  const view = part(desk.student.view.match(/\d+/)[0]), work = view.querySelectorAll(".exercise")[desk.at];
  for (const stored of work.querySelectorAll(":scope > summary, .from-staff, .question")) stored.remove();
  byId("work").replaceChildren(...work.childNodes);
  linkCode(byId("work"));
  for (const [file, lines] of codeFiles()) {
    lines.forEach((line, at) => { line.onclick = event => chooseLine(file, at + 1, event.shiftKey); });
  }
}

function drawComments() {
  const placed = desk.lines.filter(line => line.place && !marks.isOutdated(desk.student, line));
  for (const comment of byId("work").querySelectorAll(".comment")) comment.remove();
  for (const [file, lines] of codeFiles()) {
    const covers = (/** @type {?Place} */ place, /** @type {number} */ number) => place?.file === file && place.first_line <= number && number <= place.last_line;
    lines.forEach((line, at) => {
      line.classList.toggle("chosen", covers(desk.place, at + 1));
      line.classList.toggle("commented", placed.some(({ place }) => covers(place, at + 1)));
    });
    for (const line of placed.filter(({ place }) => place.file === file).reverse()) {
      const comment = Object.assign(document.createElement("samp"), { className: "comment", textContent: lineInWords(line) });
      (lines[line.place.last_line - 1] ?? lines.at(-1)).after(comment);
    }
  }
}

/** @type {(file: string, cursor: number, extending: boolean) => void} */
function chooseLine(file, cursor, extending) {
  desk.chosen = { file, cursor, anchor: extending && desk.chosen?.file === file ? desk.chosen.anchor : cursor };
  if (extending) getSelection().removeAllRanges();
  form.draw();
  drawComments();
}

/** @type {(by: number, extending: boolean) => void} The first key goes to the line of the first failure. */
function moveCursor(by, extending) {
  const all = codeFiles().flatMap(([file, lines]) => lines.map((line, at) => ({ file, line, number: at + 1 })));
  const now = all.findIndex(({ file, number }) => file === desk.chosen?.file && number === desk.chosen.cursor);
  const next = now < 0 ? all.find(({ line }) => line.matches(".here")) ?? all[0] : all[now + by];
  if (!next) return;
  chooseLine(next.file, next.number, extending);
  next.line.scrollIntoView({ block: "nearest" });
}
