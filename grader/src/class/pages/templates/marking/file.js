/** @type {(cell?: ?string) => string} No spreadsheet takes it for a formula. The grader removes the `'`. */
const textCell = cell => `"${(cell ?? "").replace(/(?<=^|[;\n])(?=(?:[^\S\n]|")*[=+\-@])/g, "'").replaceAll('"', '""')}"`;

/**
 * Downloads this browser's lines, also those that were saved before, as that file may never arrive.
 * @returns {string} The name of the file.
 */
function saveFile() {
  const rows = marks.own.map(({ place, ...line }) => [
    textCell(line.student), line.exercise, line.points, textCell(line.reason), textCell(line.group), textCell(line.remark),
    textCell(place?.file), place?.first_line, place?.last_line, textCell(line.code), textCell(line.id), textCell(line.replaces.join(" ")),
    textCell(line.tutor), textCell(line.seen.join(" ")), textCell(graded.assignment),
  ]);
  const file = new Blob(["\ufeff", ...[graded.titles, ...rows].map(row => `${row.join()}\r\n`)], { type: "text/csv" });
  const words = ["marks", folded(storage.kept.tutor).slice(0, 40), new Date().toLocaleString("sv")];
  const download = `${words.join(" ").replace(/[ :]+/g, "-")}.csv`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
  const saved = new Set(marks.unsaved.map(line => line.id));
  marks.advance("saved", line => saved.has(line.id));
  return download;
}
