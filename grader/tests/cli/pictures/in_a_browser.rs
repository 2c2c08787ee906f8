//! The HTML reports and SVG files in headless Chromium.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use serde_json::{Value, json};

use super::{LOG, assert_has, page_of, pages, reports, with_maps};
use crate::support::{Output, TestDir, has};

const HOSTILE: &str =
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'<!--\x1b[2J\0";
const HOSTILE_AS_SHOWN: &str =
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'<!--\\x1b[2J\\0";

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
    const matrix = one(".verdicts .tall");
    seen.overflows = matrix?.scrollWidth > matrix?.clientWidth;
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

fn visit(dir: &TestDir, pages: &[String], pictures: &[&str]) -> Option<Visit> {
    if !has("chromium") {
        return None;
    }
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
        let nonce =
            page.split("<script nonce=\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
        dir.write(
            format!("{number}.html"),
            format!("{page}<script nonce=\"{nonce}\">{{{VISITOR}}}</script>"),
        );
        frames += &format!("<iframe width=1280 name={number} src={number}.html></iframe>");
    }
    frames.extend(
        pictures.iter().map(|file| format!("<img alt={file} src={file} onload=loaded(this)>")),
    );
    dir.write("frames.html", frames);
    let mut chromium = dir.program("chromium");
    chromium
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(["--user-data-dir=profile", "--virtual-time-budget=5000", "--dump-dom"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(dir.path("frames.html"));
    let dump = Output::of(&mut chromium);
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
    let dir = with_maps();
    let [mut grade, stress, ..] = reports(&dir);
    let cases = grade["submissions"][0]["cases"].as_array_mut().unwrap();
    let failed = cases[0].clone();
    cases.extend((1..5000).map(|number| {
        let passed = json!({"verdict": "AC", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1});
        let mut case = if number < 300 { failed.clone() } else { passed };
        case["name"] = json!(format!("case-{number}"));
        case
    }));
    dir.run("show log maps/log.in --svg log.svg");
    dir.run("show haunted houses/house.in --at 2 --svg house.svg");
    assert_has(&dir.read("log.svg"), &["<title>answer 9: 9 moves with 1 turn", "M0 1h1v1h2v2h-2"]);
    assert_has(&dir.read("house.svg"), &["<title>second 2 of 6", "class=\"sight\" d=\"M0.5 1h3\""]);
    let mut crowded = grade.clone();
    crowded["submissions"][0]["cases"].as_array_mut().unwrap().truncate(3);
    crowded["submissions"] = vec![crowded["submissions"][0].clone(); 30].into();
    let pages = [grade, stress, crowded].map(|report| page_of(&dir, &report));
    let Some(Visit { pages, pictures }) = visit(&dir, &pages, &["log.svg", "house.svg"]) else {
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
    assert_eq!(pages[2]["overflows"], false);
    assert_eq!(pictures, json!({"log.svg": true, "house.svg": true}));
}

#[test]
fn hostile_text_stays_text() {
    const KEYWORDS: [&str; 10] = [
        "class",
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
    let dir = with_maps();
    let mut reports = reports(&dir);
    let witness = json!({"verdict": "WA", "message": "", "bytes": 1, "input": "", "expected": "", "actual": "", "diff": [], "stderr": "", "rerun": ""});
    let mutant = json!({"line": 1, "kind": "<!--", "original": "", "changed": "", "class": "slips_through", "caught_by": "", "untried_cases": 0, "witness": witness});
    let program = json!({"file": "", "source": "", "mutants": [mutant], "never_run": 0, "not_compiling": 0, "left_out": 0});
    let disagreement = json!({"file": "", "reference": "", "witness": witness});
    reports[2]["mutation"] = json!({"seed": 0, "runs": 1, "notes": [""], "programs": [program], "disagreements": [disagreement]});
    let mut pages = Vec::from(reports.map(|mut report| {
        pages::edit(&mut report, "", &|field, leaf| {
            if let (Value::String(text), false) = (leaf, KEYWORDS.contains(&field)) {
                text.push_str(HOSTILE);
            }
        });
        page_of(&dir, &report)
    }));
    let name = OsStr::from_bytes(b"<script>window.ran=1<!--\x1b[2J\xff");
    // Enough failures that some lie in a bundle, which a script parses.
    for number in 0..8 {
        dir.write(Path::new("maps").join(name).with_added_extension(format!("{number}.in")), LOG);
    }
    dir.script(name, r"printf '<\057script><img src=x onerror=window.ran=1>\033[2J\000\377'");
    pages.push(Output::of(dir.command("grade log --cases maps --html -").arg(name)).stdout);
    for page in &mut pages {
        assert!(!page.contains(['\x1b', '\0']) && !page.contains("<!--") && !page.contains("<img"));
        // Without its policy, so that the escaping alone is on trial.
        *page = page.replacen("Content-Security-Policy", "", 1);
    }
    let Some(Visit { pages, .. }) = visit(&dir, &pages, &[]) else { return };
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
