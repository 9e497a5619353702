//! What a program prints, in bounded memory.

/// No answer is longer than this.
const MAX_LINE_BYTES: usize = 4096;
/// How much of a line a report shows.
const SHOWN_CHARS: usize = 160;
/// How much of the end of standard error is kept.
const KEPT_ERROR_BYTES: usize = 8192;

/// So many different lines are recognised when they come again. Few protocols have more answers.
const REMEMBERED_LINES: usize = 8;

/// One line of output. Blank lines do not count.
pub(super) enum Reply<A> {
    Answer(A),
    /// The function in a harness raised this exception.
    Raised(Box<str>),
    Unreadable(Box<str>),
}

impl<A> Reply<A> {
    /// A line that is no answer.
    pub fn other(line: &[u8], is_from_harness: bool) -> Reply<A> {
        match line.strip_prefix(b"raised ") {
            Some(exception) if is_from_harness => Reply::Raised(shown(exception).into()),
            _ => Reply::Unreadable(shown(line).into()),
        }
    }
}

type LineReader<'a, A> = Box<dyn Fn(&[u8]) -> Reply<A> + 'a>;

/// The output of one run.
pub(super) struct Transcript<'a, A> {
    read: LineReader<'a, A>,
    expected: usize,
    /// The replies in order, as places in `readings`. Most repeat one, and a whole [`Reply`] is ten times this.
    replies: Vec<u32>,
    readings: Vec<Reply<A>>,
    failures: u64,
    /// The lines of the first readings.
    remembered: Vec<Box<[u8]>>,
    /// What it printed beyond the protocol, if it did. Nothing more is read then.
    pub excess: Option<String>,
    unfinished_line: Vec<u8>,
    errors: Vec<u8>,
}

impl<'a, A> Transcript<'a, A> {
    pub fn new(expected: usize, read: impl Fn(&[u8]) -> Reply<A> + 'a) -> Self {
        let (readings, remembered, unfinished_line, errors) = Default::default();
        let replies = Vec::with_capacity(expected);
        Transcript {
            read: Box::new(read),
            failures: 0,
            expected,
            replies,
            readings,
            remembered,
            excess: None,
            unfinished_line,
            errors,
        }
    }

    /// The replies so far, in order.
    pub fn replies(&self) -> impl ExactSizeIterator<Item = &Reply<A>> {
        self.replies.iter().map(|&reading| &self.readings[reading as usize])
    }

    /// How many of them are failures.
    pub fn failures(&self) -> u64 {
        self.failures
    }

    /// How many replies are still to come.
    pub fn owed(&self) -> usize {
        self.expected - self.replies.len()
    }

    /// Takes the next bytes of standard output.
    pub fn hear(&mut self, bytes: &[u8]) {
        let mut pieces = bytes.split(|&byte| byte == b'\n');
        let rest = pieces.next_back().unwrap_or_default();
        if let Some(first) = pieces.next() {
            self.unfinished_line.extend(first);
            self.end_line();
        }
        for line in pieces {
            self.hear_line(line);
        }
        self.unfinished_line.extend(rest);
        if self.unfinished_line.len() > MAX_LINE_BYTES {
            let start = shown(&self.unfinished_line);
            self.excess.get_or_insert(format!("a line of over {MAX_LINE_BYTES} bytes: {start}"));
        }
    }

    /// Takes what has come since the last newline as a whole line.
    pub fn end_line(&mut self) {
        let line = std::mem::take(&mut self.unfinished_line);
        self.hear_line(&line);
    }

    #[inline(always)]
    fn hear_line(&mut self, line: &[u8]) {
        let line = line.trim_ascii();
        if line.is_empty() || self.excess.is_some() {
            return;
        }
        if self.owed() == 0 {
            return self.excess = Some(self.describe_extra(line));
        }
        let known = self.remembered.iter().position(|known| **known == *line);
        let reading = known.unwrap_or_else(|| self.add_reading(line));
        self.failures += u64::from(matches!(self.readings[reading], Reply::Raised(_) | Reply::Unreadable(_)));
        self.replies.push(reading as u32);
    }

    #[cold]
    fn add_reading(&mut self, line: &[u8]) -> usize {
        if self.remembered.len() < REMEMBERED_LINES {
            self.remembered.push(line.into());
        }
        self.readings.push((self.read)(line));
        self.readings.len() - 1
    }

    /// The line too many may have come before the answer, as a prompt does.
    #[cold]
    fn describe_extra(&self, last: &[u8]) -> String {
        format!("a line too many: {}", self.first_unreadable().unwrap_or(&shown(last)))
    }

    /// The first line that is no answer, if there is one.
    pub fn first_unreadable(&self) -> Option<&str> {
        self.readings.iter().find_map(|reply| match reply {
            Reply::Unreadable(text) => Some(&**text),
            _ => None,
        })
    }

    /// Takes the next bytes of standard error.
    pub fn hear_error(&mut self, bytes: &[u8]) {
        self.errors.extend(&bytes[bytes.len().saturating_sub(KEPT_ERROR_BYTES)..]);
        self.errors.drain(..self.errors.len().saturating_sub(KEPT_ERROR_BYTES));
    }

    /// The line of standard error that most likely says what went wrong.
    pub fn complaint(&self) -> Option<String> {
        self.complaint_without("")
    }

    /// The same, with `noise` taken out before the line is cut short.
    pub fn complaint_without(&self, noise: &str) -> Option<String> {
        let errors = String::from_utf8_lossy(&self.errors).replace(noise, "");
        let last_with = |clue| {
            errors.lines().map(str::trim).rfind(|line| !line.is_empty() && line.to_lowercase().contains(clue))
        };
        ["no space left", "quota exceeded", "undefined reference", "error:", "error", "exception", ""]
            .into_iter()
            .find_map(last_with)
            .map(|line| shown(line.as_bytes()))
    }
}

fn shown(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(4 * SHOWN_CHARS + 1)]);
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}
