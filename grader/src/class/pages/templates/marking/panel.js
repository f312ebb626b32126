/** Draws all that depends on the lines. */
function drawMarks() {
  const { student, at, exercise } = desk, { share } = storage.kept;
  byId("marking-name").textContent = nameOf(student);
  byId("marking-grade").textContent = gradeInWords(gradeOf(student, at), exercise.max_score);
  byId("marking-progress").textContent = `${share.of > 1 ? `Share ${share.number} of ${share.of}: ` : ""}${progress(at, queue())}`;
  byId("marking-tutor").textContent = storage.kept.tutor;
  byId("save-state").textContent = saveState();
  byId("save-state").className = marks.unsaved.length > 0 ? "unsaved" : "";
  drawNotices();
  drawRubric();
  drawSaid();
  drawComments();
  form.draw();
}

/** @param {typeof form.editing} editing */
function edit(editing) {
  // The change that is being typed may replace the very line that was chosen.
  const wasChanging = form.isDraft && form.editing !== null;
  if (!form.finish() || wasChanging) return;
  form.open(editing);
  byId("say-text").focus();
}

function drawSaid() {
  const { student } = desk, isOutdated = (/** @type {Line} */ line) => marks.isOutdated(student, line);
  byId("said").replaceChildren();
  for (const line of [...desk.lines, ...marks.of(student.name, "total")]) {
    const isOthers = line.tutor !== null && line.tutor !== storage.kept.tutor;
    // The rubric shows the rest.
    if (line.remark !== null && !line.place && !isOthers && !isOutdated(line)) continue;
    const item = add(byId("said"), "li"), text = add(item, "span", { textContent: lineInWords(line) });
    if (line.place) add(text, "small", { textContent: ` ${placeInWords(line.place)}` });
    if (isOthers) add(text, "small", { textContent: ` by ${line.tutor}` });
    if (isOutdated(line)) add(text, "small", { textContent: " made on earlier code", className: "unsaved" });
    if (line.points !== "marked") addButton(item, "Edit", () => edit({ line }));
    addButton(item, "Remove", () => {
      marks.remove(line);
      if (form.editing?.line?.id === line.id) form.open(null);
    });
  }
}

function drawRubric() {
  const rubric = byId("rubric"), focused = rubric.contains(document.activeElement) && document.activeElement.id, { lines } = desk;
  let key = 0;
  rubric.replaceChildren();
  for (const group of desk.groups) {
    const points = groupPoints(desk.student, desk.at, group, lines), heading = add(rubric, "h2", { textContent: group.name });
    add(heading, "span", { className: "tag", textContent: points === null ? `not marked, of ${group.points}` : gradeInWords(points, group.points) });
    const list = add(rubric, "ul");
    for (const remark of group.remarks) {
      const item = add(list, "li"), label = add(item, "label");
      const checked = lines.some(line => line.group === group.name && line.remark === remark.name);
      add(label, "input", { type: "checkbox", id: `remark-${++key}`, checked, onchange: () => { toggleRemark(group, remark); drawMarks(); } });
      if (key < 10) add(label, "kbd", { textContent: key });
      add(label, "span", { textContent: remark.text });
      const input = add(item, "input", { id: `remark-points-${key}`, value: remark.points, ariaLabel: `Points, for all who get: ${remark.text}` });
      input.onchange = () => {
        const points = remarkPoints(input.value);
        if (points !== null) defineRemark(group, { ...remark, points });
        // Not while the browser is still moving the focus.
        setTimeout(drawMarks);
      };
      addButton(item, "Edit", () => edit({ group, remark }));
    }
    addButton(rubric, "New remark", () => edit({ group }));
  }
  if (focused) byId(focused)?.focus();
}
