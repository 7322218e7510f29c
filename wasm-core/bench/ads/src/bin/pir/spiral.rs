//! Takes turns with the peer's process, which `bench/suites/pir.ts` builds.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Spiral on one thread.
pub struct Spiral {
    process: Child,
    times: BufReader<ChildStdout>,
    /// The processor time of its fastest answer so far.
    pub best_ms: f64,
}

impl Spiral {
    pub fn start(items: usize) -> Self {
        let program = std::env::args().skip_while(|argument| argument != "--spiral").nth(1);
        let mut process = Command::new(program.expect("--spiral names the peer's program"))
            .arg(items.to_string())
            .env("RAYON_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the peer starts");
        let times = BufReader::new(process.stdout.take().expect("its output is piped"));
        Self { process, times, best_ms: f64::INFINITY }
    }

    pub fn answer(&mut self) {
        let mut line = String::new();
        writeln!(self.process.stdin.as_ref().expect("its input is piped")).expect("the peer runs");
        self.times.read_line(&mut line).expect("the peer runs");
        self.best_ms = self.best_ms.min(line.trim().parse().expect("the peer prints a time"));
    }
}

impl Drop for Spiral {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
