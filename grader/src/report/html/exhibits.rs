//! Chooses the failures and maps that a page shows, so that its size stays bounded.

use std::collections::HashMap;

use askama::Template;

use crate::compare::Change;
use crate::picture::Timeline;
use crate::picture::svg::Board;
use crate::problem::find_builtin;
use crate::report::{Body, CaseReport, Evidence, ProblemName, Report, SubmissionReport};
use crate::text;

/// What a page spends on the texts of failures, and on maps. Failing submissions share each evenly.
const TEXT_BYTES: usize = 6 << 20;
const MAP_BYTES: usize = 4 << 20;
/// Where the texts of a failed case are cut, and those of a counterexample.
const CASE_EXCERPT: usize = 3 << 10;
const COUNTEREXAMPLE_EXCERPT: usize = 64 << 10;
const DIFF_LINES: usize = 40;

/// The evidence of one failure.
#[derive(Template)]
#[template(path = "report/html/templates/exhibit.html")]
pub(super) struct Exhibit<'a> {
    evidence: &'a Evidence,
    message: Option<&'a str>,
    excerpt_bytes: usize,
    map: MapPlace,
}

#[derive(Clone, Copy)]
enum MapPlace {
    /// The problem has no pictures, or the input is no map.
    Nowhere,
    NoRoom,
    InGallery(usize),
}

impl Exhibit<'_> {
    fn excerpt(&self, content: &str) -> String {
        text::block(&text::head(content.as_bytes(), self.excerpt_bytes))
    }
}

pub(super) struct Failure<'a> {
    pub(super) case: &'a CaseReport,
    /// Its place on the page, from 1.
    pub(super) id: usize,
    /// The [`Exhibit`], rendered so that it could be measured.
    pub(super) exhibit: String,
}

/// A map with what its player needs.
#[derive(Template)]
#[template(path = "report/html/templates/player.html")]
struct Player<'a> {
    timeline: &'a Timeline<'a>,
    board: Board,
    rows: usize,
    columns: usize,
    letters: String,
}

/// Hands out the page's room, and holds each map once however many submissions fail on it.
pub(super) struct Gallery<'a> {
    pub(super) players: Vec<String>,
    places: HashMap<(&'a str, &'a str), MapPlace>,
    map_bytes: usize,
    failing_submissions: usize,
    failures: usize,
}

impl<'a> Gallery<'a> {
    pub(super) fn for_report(report: &Report) -> Self {
        let failing = |runs: &[SubmissionReport]| {
            runs.iter().filter(|run| run.failures().next().is_some()).count()
        };
        let failing_submissions = match &report.body {
            Body::Grade(grade) => failing(&grade.submissions),
            Body::Verify(verify) => {
                verify.problems.iter().map(|problem| failing(&problem.submissions)).sum()
            }
            Body::Stress(_) | Body::Strength(_) => 0,
        };
        Self {
            players: Vec::new(),
            places: HashMap::new(),
            map_bytes: 0,
            failing_submissions: failing_submissions.max(1),
            failures: 0,
        }
    }

    pub(super) fn counterexample(
        &mut self,
        evidence: &'a Evidence,
        message: Option<&'a str>,
        problem: &'a ProblemName,
    ) -> Exhibit<'a> {
        let map = self.place(problem, &evidence.input, MAP_BYTES);
        Exhibit { evidence, message, excerpt_bytes: COUNTEREXAMPLE_EXCERPT, map }
    }

    /// Those that fit in the submission's share, the smallest and so the clearest first.
    pub(super) fn failures(
        &mut self,
        run: &'a SubmissionReport,
        problem: &'a ProblemName,
    ) -> Vec<Failure<'a>> {
        let mut known: Vec<_> =
            run.failures().filter_map(|case| Some((case, case.failure.as_deref()?))).collect();
        known.sort_by_key(|(_, evidence)| evidence.input.len());
        let map_limit = MAP_BYTES.min(self.map_bytes + MAP_BYTES / self.failing_submissions);
        let mut text_room = TEXT_BYTES / self.failing_submissions;
        let fit = |(case, evidence): (&'a CaseReport, &'a Evidence)| {
            let map = self.place(problem, &evidence.input, map_limit);
            let message = case.message.as_deref();
            let exhibit =
                Exhibit { evidence, message, excerpt_bytes: CASE_EXCERPT, map }.to_string();
            text_room = text_room.checked_sub(exhibit.len())?;
            self.failures += 1;
            Some(Failure { case, id: self.failures, exhibit })
        };
        known.into_iter().map_while(fit).collect()
    }

    /// Draws a new map only while the maps so far take less than `limit`.
    fn place(&mut self, problem: &'a ProblemName, input: &'a str, limit: usize) -> MapPlace {
        let Some(builtin) = problem.builtin.as_deref().and_then(find_builtin) else {
            return MapPlace::Nowhere;
        };
        let key = (builtin.facts().name, input);
        match self.places.get(&key) {
            Some(&place) => return place,
            None if self.map_bytes >= limit => return MapPlace::NoRoom,
            None => {}
        }
        let Ok(scene) = builtin.scene(input.as_bytes()) else { return MapPlace::Nowhere };
        let timeline = Timeline::of(&scene);
        let player = Player {
            timeline: &timeline,
            board: Board::playable(&timeline),
            rows: scene.rows,
            columns: scene.columns,
            letters: scene.frames.iter().filter_map(|frame| frame.letter).collect(),
        }
        .to_string();
        let place = MapPlace::InGallery(self.players.len());
        self.map_bytes += player.len();
        self.players.push(player);
        self.places.insert(key, place);
        place
    }
}
