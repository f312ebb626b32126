//! The page of `grader replay --html`, in Chromium.

use crate::browser::{Browser, LAPTOP, PHONE};
use crate::support::{SYMMETRY, Toy};

const SEARCH: &str = "fn one(n: u8) -> u8 { n }
    for value in [5, 0, 6] {
        picture[8][8] = one(value) + picture[0][1];
        println!(\"</script><b>{value}\");
        grader_kit::show(picture);
    }";

#[test]
fn the_page_plays_by_mouse_and_keyboard_and_fits_a_phone() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let toy = Toy::solved();
    toy.set_body(SYMMETRY, "sprinkle", SEARCH);
    let picture = ["000000000"; 9].join("/");
    toy.run(&format!(
        "replay 02 sprinkle picture={picture} --html a.html"
    ))
    .exits(0);
    let page = browser.open(&toy.path("a.html"), LAPTOP);

    page.shows("#caption", "Step 1 of 20: sprinkle starts");
    page.click("#forward")
        .shows("#caption", "turn 1 of this loop");
    page.shows("dd.changed", "5");
    page.press("ArrowRight")
        .shows("#code .now", "picture[8][8] =");
    page.shows(".legend", "reads (0, 1), writes (8, 8)");
    assert_eq!(
        page.value("document.querySelector('td.written').cellIndex"),
        9
    );
    page.press("ArrowRight").shows("#calls", "one(n: 5), line");
    page.press("o")
        .shows("#code .now", "println!")
        .shows("td.changed", "5");
    page.press("l")
        .shows("#caption", "turn 2")
        .shows("#printed", "</script><b>5");
    page.press("n").press("n").shows("#code .now", "println!");
    page.press("Home")
        .click("#backtrack")
        .shows("#variables", "value 0");
    assert_eq!(
        page.value("document.querySelector('td.changed').innerText"),
        ""
    );

    // Space plays, though a button has the focus.
    page.click("#start").press(" ").shows("#play", "Pause");
    page.press(" ").shows("#play", "Play");
    page.press("g")
        .press("t")
        .shows("#caption", "Step 2 of 3: took back 5 from (8, 8)");

    let page = browser.open(&toy.path("a.html"), PHONE);
    let unfit = "[...document.querySelectorAll('td, #code .now, footer button, select, #slider')].filter((part) => {
        const box = part.getBoundingClientRect(), isControl = part.closest('footer');
        const isSeen = part.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 3));
        return box.width > 0 && (!isSeen || box.right > innerWidth || (isControl && Math.min(box.width, box.height) < 44));
    }).map((part) => part.outerHTML).join()";
    assert_eq!(page.value(unfit), "");
    assert_eq!(page.click("#view-film").value(unfit), "");
    assert_eq!(page.value("innerWidth"), PHONE.0);
}
