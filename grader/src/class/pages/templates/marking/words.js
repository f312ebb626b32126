/** @type {(parent: Element, tag: string, properties?: object) => any} */
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @type {(parent: Element, textContent: string, act: () => void) => HTMLElement} */
function addButton(parent, textContent, act) {
  return add(parent, "button", { textContent, type: "button", className: "small", onclick: () => { act(); drawMarks(); } });
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(place: Place) => string} */
function placeInWords({ file, first_line, last_line }) {
  return `${file}, ${first_line === last_line ? "line " : `lines ${first_line}–`}${last_line}`;
}

/** @type {(line: Line) => string} */
function lineInWords(line) {
  if (line.points === "withdrawn") return "removed";
  const groups = line.student !== null && line.remark !== null ? marks.groups(line.exercise) : [];
  const remark = groups.find(({ name }) => name === line.group)?.remarks.find(({ name }) => name === line.remark);
  const [change, amount] = changeOf(remark ? String(remark.points) : line.points);
  const effect = { off: `-${amount}`, add: `+${amount}`, set: line.remark === null ? `set to ${amount}` : "", excuse: "excused" }[change] ?? "";
  const scope = line.exercise === "total" ? "total" : line.group ?? "";
  return [`${effect && scope} ${effect}`.trim(), `${remark?.text ?? ""} ${line.reason}`.trim()].filter(Boolean).join(": ") || `${scope} marked`.trim();
}

/** @type {(line: Line) => string} */
const authorOf = line => line.tutor === storage.kept.tutor ? "you" : line.tutor ?? "a file of adjustments";

function saveState() {
  const unsaved = marks.unsaved.length;
  if (unsaved > 0) return `${counted(unsaved, "unsaved change")}${storage.works ? "" : ", which this browser cannot keep"}`;
  return marks.own.some(line => line.stage === "saved") ? "Saved, and not yet in the grades" : "Nothing to save";
}
