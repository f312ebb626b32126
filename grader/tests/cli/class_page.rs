//! The class page and a student's page, as their readers use them.

use crate::browser::{Browser, LAPTOP, PHONE};
use crate::class_support::{COUNT, beside, hand_in, pictures_with, sandbox_option, solution};
use crate::marks::RUBRIC;
use crate::support::{PICTURES, SYMMETRY, TYPES, Toy, digest};

/// Waits for the event of a `details` that has been opened.
const TOGGLED: &str = "new Promise(done => setTimeout(() => requestAnimationFrame(done)))";

fn grade(toy: &Toy, options: &str) {
    let sandbox = sandbox_option(toy);
    toy.run(&format!(
        "grade ../class --out ../marks {sandbox} {options}"
    ))
    .exits(0);
}

fn open(toy: &Toy) -> Option<Browser> {
    let mut browser = Browser::start()?;
    browser.open(&beside(toy, "marks/index.html"), LAPTOP);
    Some(browser)
}

fn view<'b>(browser: &'b mut Browser, student: &str) -> &'b mut Browser {
    browser.value(&format!(
        "new Promise(done => {{ onhashchange = () => done(); location.hash = 'student-{student}' }})"
    ));
    browser
}

fn texts(browser: &mut Browser, selector: &str) -> Vec<String> {
    let all = format!("[...document.querySelectorAll({selector:?})]");
    let texts = browser.value(&format!(
        r"{all}.map(it => it.innerText.replace(/\s+/g, ' '))"
    ));
    serde_json::from_value(texts).unwrap()
}

fn listed(browser: &mut Browser) -> Vec<String> {
    texts(browser, "#list tbody tr:not([hidden]) bdi")
}

fn search(browser: &mut Browser, text: &str) -> Vec<String> {
    browser.value("{ byId('search').focus(); byId('search').select() }");
    browser.call("Input.insertText", serde_json::json!({ "text": text }));
    listed(browser)
}

#[test]
fn causes_are_ranked_by_points_lost_while_grades_wait_for_the_staff() {
    let toy = Toy::new();
    toy.append(
        "fixtures/03_types/exercise.toml",
        "weight = 6\n[staff_groups.style]\npoints = 2\n",
    );
    for pixel in [41, 42] {
        let case = format!(
            "[[case]]\nname = '{pixel}'\ncall = 'count_lit'\nargs = {{ picture = [[{pixel}]] }}\nreturns = 1\n"
        );
        toy.append("fixtures/01_pictures/cases.toml", &case);
    }
    for number in 0..8 {
        let [mut pictures, mut symmetry, mut types] =
            [PICTURES, SYMMETRY, TYPES].map(|file| solution(&toy, file));
        let panics = format!("[String::new()][text.len() + {}].clone()", 1 + number % 2);
        match number {
            0..4 => types = types.replace("format!(\"{text}{end}\")", &panics),
            4..7 => symmetry = symmetry.replace("mirror(picture) == *picture", "loop {}"),
            _ => {}
        }
        if number >= 5 {
            pictures = pictures.replace("!= 0", "== 0");
        }
        for (file, code) in [(PICTURES, pictures), (SYMMETRY, symmetry), (TYPES, types)] {
            hand_in(&toy, &format!("s{number}"), file, &code);
        }
    }
    toy.write(
        "../by-hand.csv",
        "student,exercise,points,reason\ns7,03,-0.25,late\ns5,01,4,appeal\n",
    );
    toy.replace(
        "fixtures/02_symmetry/exercise.toml",
        "uses",
        "weight = 2\nuses",
    );
    grade(&toy, "--adjustments ../by-hand.csv");

    let page = toy.read("../marks/students/s4.html");
    assert!(page.find("<h2>02").unwrap() < page.find("<h2>01").unwrap());
    assert_eq!(page.to_lowercase().matches("not run").count(), 1, "{page}");

    let Some(mut browser) = open(&toy) else {
        return;
    };
    assert_eq!(
        texts(&mut browser, ".cause"),
        [
            "24 Panics: index out of bounds: the len is … but the index is … 03 types · ended 4 students",
            "6 Endless loop, or too slow 02 symmetry · is_symmetric 3 students",
            "3 Known mistake: counts-dark 01 pictures · count_lit 3 students",
            "1.5 Adjusted by the staff 03 types 1 student",
        ]
    );
    browser
        .shows("#losses", "gave 1 point back to 1 student")
        .shows(
            "#exercises",
            "03 types 25.5 5 0 8.5 of 9 cases only 8 pending 02 symmetry 6",
        )
        .shows("#grades", "No total: 8 students with a grade pending")
        .shows("#cases", "cases, the hardest passed by 62% 03 types")
        .click(".cause summary")
        .value(TOGGLED);
    browser.shows(".cause", "The call:").click(".cause .who a");
    assert_eq!(listed(&mut browser), ["s0", "s1", "s2", "s3"]);
    view(&mut browser, "s6").click(".more > summary");
    browser.click(".more .failure > summary").value(TOGGLED);
    browser.shows(".more .failure", "The call: count_lit(");
}

#[test]
fn a_mistake_is_charged_with_all_that_it_costs_and_figures_say_whom_they_cover() {
    let toy = Toy::new();
    toy.append("fixtures/01_pictures/exercise.toml", RUBRIC);
    // With a helper of their own, 02 cannot be checked on the solution of 01.
    let helper = "pub fn flip(picture: &Grid) -> Grid { mirror(picture) }";
    let pictures = pictures_with(&toy, ".rev()", "").replace(
        COUNT,
        &format!("{COUNT} + usize::from(mirror(&vec![vec![0, 1]])[0][1])"),
    );
    let symmetry = solution(&toy, SYMMETRY);
    hand_in(&toy, "ada", PICTURES, &format!("{pictures}{helper}"));
    hand_in(&toy, "ada", SYMMETRY, &symmetry.replace("mirror", "flip"));
    // Here 02 fails on the solution of 01 as well.
    hand_in(&toy, "bo", PICTURES, &pictures_with(&toy, ".rev()", ""));
    hand_in(
        &toy,
        "bo",
        SYMMETRY,
        &symmetry.replace("== *picture", "!= *picture"),
    );
    hand_in(
        &toy,
        "cy",
        PICTURES,
        &pictures_with(&toy, COUNT, "a_name_that_is_nowhere"),
    );
    hand_in(&toy, "cy", SYMMETRY, &symmetry.replace("mirror", "flip"));
    for file in [PICTURES, SYMMETRY] {
        hand_in(&toy, "eli", file, &solution(&toy, file));
    }
    toy.write("../roster.csv", "student\nada\nbo\ncy\ndee\neli\n");
    grade(&toy, "--only 01-02 --roster ../roster.csv");

    let Some(mut browser) = open(&toy) else {
        return;
    };
    assert_eq!(
        texts(&mut browser, ".cause"),
        [
            "6 Shared wrong answers 01 pictures · mirror 2 of these points in code that uses it: count_lit, 02 symmetry 2 students",
            "6 Does not compile 01 pictures 2 of these points in code that uses it: 02 symmetry 1 student",
            "1 Other wrong answers 02 symmetry · is_symmetric 1 student"
        ]
    );
    assert_eq!(
        texts(&mut browser, ".figures li"),
        [
            "5 students",
            "33% median score of the cases, of all 5 students",
            "4 with a grade pending",
            "1 missing"
        ]
    );
    browser.click("[data-why*='Other wrong']");
    assert_eq!(listed(&mut browser), ["bo"]);

    browser.open(&beside(&toy, "marks/index.html"), PHONE);
    browser.value("document.querySelectorAll('details').forEach(part => part.open = true)");
    browser.value(TOGGLED);
    let cut_off = "[...document.querySelectorAll('html, pre, .scroll:not(:has(#list))')]
        .filter(part => part.scrollWidth > part.clientWidth).map(part => part.innerText)";
    assert_eq!(browser.value(cut_off), serde_json::json!([]));
}

#[test]
fn extra_credit_raises_a_total_and_is_no_loss_to_those_who_leave_it() {
    let toy = Toy::new();
    toy.replace(
        "fixtures/02_symmetry/exercise.toml",
        "uses",
        "extra_credit = true\nuses",
    );
    for (student, file) in [("ada", PICTURES), ("ada", SYMMETRY), ("bo", PICTURES)] {
        hand_in(&toy, student, file, &solution(&toy, file));
    }
    grade(&toy, "--only 01-02");
    let [ada, bo, index] = ["students/ada", "students/bo", "index"]
        .map(|page| toy.read(&format!("../marks/{page}.html")));
    assert!(ada.contains("6 of 4 points, with extra credit"), "{ada}");
    assert!(bo.contains(">0 of 2, extra credit"), "{bo}");
    for said in [
        "No work that was handed in has lost points",
        "from 100% to 150%",
        "100% or more",
    ] {
        assert!(index.contains(said), "{said}");
    }
}

#[test]
fn names_are_found_sorted_and_filed_whatever_their_accents() {
    let toy = Toy::new();
    hand_in(
        &toy,
        "zoe",
        PICTURES,
        &pictures_with(&toy, COUNT, "unknown"),
    );
    let names = [
        "Çelik İpek",
        "García, José",
        "Jürgen",
        "Łukasz",
        "O’Brien",
        "Søren",
        "zoe",
    ];
    toy.write(
        "../roster.csv",
        format!("student\n\"{}\"\n", names.join("\"\n\"")),
    );
    toy.write(
        "../by-hand.csv",
        "student,exercise,points,reason\nSøren,01,2.5,oral\nŁukasz,01,2.25,oral\n",
    );
    let options = "--only 01 --roster ../roster.csv --adjustments ../by-hand.csv";
    grade(&toy, options);
    let spelled = format!("students/celik-ipek+{}.html", &digest(names[0])[..16]);
    let is_filed_as = |page: &str| {
        let list = toy.read("../marks/feedback-files.csv");
        list.contains(&format!("{},{page}\n", names[0]))
            && toy.read(&format!("../marks/{page}")).contains(names[0])
    };
    assert!(is_filed_as(&spelled));

    if let Some(mut browser) = open(&toy) {
        assert_eq!(listed(&mut browser), names);
        browser
            .shows("#exercises", "0.7 of 4")
            .click("#list th.number button");
        assert_eq!(listed(&mut browser)[5..], ["Łukasz", "Søren"]);
        for (typed, at) in [
            ("José García", 1),
            ("garcia", 1),
            ("juergen", 2),
            ("jurgen", 2),
            ("lukasz", 3),
            ("O'Brien", 4),
            ("soren", 5),
        ] {
            assert_eq!(search(&mut browser, typed), [names[at]]);
        }
        browser.click(".cause .who a");
        assert!(search(&mut browser, "celik").is_empty());
        browser
            .shows("#filter", "hides 1 student who matches")
            .click("#everyone");
        assert_eq!(listed(&mut browser), [names[0]]);
        view(&mut browser, "zoe").shows("#view .lines .error", "unknown");
    }
}

#[test]
fn a_page_speaks_of_an_earlier_exercise_only_where_it_bears_on_a_failure() {
    let toy = Toy::new();
    let right = solution(&toy, SYMMETRY);
    for (student, code) in [
        ("full", right.clone()),
        ("less", right.replace("= 9", "= 8")),
    ] {
        hand_in(&toy, student, PICTURES, &pictures_with(&toy, ".rev()", ""));
        hand_in(&toy, student, SYMMETRY, &code);
    }
    let crops = right.replace("mirror(picture) ==", "pictures::crop(picture, 99, 1) ==");
    hand_in(&toy, "crops", PICTURES, &solution(&toy, PICTURES));
    hand_in(&toy, "crops", SYMMETRY, &crops);
    grade(&toy, "--only 01-02");
    let line_in_01 = "picture[..height].iter().map(cut).collect()";
    assert!(
        toy.read("../marks/students/crops.html")
            .contains(line_in_01)
    );
    let [full, less] =
        ["full", "less"].map(|name| toy.read(&format!("../marks/students/{name}.html")));
    assert!(
        toy.read("../marks/index.html")
            .contains("does not pass yet")
    );
    assert!(!full.contains("own version") && !less.contains("does not pass yet"));
    assert!(less.contains("no mistake in yours costs points here"));
    assert!(less.contains("href=\"#code-02\"") && less.contains("id=\"code-02\""));
}
