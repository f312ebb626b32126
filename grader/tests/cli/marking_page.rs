//! Marking on the class page, in Chromium, and the way from there into the grades.

use crate::browser::{Browser, LAPTOP};
use crate::marks::{class, grade, row};
use crate::support::Toy;
use serde_json::json;

const COMMENT: &str = "=1+1; -\"<img src=x>\" é";

impl Browser {
    fn types(&mut self, text: &str) -> &mut Self {
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    /// Gives the option that names the saved file.
    fn saves(&mut self, toy: &Toy, folder: &str) -> String {
        let to = json!({"behavior": "allow", "downloadPath": toy.outside.path().join(folder), "eventsEnabled": true});
        self.call("Browser.setDownloadBehavior", to);
        self.send(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": "s"}),
        );
        self.wait_for(|message| message["params"]["state"] == "completed");
        format!("--adjustments ../{folder}")
    }
}

#[test]
fn what_is_marked_on_the_page_arrives_in_the_grades_and_the_feedback() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let toy = class(&["ada", "bo", "cy"]);
    toy.write(
        "../late.csv",
        "student,exercise,points,reason\ncy,01,-2,late\n",
    );
    grade(&toy, "--adjustments ../late.csv").exits(0);
    let index = toy.outside.path().join("marks/index.html");
    let page = browser
        .open(&index, LAPTOP)
        .shows("#to-mark", "0 of 3 marked");

    page.click("#to-mark a")
        .waits_for("!byId('marking').hidden")
        .shows("#marking-name", "ada");
    page.press("1").shows("#marking-grade", "14 of 15");
    page.press("ArrowDown")
        .press("ArrowDown")
        .press("ArrowDown")
        .press("c")
        .types(COMMENT)
        .press("Enter");
    page.shows("#work [data-line='3'] + .comment", COMMENT);
    page.press("m")
        .shows("#marking-name", "bo")
        .press("1")
        .press("2");
    page.press("a")
        .types("+1")
        .press("Enter")
        .shows("#say-error", "Write points such as");
    page.press("Escape")
        .press("a")
        .types("-12,5%")
        .press("Enter");
    page.value("byId('remark-points-1').select()");
    page.types("-1.25")
        .press("Enter")
        .waits_for("byId('marking-grade').innerText == '11.59 of 15'");
    page.press("Escape").press("h");

    page.send("Page.reload", json!({}));
    page.wait_for(|message| message["method"] == "Page.loadEventFired");
    page.shows("#save-state", "6 unsaved changes")
        .shows("#marking-name", "Student ");
    page.shows("#marking-grade", "11.59 of 15").press("h");
    let saved = page.saves(&toy, "first");
    page.shows("#save-state", "Saved")
        .press("u")
        .shows("#said", "-2: late");
    page.click("#said button:last-child")
        .press("m")
        .shows("#marking-progress", "3 of 3 marked");

    grade(&toy, &saved).exits(0).never_says("withdraws");
    assert!(row(&toy, "ada").starts_with("ada,13.75,13.75,15,"));
    assert!(row(&toy, "bo").starts_with("bo,11.59,11.59,15,"));
    assert!(row(&toy, "cy").starts_with("cy,,,15,"));

    // What was not saved outlasts the new page, and a stale file undoes none of it.
    let page = browser
        .open(&index, LAPTOP)
        .shows("#to-mark", "2 unsaved changes");
    page.click("#to-mark a")
        .waits_for("!byId('marking').hidden");
    let both = format!("{saved} {}", page.saves(&toy, "second"));
    grade(&toy, &both).exits(0);
    assert_eq!(row(&toy, "cy"), "cy,15,15,15,,");
    assert!(row(&toy, "bo").starts_with("bo,11.59,"));
    let page = browser.open(&toy.outside.path().join("marks/students/ada.html"), LAPTOP);
    page.shows("[data-line='3'] + .comment", COMMENT);
    page.shows(
        ".from-staff",
        "9.75 of 11 1.25 taken off. Split this function.",
    );
}
