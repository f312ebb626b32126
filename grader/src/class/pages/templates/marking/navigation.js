const MAX_FOUND = 8;

/** @param {Student | undefined} student What is being typed goes to the student who is left. */
function goTo(student) {
  if (form.finish() && student) show(student);
  else drawMarks();
}

/** @param {Student} student */
function show(student) {
  Object.assign(desk, { student, chosen: null });
  keepAddress();
  drawWork();
  form.open(null);
  closeFound();
  drawMarks();
  byId("marking-name").focus();
  scrollTo(0, 0);
}

/** So that a reload comes back to the same student, and does not show their name. */
function keepAddress() {
  history.replaceState({ hidesNames: hidesNames() }, "", addressOf(desk.at, desk.student));
}

/** @type {(after?: Student) => Student | undefined} */
const nextUnmarked = after => queueAfter(after).find(student => needsMarking(student, desk.at));

function routeMarking() {
  const [, id, number] = location.hash.match(/^#mark-(\d+)(?:-(\d+))?$/) ?? [];
  const at = graded.students.length > 0 ? graded.exercises.findIndex(exercise => exercise.id === id) : -1;
  if (!form.finish()) {
    keepAddress();
    route();
  } else if (at < 0) {
    byId("marking").hidden = true;
    byId("tutor").close();
    return drawEntrances();
  } else {
    byId("marking").hidden = false;
    desk.at = at;
    show(inHiddenOrder[Number(number) - 1] ?? nextUnmarked() ?? queue()[0] ?? wholeClass()[0]);
  }
  byId("overview").hidden = true;
  byId("marking-exercise").selectedIndex = desk.at;
  if (storage.kept.tutor === null) askTutor();
}

/** The links that lead to marking, from the class and from a student's view. */
function drawEntrances() {
  const list = byId("to-mark").querySelector("ul"), earlier = earlierMarks.offered.length;
  byId("to-mark").hidden = false;
  byId("to-mark-state").textContent = [
    marks.own.length > 0 ? `In this browser: ${saveState().toLowerCase()}.` : "",
    earlier > 0 ? `An earlier page left ${counted(earlier, "mark")} here. Choose an exercise to see them.` : "",
  ].join(" ").trim();
  byId("to-mark-state").className = marks.unsaved.length + earlier > 0 ? "unsaved" : "";
  list.replaceChildren();
  graded.exercises.forEach(({ id, name }, at) => {
    const link = add(add(list, "li"), "a", { href: addressOf(at), textContent: `${id} ${name}` });
    const isDue = marks.groups(id).length > 0 || graded.students.some(student => hasConflict(student, at));
    add(link, "small", { textContent: isDue ? progress(at, graded.students) : "comment or adjust" });
  });
  const student = graded.students[classList.rows.indexOf(opened)];
  byId("view").querySelectorAll(".exercise > summary").forEach((summary, at) => {
    if (!summary.querySelector(".to-marking")) add(summary, "a", { href: addressOf(at, student), className: "to-marking", textContent: "Mark" });
  });
}

function drawFound() {
  const typed = byId("jump").value.trim(), found = typed ? studentsNamed(typed) : [];
  byId("found").replaceChildren(...typed && found.length === 0 ? ["No student has such a name."] : []);
  for (const student of found.slice(0, MAX_FOUND)) {
    add(byId("found"), "button", { type: "button", textContent: nameOf(student), onclick: () => goTo(student) });
  }
}

function closeFound() {
  byId("jump").value = "";
  drawFound();
}

byId("jump").oninput = drawFound;
byId("jump").form.onsubmit = event => {
  event.preventDefault();
  byId("found").querySelector("button")?.click();
};
byId("hide-names").checked = history.state?.hidesNames ?? false;
byId("hide-names").onchange = () => { keepAddress(); closeFound(); drawMarks(); };
byId("marking-exercise").replaceChildren(...graded.exercises.map(({ id, name }) => new Option(`${id} ${name}`)));
byId("marking-exercise").onchange = () => { location.hash = addressOf(byId("marking-exercise").selectedIndex); };
