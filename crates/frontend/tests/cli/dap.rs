//! `pocketbox dap`, talked to as an editor would.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::expressions::bounce;
use crate::support::Desk;

struct Editor {
    desk: Desk,
    adapter: Child,
    replies: BufReader<ChildStdout>,
    events: VecDeque<Value>,
}

impl Editor {
    fn new(desk: Desk) -> Self {
        let mut command = desk.command("dap");
        let mut adapter = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(adapter.stdout.take().unwrap());
        let mut editor = Self {
            desk,
            adapter,
            replies,
            events: VecDeque::new(),
        };
        assert_eq!(
            editor.ask("initialize", json!({}))["supportsStepBack"],
            true
        );
        editor
    }

    fn send(&mut self, bytes: &str) {
        self.adapter
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes.as_bytes())
            .unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(
                self.replies.read_line(&mut header).unwrap(),
                0,
                "it has ended"
            );
        }
        let mut body = vec![0; header["Content-Length: ".len()..].trim().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn reply(&mut self) -> Value {
        loop {
            match self.receive() {
                event if event["type"] == "event" => self.events.push_back(event),
                reply => return reply,
            }
        }
    }

    fn request(&mut self, command: &str, mut arguments: Value) -> Value {
        arguments["threadId"] = 1.into();
        let text = json!({"seq": 7, "type": "request", "command": command, "arguments": arguments})
            .to_string();
        self.send(&format!("Content-Length: {}\r\n\r\n{text}", text.len()));
        self.reply()
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let reply = self.request(command, arguments);
        assert!(
            reply["success"] == true && reply["request_seq"] == 7,
            "{reply}"
        );
        reply["body"].clone()
    }

    fn event(&mut self, name: &str) -> Value {
        loop {
            let event = self.events.pop_front().unwrap_or_else(|| self.receive());
            if event["event"] == name {
                return event["body"].clone();
            }
        }
    }

    /// Says why and where it next stops, as `step move:33`.
    fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({}));
        let stop = self.event("stopped");
        let top = self.ask("stackTrace", json!({}))["stackFrames"][0].clone();
        format!("{} {}:{}", stop["reason"], top["name"], top["line"]).replace('"', "")
    }

    fn break_at(&mut self, breakpoints: Value) -> Value {
        let source = json!({"path": self.desk.path("src/bounce.c")});
        self.ask(
            "setBreakpoints",
            json!({"source": source, "breakpoints": breakpoints}),
        )["breakpoints"]
            .clone()
    }

    fn evaluate(&mut self, expression: &str, frame: u32) -> Value {
        self.ask(
            "evaluate",
            json!({"expression": expression, "frameId": frame}),
        )["result"]
            .clone()
    }

    fn open(&mut self, container: &Value) -> Value {
        let reference = json!({"variablesReference": container["variablesReference"]});
        self.ask("variables", reference)["variables"].clone()
    }
}

impl Drop for Editor {
    /// A closed editor must leave no process, whatever the game was doing.
    fn drop(&mut self) {
        self.adapter.stdin.take();
        assert!(self.adapter.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn it_stops_steps_both_ways_and_shows_variables() {
    let mut editor = Editor::new(bounce());
    editor.ask(
        "launch",
        json!({"program": "build/game.gb", "window": false, "stopOnEntry": true}),
    );
    let set = editor.break_at(json!([{"line": 38, "condition": "x == 14"}, {"line": 999}]));
    assert_eq!(
        (&set[0]["line"], &set[1]["verified"]),
        (&json!(39), &json!(false))
    );
    assert_eq!(editor.go("configurationDone"), "entry main:61");
    assert_eq!(editor.go("continue"), "breakpoint move:39");
    let frames = editor.ask("stackTrace", json!({}))["stackFrames"].clone();
    assert!(
        frames[1]["source"]["path"]
            .as_str()
            .unwrap()
            .ends_with("bounce.c")
    );
    assert_eq!(editor.evaluate("i", 2), "1");

    let scope = editor.ask("scopes", json!({"frameId": 1}))["scopes"][0].clone();
    let locals = editor.open(&scope);
    assert_eq!(
        (&locals[1]["name"], &locals[1]["value"]),
        (&json!("wall"), &json!("-20"))
    );
    let ball = editor.open(&locals[0])[0].clone();
    assert_eq!(editor.open(&ball)[1]["evaluateName"], "ball[0].speed");
    let speed = json!({"variablesReference": ball["variablesReference"], "name": "speed"});
    let id = editor.ask("dataBreakpointInfo", speed)["dataId"].clone();

    for (command, stop) in [
        ("stepIn", "step clamp:24"),
        ("stepOut", "step move:39"),
        ("next", "step move:40"),
        ("next", "step move:41"),
        ("stepBack", "step move:40"),
        ("reverseContinue", "breakpoint move:39"),
    ] {
        assert_eq!(editor.go(command), stop, "{command}");
    }
    editor.break_at(json!([]));
    editor.ask(
        "setDataBreakpoints",
        json!({"breakpoints": [{"dataId": id}]}),
    );
    assert!(editor.go("continue").starts_with("data breakpoint move:"));
    assert_eq!(editor.evaluate("leader->speed", 1), "-7");
    editor.ask("disconnect", json!({}));
    editor.event("terminated");
}

#[test]
fn breakpoints_may_come_before_the_launch() {
    let mut editor = Editor::new(bounce());
    let id = editor.break_at(json!([{"line": 36}]))[0]["id"].clone();
    editor.ask("configurationDone", json!({}));
    editor.ask(
        "launch",
        json!({"program": "build/game.gb", "window": false}),
    );
    assert_eq!(
        editor.event("breakpoint")["breakpoint"],
        json!({"id": id, "verified": true, "line": 36})
    );
    assert_eq!(editor.event("stopped")["reason"], "breakpoint");
}

#[test]
fn each_hit_stops_once_at_its_test() {
    let mut editor = Editor::new(Desk::with_game(assets::CARTRIDGE));
    editor.desk.write("game.sym", assets::CARTRIDGE_SYMBOLS);
    editor.desk.write("moves.txt", "90 start\n95 right\n");
    editor.ask(
        "launch",
        json!({"program": "game.gb", "input": "moves.txt", "window": false}),
    );
    editor.ask("setExceptionBreakpoints", json!({"filters": ["hit"]}));
    let mut frames = Vec::new();
    for command in ["configurationDone", "continue", "continue"] {
        let stop = editor.go(command);
        assert!(stop.starts_with("exception _car_hits_ball"), "{stop}");
        frames.push(
            editor
                .evaluate("frame", 1)
                .as_str()
                .unwrap()
                .parse::<u32>()
                .unwrap(),
        );
    }
    assert!(frames.is_sorted_by(|a, b| a < b), "{frames:?}");
    editor.ask("setExceptionBreakpoints", json!({"filters": []}));
    editor.ask("continue", json!({}));
    assert!(editor.go("pause").starts_with("pause"));
    editor.ask("continue", json!({}));
}

#[test]
fn a_bad_message_gets_an_error_and_the_next_is_served() {
    let mut editor = Editor::new(bounce());
    for bytes in [
        "Content-Length: 3\r\n\r\n{{{",
        "Content-Length: 2\r\n\r\n[]",
        "Content-Length: 99999999999999\r\n\r\n",
        "hello\r\n\r\n",
    ] {
        editor.send(bytes);
        assert_eq!(editor.reply()["success"], false, "{bytes}");
    }
    for (command, arguments, words) in [
        ("stackTrace", json!({}), "launched first"),
        ("launch", json!({}), "`program`"),
        ("launch", json!({"program": "missing.gb"}), "missing.gb"),
        (
            "launch",
            json!({"program": "build/game.gb", "window": false}),
            "",
        ),
        ("dance", json!({}), "\"dance\" is not a request"),
        ("scopes", json!({"frameId": "top"}), "invalid type"),
        ("scopes", json!({"frameId": 99}), "no frame 99"),
        ("variables", json!({"variablesReference": 99}), "gone"),
        ("evaluate", json!({"expression": "1 +"}), "column 4"),
    ] {
        let reply = editor.request(command, arguments);
        assert_eq!(reply["success"], words.is_empty(), "{reply}");
        assert!(
            reply["message"]
                .as_str()
                .unwrap_or_default()
                .contains(words),
            "{reply}"
        );
    }
}
