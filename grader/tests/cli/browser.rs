//! Chromium, driven over its DevTools pipe.

use crate::skips::{Need, skip};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

/// It reads on descriptor 3 and writes on 4.
const START: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub const LAPTOP: (u32, u32) = (1280, 800);
pub const PHONE: (u32, u32) = (390, 720);

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Json,
    calls: u64,
    /// How often a page has asked before it was left. The answer is always yes.
    pub warnings: u32,
    _profile: TempDir,
}

impl Browser {
    /// There is none where Chromium is not installed, and the test is then skipped.
    pub fn start() -> Option<Self> {
        if Command::new("chromium").arg("--version").output().is_err() {
            skip(Need::Chromium);
            return None;
        }
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START, "sh"]).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // It refuses to start as root without this.
        command.args(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let mut process = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()).unwrap();
        let mut browser = Self {
            answers: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: Json::Null,
            calls: 0,
            warnings: 0,
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let wanted = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = browser.call("Target.attachToTarget", wanted)["sessionId"].take();
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        Some(browser)
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Json) -> Json {
        let id = self.send(method, params);
        let mut answer = self.wait_for(|message| message["id"] == id);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    /// Without waiting for the answer, which has the number that this gives.
    pub fn send(&mut self, method: &str, params: Json) -> u64 {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        self.calls
    }

    /// An error in a page's script fails the test.
    #[track_caller]
    pub fn wait_for(&mut self, is_it: impl Fn(&Json) -> bool) -> Json {
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let message: Json = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            if message["method"] == "Page.javascriptDialogOpening" {
                self.warnings += 1;
                self.send("Page.handleJavaScriptDialog", json!({"accept": true}));
            }
            if is_it(&message) {
                return message;
            }
        }
    }

    pub fn open(&mut self, page: &Path, (width, height): (u32, u32)) -> &mut Self {
        let mobile = (width, height) == PHONE;
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.send(
            "Page.navigate",
            json!({"url": format!("file://{}", page.display())}),
        );
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
        self
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Json {
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(
            answer["exceptionDetails"].is_null(),
            "{expression}: {answer}"
        );
        answer["result"]["value"].take()
    }

    /// Until a JavaScript expression is true, for what a page does only after an event.
    #[track_caller]
    pub fn waits_for(&mut self, condition: &str) -> &mut Self {
        let waiting = format!(
            "(async () => {{ for (let tries = 0; tries < 3000 && !({condition}); tries++)
                await new Promise(go => setTimeout(go, 10)); return {condition}; }})()"
        );
        assert_eq!(self.value(&waiting), true, "{condition}");
        self
    }

    /// In the text that can be seen of the first element that the selector finds.
    #[track_caller]
    pub fn shows(&mut self, selector: &str, words: &str) -> &mut Self {
        let text = self.value(&format!("document.querySelector({selector:?}).innerText"));
        let text = Vec::from_iter(text.as_str().unwrap().split_whitespace()).join(" ");
        assert!(text.contains(words), "no {words:?} in {selector}: {text}");
        self
    }

    /// With the mouse, in its middle.
    #[track_caller]
    pub fn click(&mut self, selector: &str) -> &mut Self {
        self.click_times(selector, 1)
    }

    /// In one spot, whatever comes to lie there.
    #[track_caller]
    pub fn click_times(&mut self, selector: &str, times: u32) -> &mut Self {
        let middle = self.value(&format!(
            "{{ const it = document.querySelector({selector:?}); it.scrollIntoView({{block: 'nearest'}});
                const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for count in 1..=times {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": count});
                self.call("Input.dispatchMouseEvent", event);
            }
        }
        self
    }

    /// A character, or a name such as `ArrowLeft`.
    pub fn press(&mut self, key: &str) -> &mut Self {
        let (text, code) = match key {
            "Enter" => ("\r", 13),
            " " => (key, 32),
            _ if key.chars().count() == 1 => (key, 0),
            _ => ("", 0),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
        self
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends, with its helpers, when its pipe closes.
        self.process.stdin.take();
        let _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
