//! Messages on standard input and output: a `Content-Length` header, an empty line, then JSON.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use serde_json::{Value, json};

const MAX_HEADER_BYTES: u64 = 1 << 10;
const MAX_MESSAGE_BYTES: u64 = 4 << 20;
/// How many requests may wait before the editor has to.
const MOST_WAITING: usize = 64;

/// A request, or what is wrong with what came instead.
pub struct Incoming {
    pub seq: i64,
    pub command: String,
    pub arguments: Result<Value, String>,
}

impl Incoming {
    fn unreadable(why: String) -> Self {
        Self {
            seq: 0,
            command: String::new(),
            arguments: Err(why),
        }
    }

    fn parse(bytes: &[u8]) -> Self {
        let mut message: Value = match serde_json::from_slice(bytes) {
            Ok(message) => message,
            Err(error) => return Self::unreadable(format!("the message is not JSON: {error}")),
        };
        let command = message["command"]
            .as_str()
            .filter(|_| message["type"] == "request")
            .map(str::to_owned);
        let arguments = message
            .get_mut("arguments")
            .map(Value::take)
            .filter(|it| !it.is_null());
        Self {
            seq: message["seq"].as_i64().unwrap_or(0),
            arguments: (command.as_ref().map(|_| arguments.unwrap_or(json!({}))))
                .ok_or("the message is no request".to_owned()),
            command: command.unwrap_or_default(),
        }
    }
}

/// Reads standard input on a thread of its own. The channel closes when the editor does.
pub fn listen() -> Receiver<Incoming> {
    let (sender, receiver) = sync_channel(MOST_WAITING);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while read(&mut input).is_ok_and(|incoming| sender.send(incoming).is_ok()) {}
    });
    receiver
}

/// It is only an error if the input has ended.
fn read(input: &mut impl BufRead) -> io::Result<Incoming> {
    const LENGTH: &str = "content-length:";
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a message of the wrong length, its tail comes ahead of the next header.
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse::<u64>().ok();
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        let why = format!("a message needs a Content-Length of at most {MAX_MESSAGE_BYTES}");
        return Ok(Incoming::unreadable(why));
    };
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body)?;
    Ok(Incoming::parse(&body))
}

/// Writes replies and events.
#[derive(Default)]
pub struct Outbox {
    sent: u64,
    /// Events that must follow the reply to the request that caused them.
    held: Vec<Value>,
    /// Whether the editor has stopped listening.
    pub is_closed: bool,
}

impl Outbox {
    pub fn reply(&mut self, seq: i64, command: &str, outcome: anyhow::Result<Value>) {
        let mut reply = json!({"type": "response", "request_seq": seq, "command": command, "success": outcome.is_ok()});
        match outcome {
            Ok(Value::Null) => {}
            Ok(body) => reply["body"] = body,
            Err(error) => reply["message"] = format!("{error:#}").into(),
        }
        self.send(reply);
        self.flush();
    }

    /// It goes out at the next reply or flush.
    pub fn event(&mut self, name: &str, body: Value) {
        let mut event = json!({"type": "event", "event": name});
        if !body.is_null() {
            event["body"] = body;
        }
        self.held.push(event);
    }

    /// A line for the editor's console.
    pub fn output(&mut self, category: &str, text: &str) {
        self.event(
            "output",
            json!({"category": category, "output": format!("{text}\n")}),
        );
    }

    pub fn flush(&mut self) {
        for event in std::mem::take(&mut self.held) {
            self.send(event);
        }
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let (text, mut out) = (message.to_string(), io::stdout().lock());
        let written = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len());
        self.is_closed |= written.and_then(|()| out.flush()).is_err();
    }
}
