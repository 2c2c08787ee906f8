//! Chooses the failures and maps that a page shows, so that its size stays bounded.

use std::collections::HashMap;

use askama::Template;

use crate::model::{
    CaseReport, Change, FailureDetails, ProblemName, Report, ReportBody, SubmissionReport,
    find_builtin,
};
use crate::render::picture::{Board, Timeline};
use crate::util::text;

/// What a page spends on the texts of failures, and on maps. Failing submissions share each evenly.
const TEXT_BYTES: usize = 6 << 20;
const MAP_BYTES: usize = 4 << 20;
/// Where the texts of a failed case are cut, and those of a counterexample.
const CASE_EXCERPT: usize = 3 << 10;
const COUNTEREXAMPLE_EXCERPT: usize = 64 << 10;
const DIFF_LINES: usize = 40;

/// The details of one failure.
#[derive(Template)]
#[template(path = "render/html/templates/failure.html")]
pub(super) struct FailureView<'a> {
    details: &'a FailureDetails,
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

impl FailureView<'_> {
    fn excerpt(&self, content: &str) -> String {
        text::block(&text::head(content.as_bytes(), self.excerpt_bytes))
    }
}

pub(super) struct Failure<'a> {
    pub(super) case: &'a CaseReport,
    /// Its place on the page, from 1.
    pub(super) id: usize,
    /// The [`FailureView`], rendered so that it could be measured.
    pub(super) view: String,
}

/// A map with what its player needs.
#[derive(Template)]
#[template(path = "render/html/templates/player.html")]
struct MapPlayer<'a> {
    timeline: &'a Timeline<'a>,
    board: Board,
    rows: usize,
    columns: usize,
    letters: String,
}

/// Hands out the page's room, and holds each map once however many submissions fail on it.
pub(super) struct MapGallery<'a> {
    pub(super) players: Vec<String>,
    places: HashMap<(&'a str, &'a str), MapPlace>,
    map_bytes: usize,
    failing_submissions: usize,
    failures: usize,
}

impl<'a> MapGallery<'a> {
    pub(super) fn for_report(report: &Report) -> Self {
        let failing = |runs: &[SubmissionReport]| {
            runs.iter().filter(|run| run.failures().next().is_some()).count()
        };
        let failing_submissions = match &report.body {
            ReportBody::Grade(grade) => failing(&grade.submissions),
            ReportBody::Verify(verify) => {
                verify.problems.iter().map(|problem| failing(&problem.submissions)).sum()
            }
            ReportBody::Stress(_) | ReportBody::Strength(_) | ReportBody::Harden(_) => 0,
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
        details: &'a FailureDetails,
        message: Option<&'a str>,
        problem: &'a ProblemName,
    ) -> FailureView<'a> {
        let map = self.place(problem, &details.input, MAP_BYTES);
        FailureView { details, message, excerpt_bytes: COUNTEREXAMPLE_EXCERPT, map }
    }

    /// Those that fit in the submission's share, the smallest and so the clearest first.
    pub(super) fn failures(
        &mut self,
        run: &'a SubmissionReport,
        problem: &'a ProblemName,
    ) -> Vec<Failure<'a>> {
        let mut known: Vec<_> =
            run.failures().filter_map(|case| Some((case, case.failure.as_deref()?))).collect();
        known.sort_by_key(|(_, details)| details.input.len());
        let map_limit = MAP_BYTES.min(self.map_bytes + MAP_BYTES / self.failing_submissions);
        let mut text_room = TEXT_BYTES / self.failing_submissions;
        let fit = |(case, details): (&'a CaseReport, &'a FailureDetails)| {
            let map = self.place(problem, &details.input, map_limit);
            let message = case.message.as_deref();
            let view =
                FailureView { details, message, excerpt_bytes: CASE_EXCERPT, map }.to_string();
            text_room = text_room.checked_sub(view.len())?;
            self.failures += 1;
            Some(Failure { case, id: self.failures, view })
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
        let player = MapPlayer {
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
