"use strict";
/**
 * A line of adjustments, as the grader reads it. One without a student defines a remark.
 * @typedef {object} Line
 * @property {string} id
 * @property {string[]} replaces The ids of its earlier forms.
 * @property {?string} tutor There is none for a line that was written by hand.
 * @property {string[]} seen The ids of other people's lines about the same points that its tutor was shown.
 * @property {?string} student
 * @property {string} exercise
 * @property {?string} group
 * @property {?string} remark
 * @property {string} points
 * @property {string} reason
 * @property {?Place} place
 * @property {?string} code The version of the code that it was made on.
 * @property {?string[]} [covers] For a line about the total, the exercises that there were when it was given.
 * @property {"unsaved" | "saved" | "read"} [stage] How far a line of this browser has come.
 * @typedef { {file: string, first_line: number, last_line: number} } Place
 * @typedef { {exercise: string, text: string, lines: string[]} } Question
 * @typedef {object} Student
 * @property {string} name
 * @property {number} order
 * @property {string} view
 * @property {Array<{earned: ?number, code: ?string}>} work
 * @property {string[]} [outdated]
 * @property {Question[]} questions
 * @typedef { {id: string, name: string, max_score: number} } Exercise
 * @typedef { {name: string, points: number, text: string, line?: Line} } Remark
 * @typedef { {name: string, points: number, remarks: Remark[]} } Group
 * @typedef { {weight: number, extra_credit: boolean, staff_groups: Record<string, {points: number, remarks: object}>} } Rubric
 * @type { {assignment: string, titles: string[], exercises: Exercise[], students: Student[], lines: Line[], rubrics: Record<string, Rubric>} }
 */
const graded = JSON.parse(byId("marking-data").textContent);

/** The ids of the lines that the grader had read when it wrote this page. */
const readIds = new Set(graded.lines.flatMap(line => [line.id, ...line.replaces]));

/** @type {(line: Line) => boolean} */
const counts = line => !["comment", "excused", "withdrawn"].includes(line.points);

/** @type {(line: Line) => boolean} */
const replacesGrade = line => /^\d|^excused$/.test(line.points);

/** @type {(letter: string) => string} It starts with a letter, so that a spreadsheet leaves it as it is. */
const newId = letter => letter + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
