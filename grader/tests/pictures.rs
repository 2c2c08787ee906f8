//! `show` and `--html`, tried as a person would: through a pipe, on a terminal and in a browser.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};
use serde_json::{Value, json};
use tempfile::TempDir;

const LOG: &str = "5\nB0011\nB0000\nB0000\n11000\nEEE00\n";
const HAUNTED: &str = "2 4\n1 2 1 4\n..#.\n2...\n";
const HAUNTED_WITHOUT_ROUTE: &str = "2 3\n1 1 1 3\n.#.\n0#.\n";
const HOSTILE: &str =
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'<!--\x1b[2J\0";
const HOSTILE_AS_SHOWN: &str =
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'<!--\\x1b[2J\\0";

struct Folder(TempDir);

struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        folder.write("maps/log.in", LOG);
        folder.write("houses/house.in", HAUNTED);
        folder
    }

    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn script(&self, name: impl AsRef<Path>, body: &str) {
        self.write(&name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.0.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_countercase"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .env("COUNTERCASE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures-cache"))
            .env_remove("GITHUB_ACTIONS")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, line: &str) -> Outcome {
        outcome_of(&mut self.command(line))
    }

    /// The page for a report that may have been edited.
    fn page_of(&self, report: &Value) -> String {
        self.write("edited.json", report.to_string());
        let merged = self.run("merge edited.json --html -");
        assert!(merged.stdout.ends_with("</html>\n"), "{}", merged.stderr);
        merged.stdout
    }

    fn report_of(&self, line: &str) -> Value {
        let outcome = self.run(&format!("{line} --json -"));
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
    }

    /// One report of each kind, all with findings.
    fn reports(&self) -> [Value; 4] {
        self.script("wrong.sh", "echo 777; echo oops >&2");
        self.write("set/countercase.toml", "builtin = \"log\"\n");
        self.write("set/problem.yaml", "name: Logs\n");
        self.write("set/data/secret/1.in", LOG);
        self.write("set/data/secret/1.ans", "9\n");
        self.script("set/submissions/accepted/right.sh", "echo 9");
        self.script("set/submissions/accepted/wrong.sh", "echo 777");
        [
            "grade log wrong.sh --cases maps",
            "shrink haunted wrong.sh houses/house.in --shrink-for 0",
            "strength log --cases maps",
            "verify set",
        ]
        .map(|line| self.report_of(line))
    }
}

fn outcome_of(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { code: output.status.code(), stdout, stderr }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(
            text.contains(part),
            "no {part:?} in:\n{}",
            text.chars().take(40_000).collect::<String>()
        );
    }
}

/// A 200×200 corridor that winds through every other row.
fn snake() -> String {
    let wall = "#".repeat(199);
    let row = |row| match row % 4 {
        1 => format!("{wall}.\n"),
        3 => format!(".{wall}\n"),
        _ => ".".repeat(200) + "\n",
    };
    "200 200\n1 1 199 100\n".to_owned() + &(0..200).map(row).collect::<String>()
}

mod piped {
    use super::*;

    #[test]
    fn a_map_is_drawn_with_its_route_and_each_moment() {
        let expected = "\
. SW# E
< └───┘
answer 6: 6 seconds with 2 waits
wait 2, down, right 2, up
0 start   1 wait    2 wait    3 down    4 right   5 right
. @ # E   * @ # E   . @ # E   . . # E   . . # E   * . # E
< . . .   ^ . . .   > * * *   v @ . .   < . @ .   ^ . . @
6 up
. . # @
> * * *
@ walker  S start  E goal  ── route  W wait  # wall  >v<^ ghost
* in sight
";
        assert_eq!(Folder::new().run("show haunted houses/house.in").stdout, expected);
    }

    #[test]
    fn a_failure_is_drawn_under_its_input() {
        let folder = Folder::new();
        folder.script("wrong.sh", "echo 777");
        let graded = folder.run("grade log wrong.sh --cases maps");
        assert_has(
            &graded.stdout,
            &["route    S . . # #", "9 moves with 1 turn", "T turn  # tree"],
        );
    }

    #[test]
    fn a_map_with_no_route_shows_a_whole_turn_of_the_ghosts() {
        let folder = Folder::new();
        folder.write("shut.in", HAUNTED_WITHOUT_ROUTE.replace('\n', "\r\n"));
        let input = File::open(folder.0.path().join("shut.in")).unwrap();
        let shown = outcome_of(folder.command("show haunted -").stdin(input));
        assert_eq!(shown.code, Some(0), "{}", shown.stderr);
        assert_has(&shown.stdout, &["answer GG: there is no route", "time 3", "* in sight"]);
    }

    #[test]
    fn moments_are_printed_one_after_another() {
        let folder = Folder::new();
        let moment = folder.run("show haunted houses/house.in --at 2").stdout;
        assert!(
            moment.starts_with(". @ # E\n> * * *\nsecond 2 of 6: wait, at row 1, column 2\n"),
            "{moment}"
        );
        let played = folder.run("show haunted houses/house.in --play").stdout;
        assert!(played.contains(&moment) && !played.contains('\x1b'), "{played}");
        assert_eq!(played.matches(" of 6: ").count(), 7);
    }

    #[test]
    fn what_cannot_be_shown_is_refused_with_a_reason() {
        let folder = Folder::new();
        folder.write("snake.in", snake());
        for (line, reason) in [
            ("show log maps/log.in --at 10", "give 0 to 9"),
            ("show log houses/house.in", "houses/house.in: "),
            ("show maps maps/log.in", "has no pictures"),
            ("show haunted snake.in --step", "need a terminal"),
            ("show log maps/log.in --play --speed NaN", "moves a second"),
            ("show log maps/log.in --step --svg map.svg", "cannot be used with"),
        ] {
            let refused = folder.run(line);
            assert_eq!((refused.code, &*refused.stdout), (Some(2), ""), "{line}");
            assert_has(&refused.stderr, &[reason]);
        }
    }
}

mod on_a_terminal {
    use super::*;

    const LEAVES_THE_SCREEN: &str = "\x1b[?1049l";
    /// Only so that a broken player fails and does not hang.
    const PATIENCE: Duration = Duration::from_secs(60);

    struct Terminal {
        child: Child,
        keyboard: File,
        device: File,
        screen: Receiver<Vec<u8>>,
    }

    impl Terminal {
        fn running(folder: &Folder, line: &str) -> Self {
            let keyboard =
                File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
            rustix::io::fcntl_setfd(&keyboard, rustix::io::FdFlags::CLOEXEC).unwrap();
            pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
            let flags =
                rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
            let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
            let device =
                File::from(rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap());
            let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
            termios::tcsetwinsize(&device, size).unwrap();
            let mut command = folder.command(line);
            command.env("TERM", "xterm").env("NO_COLOR", "1");
            command.stdin(device.try_clone().unwrap()).stdout(device.try_clone().unwrap());
            let (send, screen) = mpsc::channel();
            let mut output = keyboard.try_clone().unwrap();
            std::thread::spawn(move || {
                let mut chunk = [0; 4096];
                while let Ok(length @ 1..) = output.read(&mut chunk) {
                    let _ = send.send(chunk[..length].to_vec());
                }
            });
            Self { child: command.spawn().unwrap(), keyboard, device, screen }
        }

        /// Everything that is printed until `wanted` has been.
        #[track_caller]
        fn wait_for(&self, wanted: &str) -> String {
            let mut printed = Vec::new();
            loop {
                let text = String::from_utf8_lossy(&printed).into_owned();
                if text.contains(wanted) {
                    return text;
                }
                let Ok(more) = self.screen.recv_timeout(PATIENCE) else {
                    panic!("no {wanted:?} in {text:?}");
                };
                printed.extend(more);
            }
        }

        #[track_caller]
        fn press(&mut self, keys: &str, wanted: &str) {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            self.wait_for(wanted);
        }

        fn takes_whole_lines(&self) -> bool {
            termios::tcgetattr(&self.device)
                .unwrap()
                .local_modes
                .contains(LocalModes::ICANON | LocalModes::ECHO)
        }

        #[track_caller]
        fn assert_restored(mut self, code: i32) {
            assert_eq!(self.child.wait().unwrap().code(), Some(code));
            assert!(self.takes_whole_lines());
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }

    #[test]
    fn keys_step_and_jump_and_the_view_follows() {
        let folder = Folder::new();
        folder.write("snake.in", snake());
        let mut terminal = Terminal::running(&folder, "show haunted snake.in --step");
        terminal.wait_for("rows 1-19, columns 1-40");
        assert!(!terminal.takes_whole_lines());
        terminal.press("\x1b[C", "second 1 of 19999: right, at row 1, column 2");
        terminal.press("10150\r", "rows 92-110, columns 81-120");
        terminal.press("s", "rows 99-117, columns 81-120");
        terminal.press("\x1b[F", "at row 199, column 100");
        terminal.press("o", "overview of 11×11 blocks");
        terminal.press("q", LEAVES_THE_SCREEN);
        terminal.assert_restored(0);
    }

    #[test]
    fn playing_ends_by_itself() {
        let folder = Folder::new();
        let terminal = Terminal::running(&folder, "show log maps/log.in --play --speed 100");
        assert_has(&terminal.wait_for(LEAVES_THE_SCREEN), &["move 0 of 9", "move 9 of 9"]);
        terminal.assert_restored(0);
    }

    #[test]
    fn an_interrupt_restores_the_terminal() {
        let folder = Folder::new();
        let [mut typed, signalled] =
            [(); 2].map(|()| Terminal::running(&folder, "show log maps/log.in --step"));
        typed.wait_for("move 0 of 9");
        typed.press("n", "move 2 of 9: turn");
        typed.press("\x03", LEAVES_THE_SCREEN);
        typed.assert_restored(130);
        signalled.wait_for("move 0 of 9");
        kill_process(Pid::from_child(&signalled.child), Signal::TERM).unwrap();
        signalled.wait_for(LEAVES_THE_SCREEN);
        signalled.assert_restored(130);
    }

    #[test]
    fn a_map_wider_than_the_terminal_becomes_an_overview() {
        let folder = Folder::new();
        folder.write("snake.in", snake());
        let printed =
            Terminal::running(&folder, "show haunted snake.in").wait_for("an overview of 5×5");
        assert!(printed.lines().all(|line| line.chars().count() <= 80), "{printed}");
        assert!(printed.starts_with('S') && printed.lines().count() < 50, "{printed}");
    }
}

mod pages {
    use super::*;

    /// Changes each leaf of a report, given the name of its field.
    pub(super) fn edit(value: &mut Value, field: &str, change: &impl Fn(&str, &mut Value)) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| edit(item, field, change)),
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(name, item)| edit(item, name, change))
            }
            leaf => change(field, leaf),
        }
    }

    #[test]
    fn each_kind_of_report_has_its_page() {
        let folder = Folder::new();
        let [grade, stress, strength, verify] =
            folder.reports().map(|report| folder.page_of(&report));
        assert_has(
            &grade,
            &["+ 777", "oops", "2 s, 128 MiB", "data-moves=\"RTDRRDDLL\"", "default-src 'none'"],
        );
        assert_has(&stress, &["+ 777", "data-moves=\"WWDRRU\"", "Seed"]);
        assert_has(&strength, &["caught by 1 case", "survives", "\"caught\":\"1\""]);
        assert_has(
            &verify,
            &["1 of 1 problem", "Slowest that must pass", "accepted/wrong.sh", "survives"],
        );
        for page in [grade, stress, strength, verify] {
            assert!(!page.contains("://") && !page.contains(" src="));
        }
    }

    #[test]
    fn extreme_numbers_and_empty_texts_still_give_a_page() {
        let folder = Folder::new();
        for (mut report, number) in folder
            .reports()
            .into_iter()
            .flat_map(|report| [(report.clone(), 0_u64), (report, 4_000_000_000)])
        {
            edit(&mut report, "", &|field, leaf| match leaf {
                Value::Number(_) if field != "schema" => *leaf = json!(number),
                Value::String(_) if ["name", "input", "problem", "message"].contains(&field) => {
                    *leaf = json!("")
                }
                _ => {}
            });
            let page = folder.page_of(&report);
            assert!(!page.contains("NaN") && !page.contains("inf%"));
        }
    }

    #[test]
    fn a_page_stays_small_however_much_fails() {
        let folder = Folder::new();
        folder.script("wrong.sh", "echo 777");
        let mut report = folder.report_of("grade haunted wrong.sh --cases houses");
        let cases = &mut report["submissions"][0]["cases"];
        // Escaping makes each of these five times as long.
        cases[0]["failure"]["actual"] = json!("<".repeat(3000));
        let comb = ("#.".repeat(100) + "\n").repeat(200);
        let numbered = |number: usize| {
            let mut case = cases[0].clone();
            case["name"] = json!(format!("case-{number}"));
            let (exit_row, exit_column) = (number % 199 + 2, number / 199 * 2 + 2);
            case["failure"]["input"] =
                json!(format!("200 200\n1 2 {exit_row} {exit_column}\n{comb}"));
            case
        };
        *cases = (0..600).map(numbered).collect();
        let page = folder.page_of(&report);
        assert!(page.len() < 12 << 20, "{} bytes", page.len());
        assert_has(&page, &["\"case-599\"", "no room for this map", "failures are left out"]);
    }
}

mod in_a_browser {
    use super::*;

    /// Tries the page as a person would, and tells the page that frames it what it saw.
    const VISITOR: &str = r#"
        const one = (selector) => document.querySelector(selector);
        const seen = { captions: [] };
        const note = () => seen.captions.push(one(".player output").value);
        const press = (key) => one(".player").dispatchEvent(new KeyboardEvent("keydown", { key }));
        const type = (field, value) => {
            field.value = value;
            field.dispatchEvent(new Event("input", { bubbles: true }));
        };
        if (one(".player")) {
            note();
            one("[name=forward]").click(); note();
            press("ArrowRight"); note();
            seen.piece = one(".mover").style.transform;
            seen.sight = [...document.querySelectorAll(".stage .sight")].map((path) => path.getAttribute("display"));
            press("End"); press("ArrowRight"); note();
            press("Home");
            // The browser draws no frames here, so the visitor supplies their times.
            let nextFrame;
            window.requestAnimationFrame = (frame) => (nextFrame = frame, 1);
            press(" "); nextFrame(0); nextFrame(1100); note();
        }
        seen.pagers = [];
        for (const section of document.querySelectorAll(".verdicts, .catches")) {
            const pager = () => seen.pagers.push(section.querySelector(".pager output").value);
            pager();
            section.querySelector("[name=next]").click(); pager();
            type(section.querySelector("[name=search]"), "case-49"); pager();
            type(section.querySelector("[name=search]"), "");
        }
        one(".verdicts tbody tr:nth-child(150) a")?.click();
        seen.revealed = one(".more[open] .more[open] .failure[open] b")?.textContent;
        [...document.querySelectorAll(".verdicts a")].at(-1)?.click();
        seen.text = document.querySelector("main").textContent;
        addEventListener("load", () => {
            seen.ran = "ran" in window || document.images.length > 0;
            parent.postMessage([name, seen], "*");
        });
    "#;

    /// What the visitor saw on each page, and whether each SVG file could be read as a picture.
    struct Visit {
        pages: Vec<Value>,
        pictures: Value,
    }

    fn visit(folder: &Folder, pages: &[String], pictures: &[&str]) -> Option<Visit> {
        let mut frames = String::from(
            "<pre></pre><script>const seen = { pictures: {} };
            const tell = (name, what) => {
                seen[name] = what;
                document.querySelector('pre').textContent = 'SEEN' + encodeURIComponent(JSON.stringify(seen)) + 'SEEN';
            };
            onmessage = ({ data }) => tell(...data);
            const loaded = (image) => tell('pictures', { ...seen.pictures, [image.alt]: image.naturalWidth > 0 });
            </script>",
        );
        for (number, page) in pages.iter().enumerate() {
            let nonce = page
                .split("<script nonce=\"")
                .nth(1)
                .and_then(|rest| rest.split('"').next())
                .unwrap();
            folder.write(
                format!("{number}.html"),
                format!("{page}<script nonce=\"{nonce}\">{{{VISITOR}}}</script>"),
            );
            frames += &format!("<iframe name={number} src={number}.html></iframe>");
        }
        frames.extend(
            pictures.iter().map(|file| format!("<img alt={file} src={file} onload=loaded(this)>")),
        );
        folder.write("frames.html", frames);
        let mut chromium = Command::new("chromium");
        chromium
            .args([
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
            ])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--user-data-dir=profile", "--virtual-time-budget=5000", "--dump-dom"])
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(folder.0.path().join("frames.html"))
            .current_dir(&folder.0)
            .stdin(Stdio::null());
        if let Err(error) = Command::new("chromium").arg("--version").output() {
            assert!(std::env::var_os("CI").is_none(), "CI needs chromium on PATH: {error}");
            // Written directly, since the test harness hides what a passing test prints.
            let _ = writeln!(std::io::stderr(), "skipped the browser test: no chromium on PATH");
            return None;
        }
        let dump = outcome_of(&mut chromium);
        let encoded = dump.stdout.split("SEEN").nth(1).unwrap_or_else(|| panic!("{}", dump.stderr));
        let mut seen: Value = serde_json::from_slice(&percent_decoded(encoded)).unwrap();
        let pages = (0..pages.len()).map(|number| seen[number.to_string()].take()).collect();
        Some(Visit { pages, pictures: seen["pictures"].take() })
    }

    fn percent_decoded(encoded: &str) -> Vec<u8> {
        let mut pieces = encoded.split('%');
        let plain = pieces.next().unwrap_or_default().bytes();
        let escaped = pieces.flat_map(|piece| {
            [u8::from_str_radix(&piece[..2], 16).unwrap()].into_iter().chain(piece[2..].bytes())
        });
        plain.chain(escaped).collect()
    }

    #[test]
    fn the_player_steps_and_the_matrix_turns_its_pages() {
        let folder = Folder::new();
        let [mut grade, stress, ..] = folder.reports();
        let cases = grade["submissions"][0]["cases"].as_array_mut().unwrap();
        let failed = cases[0].clone();
        cases.extend((1..5000).map(|number| {
            let passed = json!({"verdict": "AC", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1});
            let mut case = if number < 300 { failed.clone() } else { passed };
            case["name"] = json!(format!("case-{number}"));
            case
        }));
        folder.run("show log maps/log.in --svg log.svg");
        folder.run("show haunted houses/house.in --at 2 --svg house.svg");
        assert_has(
            &folder.read("log.svg"),
            &["<title>answer 9: 9 moves with 1 turn", "M0 1h1v1h2v2h-2"],
        );
        assert_has(
            &folder.read("house.svg"),
            &["<title>second 2 of 6", "class=\"sight\" d=\"M0.5 1h3\""],
        );
        let pages = [grade, stress].map(|report| folder.page_of(&report));
        let Some(Visit { pages, pictures }) = visit(&folder, &pages, &["log.svg", "house.svg"])
        else {
            return;
        };
        let captions = json!([
            "move 0 of 9: start, at row 2, column 1",
            "move 1 of 9: right, at row 2, column 2",
            "move 2 of 9: turn, at row 2, column 2",
            "move 9 of 9: left, at row 5, column 2",
            "move 3 of 9: down, at row 3, column 2",
        ]);
        assert_eq!(pages[0]["captions"], captions);
        assert_eq!(pages[0]["piece"], "translate(1px, 1px) rotate(180deg)");
        assert_eq!(
            pages[0]["pagers"],
            json!(["Cases 1–200 of 5000", "Cases 201–400 of 5000", "Cases 1–111 of 111"])
        );
        assert_eq!(pages[0]["revealed"], "case-149");
        assert_eq!(pages[1]["sight"], json!(["none", "none", "inline", "none"]));
        assert_eq!(pictures, json!({"log.svg": true, "house.svg": true}));
    }

    #[test]
    fn hostile_text_stays_text() {
        const KEYWORDS: [&str; 9] = [
            "command",
            "verdict",
            "builtin",
            "change",
            "shrinking",
            "kind",
            "check",
            "checks",
            "severity",
        ];
        let folder = Folder::new();
        let mut pages = Vec::from(folder.reports().map(|mut report| {
            pages::edit(&mut report, "", &|field, leaf| {
                if let (Value::String(text), false) = (leaf, KEYWORDS.contains(&field)) {
                    text.push_str(HOSTILE);
                }
            });
            folder.page_of(&report)
        }));
        let name = OsStr::from_bytes(b"<script>window.ran=1<!--\x1b[2J\xff");
        // Enough failures that some lie in a bundle, which a script parses.
        for number in 0..8 {
            folder.write(
                Path::new("maps").join(name).with_added_extension(format!("{number}.in")),
                LOG,
            );
        }
        folder
            .script(name, r"printf '<\057script><img src=x onerror=window.ran=1>\033[2J\000\377'");
        pages.push(outcome_of(folder.command("grade log --cases maps --html -").arg(name)).stdout);
        for page in &mut pages {
            assert!(
                !page.contains(['\x1b', '\0']) && !page.contains("<!--") && !page.contains("<img")
            );
            // Without its policy, so that the escaping alone is on trial.
            *page = page.replacen("Content-Security-Policy", "", 1);
        }
        let Some(Visit { pages, .. }) = visit(&folder, &pages, &[]) else { return };
        assert!(pages.iter().all(|seen| seen["ran"] == false));
        let texts: Vec<_> = pages.iter().map(|seen| seen["text"].as_str().unwrap()).collect();
        texts[..4].iter().for_each(|text| assert_has(text, &[HOSTILE_AS_SHOWN]));
        assert_has(
            texts[4],
            &[
                r"<script>window.ran=1<!--\x1b[2J\xff",
                r"</script><img src=x onerror=window.ran=1>\x1b[2J\0\xff",
            ],
        );
    }
}
