//! The report as one web page that needs no network.
//!
//! Foreign text passes `text::line` or `text::block`, which make it visible, and then the
//! template's escaping. The page's policy lets no script run but its own, in case both fail.

mod exhibits;
mod matrix;
mod sections;

use std::io::{self, Write};

use askama::Template;

use self::exhibits::Gallery;
use self::sections::{Hunt, Problems, Strength, Submissions};
use super::{Body, Report};
use crate::picture::svg;
use crate::text;

const STYLE: &str = include_str!("assets/page.css");
const SCRIPTS: [&str; 3] = [
    include_str!("assets/page.js"),
    include_str!("assets/matrix.js"),
    include_str!("assets/player.js"),
];

#[derive(Template)]
#[template(path = "report/html/templates/page.html")]
struct Page<'a> {
    report: &'a Report,
    command: &'static str,
    subject: String,
    content: String,
    gallery: Gallery<'a>,
    nonce: String,
}

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let mut gallery = Gallery::for_report(report);
    let (command, subject, content) = match &report.body {
        Body::Grade(grade) => {
            let section = Submissions::new(&grade.submissions, &grade.name, &mut gallery);
            ("grade", grade.name.problem.clone(), section.render())
        }
        Body::Stress(stress) => {
            ("stress", stress.name.problem.clone(), Hunt::new(stress, &mut gallery).render())
        }
        Body::Strength(strength) => {
            ("strength", strength.name.problem.clone(), Strength::new(strength).render())
        }
        Body::Verify(verify) => {
            let section = Problems::new(report, verify, &mut gallery);
            ("verify", section.headline(), section.render())
        }
    };
    let content = content.map_err(io::Error::other)?;
    // No text can hold its own hash, and the same report still gives the same page.
    let nonce =
        blake3::Hasher::new().update(subject.as_bytes()).update(content.as_bytes()).finalize();
    Page { report, command, subject, content, gallery, nonce: nonce.to_string() }.write_into(out)
}
