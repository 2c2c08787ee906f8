//! The page around a report's sections.

use std::io::{self, Write};

use askama::Template;

use super::failures::MapGallery;
use super::sections::{Hardened, Problems, Strength, StressSection, Submissions};
use crate::model::{Report, ReportBody};
use crate::render::picture::svg;
use crate::util::text;

const STYLE: &str = include_str!("assets/page.css");
const SCRIPTS: [&str; 3] = [
    include_str!("assets/page.js"),
    include_str!("assets/matrix.js"),
    include_str!("assets/player.js"),
];

#[derive(Template)]
#[template(path = "render/html/templates/page.html")]
struct Page<'a> {
    report: &'a Report,
    command: &'static str,
    subject: String,
    content: String,
    gallery: MapGallery<'a>,
    nonce: String,
}

pub(crate) fn write_html(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let mut gallery = MapGallery::for_report(report);
    let (command, subject, content) = match &report.body {
        ReportBody::Grade(grade) => {
            let section = Submissions::new(&grade.submissions, &grade.name, &mut gallery);
            ("grade", grade.name.problem.clone(), section.render())
        }
        ReportBody::Stress(stress) => (
            "stress",
            stress.name.problem.clone(),
            StressSection::new(stress, &mut gallery).render(),
        ),
        ReportBody::Strength(strength) => {
            ("strength", strength.name.problem.clone(), Strength::new(strength).render())
        }
        ReportBody::Harden(harden) => {
            ("harden", harden.strength.name.problem.clone(), Hardened::new(harden).render())
        }
        ReportBody::Verify(verify) => {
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
