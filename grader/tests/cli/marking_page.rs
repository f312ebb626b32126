//! Marking on the class page, in Chromium, and the way from there into the grades.

use crate::browser::{Browser, LAPTOP};
use crate::class_support::{COUNT, hand_in, pictures_with};
use crate::marks::{class, grade, row};
use crate::support::{PICTURES, Toy};
use serde_json::json;
use std::path::PathBuf;

const COMMENT: &str = "=1+1; -\"<img src=x>\" é";

impl Browser {
    fn types(&mut self, text: &str) -> &mut Self {
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    /// Follows the link to the first exercise, as a tutor who has given their name.
    fn starts(&mut self, toy: &Toy) -> &mut Self {
        self.open(&index(toy), LAPTOP)
            .click("#to-mark a")
            .waits_for("!byId('marking').hidden")
    }

    fn signs(&mut self, tutor: &str, share: u32, shares: u32) -> &mut Self {
        self.types(tutor);
        for (field, number) in [("share-of", shares), ("share-number", share)] {
            self.value(&format!("byId('{field}').select()"));
            self.types(&number.to_string());
        }
        self.press("Enter").waits_for("!byId('tutor').open")
    }

    fn goes_to(&mut self, student: &str) -> &mut Self {
        self.press("/").types(student).press("Enter");
        self.shows("#marking-name", student)
    }

    /// Gives the file's name and its text.
    fn saves(&mut self, toy: &Toy, folder: &str) -> (String, String) {
        let path = toy.outside.path().join(folder);
        let to = json!({"behavior": "allow", "downloadPath": path, "eventsEnabled": true});
        self.call("Browser.setDownloadBehavior", to);
        self.send(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": "s"}),
        );
        self.wait_for(|message| message["params"]["state"] == "completed");
        let file = std::fs::read_dir(path).unwrap().next().unwrap().unwrap();
        let text = std::fs::read_to_string(file.path()).unwrap();
        (file.file_name().into_string().unwrap(), text)
    }
}

fn index(toy: &Toy) -> PathBuf {
    toy.outside.path().join("marks/index.html")
}

/// The page must have shown the grade that the grader then gives.
#[track_caller]
fn has_grade(toy: &Toy, student: &str, points: &str) {
    let row = row(toy, student);
    assert!(row.starts_with(&format!("{student},{points},")), "{row}");
}

#[test]
fn two_tutors_mark_a_class_and_settle_where_they_differ() {
    let (Some(mut ann), Some(mut raj)) = (Browser::start(), Browser::start()) else {
        return;
    };
    let toy = class(&["ada", "bo", "cy", "dee"]);
    toy.write(
        "../late.csv",
        "student,exercise,points,reason\ncy,01,-2,late\n",
    );
    grade(&toy, "--adjustments ../late.csv").exits(0);
    ann.starts(&toy).signs("Ann Lee", 1, 2);
    raj.starts(&toy).signs("Raj", 2, 2);
    let mut shares = Vec::new();
    for tutor in [&mut ann, &mut raj] {
        tutor.shows("#marking-progress", "0 of 2 marked");
        shares.push(tutor.value("desk.student.name").to_string());
        shares.push(tutor.press("u").value("desk.student.name").to_string());
    }
    shares.sort();
    assert_eq!(shares.concat(), r#""ada""bo""cy""dee""#);

    ann.goes_to("ada").press("1");
    ann.press("ArrowDown").press("ArrowDown").press("ArrowDown");
    ann.press("c").types(COMMENT).press("Enter");
    ann.shows("#work [data-line='3'] + .comment", COMMENT);
    ann.goes_to("bo").press("1").press("2");
    ann.press("a").types("-12,5%").press("Enter");
    ann.press("a").types("+10%").press("Enter");
    ann.value("byId('remark-points-1').select()");
    ann.types("-1.25").press("Enter");
    ann.waits_for("byId('marking-grade').innerText == '12.91 of 15'");
    ann.press("Escape").goes_to("dee").press("1");
    let (name, text) = ann.saves(&toy, "tutors/ann");
    assert!(name.starts_with("marks-ann-lee-") && !text.contains("late"));
    raj.goes_to("ada").press("2").goes_to("dee").press("2");
    raj.saves(&toy, "tutors/raj");
    grade(&toy, "--adjustments ../tutors").exits(0);
    has_grade(&toy, "ada", "");
    has_grade(&toy, "bo", "12.91");
    let page = toy.read("../marks/students/ada.html");
    assert!(!page.contains("Raj") && !page.contains("Ann Lee"), "{page}");

    ann.open(&index(&toy), LAPTOP)
        .shows("#to-mark", "1 of 4 marked, 2 in conflict")
        .click("#list a")
        .waits_for("!byId('student').hidden")
        .shows("#view .question", "Raj")
        .click(".to-marking")
        .waits_for("!byId('marking').hidden");
    ann.press("m").shows("#marking-name", "ada");
    ann.shows("#marking-grade", "no grade yet")
        .shows(".conflict", "by Raj")
        .click(".conflict > button")
        .shows("#marking-grade", "13.25 of 15");
    ann.goes_to("dee").click(".conflict li:last-child button");
    let left = ann.value("gradeOf(desk.student, 0)").to_string();
    ann.goes_to("cy")
        .click("#said button:last-child")
        .press("m");
    ann.saves(&toy, "settled");
    grade(&toy, "--adjustments ../settled").exits(0);

    // Raj's tab knows nothing of all this.
    raj.goes_to("bo").press("c").types("Neat.");
    raj.press("Escape").saves(&toy, "stale");
    grade(&toy, "--adjustments ../stale").exits(0);
    for (student, points) in [
        ("ada", "13.25"),
        ("bo", "12.91"),
        ("cy", "15"),
        ("dee", &left),
    ] {
        has_grade(&toy, student, points);
    }
    assert!(toy.read("../marks/students/bo.html").contains("Neat."));
    raj.open(&toy.outside.path().join("marks/students/ada.html"), LAPTOP)
        .shows("[data-line='3'] + .comment", COMMENT)
        .shows(".from-staff", "1.25 taken off. Split this function.");

    // Both change one line, and the code changes too.
    for (tutor, points, folder) in [
        (&mut ann, "5%", "again/ann"),
        (&mut raj, "20%", "again/raj"),
    ] {
        tutor.starts(&toy).goes_to("bo");
        tutor.value("edit({ line: desk.lines.find(line => line.points == '-12.5%') }), byId('say-points').select()");
        tutor.types(points).press("Enter").saves(&toy, folder);
    }
    hand_in(&toy, "ada", PICTURES, &pictures_with(&toy, COUNT, "0"));
    grade(&toy, "--adjustments ../again").exits(0);
    has_grade(&toy, "ada", "");
    has_grade(&toy, "bo", "");
    raj.starts(&toy).goes_to("bo").click(".conflict li button");
    let left = raj
        .value("gradeOf(desk.student, 0).toFixed(2) * 1")
        .to_string();
    raj.goes_to("ada").shows("#marking-grade", "no grade yet");
    raj.press("m").saves(&toy, "last");
    grade(&toy, "--adjustments ../last").exits(0);
    has_grade(&toy, "ada", "12.25");
    has_grade(&toy, "bo", &left);
}

#[test]
fn no_slip_of_a_tutor_loses_or_invents_a_mark() {
    let Some(mut page) = Browser::start() else {
        return;
    };
    let toy = class(&["ada", "bo", "cy", "dee", "eli"]);
    grade(&toy, "").exits(0);
    page.starts(&toy).signs("Ann", 1, 1);

    page.press("a").types("2").click("#marking-done");
    page.shows("#say-error", "Choose whether")
        .shows(
            "#say-change",
            "Take off → 13 of 15 Add → 17 of 15 Replace → 2 of 15",
        )
        .click("[value=off]")
        .click("#say-text")
        .types("Too long.")
        .click_times("#marking-done", 2)
        .shows("#marking-progress", "1 of 5 marked");
    page.press("j").press("m");
    // However slowly a held key repeats.
    page.value("arrival.time -= GLANCE_MS");
    let held = json!({"type": "keyDown", "key": "m", "autoRepeat": true});
    page.call("Input.dispatchKeyEvent", held);
    page.shows("#marking-progress", "2 of 5 marked");

    page.goes_to("ada").press("h");
    page.send("Page.reload", json!({}));
    page.wait_for(|message| message["method"] == "Page.loadEventFired");
    assert_eq!(page.warnings, 1);
    page.shows("#save-state", "3 unsaved changes")
        .shows("#marking-name", "Student ")
        .shows("#said", "-2: Too long.");

    // The next assignment lies at the same path, where the last release's page has left a mark.
    let earlier = json!([{
        "id": "mold", "replaces": [], "knew": [], "isSaved": false, "student": "bo", "exercise": "01",
        "group": "style", "remark": "long", "points": "marked", "reason": "", "place": null, "code": null,
    }]);
    let key = "`grader marks ${document.title} ${location.pathname}`";
    page.value(&format!("localStorage[{key}] = JSON.stringify({earlier})"));
    std::fs::remove_dir_all(toy.outside.path().join("marks")).unwrap();
    grade(&toy, "").exits(0);
    page.starts(&toy).signs("Ann", 1, 1);
    page.shows("#marking-progress", "0 of 5 marked")
        .shows("#marking-notice", "left 1 mark")
        .click("#marking-notice button")
        .saves(&toy, "saved");
    grade(&toy, "--adjustments ../saved").exits(0);
    has_grade(&toy, "ada", "");
    has_grade(&toy, "bo", "14");
}
