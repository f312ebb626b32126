//! What the course's rules find in answers: a case's own rules decide, an exercise's explain.

use super::rules::{Question, Reply};
use super::verdict::{CaseVerdict, Finding};
use super::{Judge, Trial};
use crate::course::rule::RuleUse;
use crate::run::outcome::Outcome;
use anyhow::Result;

const MAX_QUOTED_CHARS: usize = 60;

/// For each outcome of a trial, the first of the case's rules that it breaks.
pub type BrokenRules = Vec<Option<Finding>>;

impl Judge<'_> {
    pub(super) fn broken_rules(&self, trials: &[Trial]) -> Result<Vec<BrokenRules>> {
        let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
        for (number, trial) in trials.iter().enumerate() {
            for example in 0..trial.outcomes.len() {
                questions.extend(trial.questions(example, &trial.case.rules));
                asked_for.resize(questions.len(), (number, example));
            }
        }
        let none_yet = |trial: &Trial| vec![None; trial.outcomes.len()];
        let mut broken: Vec<BrokenRules> = trials.iter().map(none_yet).collect();
        let replies = questions.iter().zip((self.ask)(&questions)?);
        for ((question, reply), (number, example)) in replies.zip(asked_for) {
            // A later rule may take for granted what an earlier one has checked.
            let first = &mut broken[number][example];
            if first.is_none() {
                *first = breach(question.rule, reply)?;
            }
        }
        Ok(broken)
    }

    /// Adds what the exercise's `explain` rules say about wrong answers.
    pub fn explain(&self, trials: &[Trial], verdicts: &mut [CaseVerdict]) -> Result<()> {
        let (mut questions, mut asked_for) = (Vec::new(), Vec::new());
        for (number, (trial, verdict)) in trials.iter().zip(&*verdicts).enumerate() {
            if let Some(failure) = &verdict.failure
                && failure.findings.is_empty()
                && let Some(rules) = self.exercise.explain.get(&verdict.function)
            {
                questions.extend(trial.questions(failure.input.example, rules));
                asked_for.resize(questions.len(), number);
            }
        }
        for (reply, number) in (self.ask)(&questions)?.into_iter().zip(asked_for) {
            if let (Reply::Found(finding), Some(failure)) = (reply, &mut verdicts[number].failure)
                && failure.findings.is_empty()
            {
                failure.findings.push(finding);
            }
        }
        Ok(())
    }
}

impl Trial<'_> {
    /// One for each rule, or none if the example got no answer.
    fn questions<'q>(&'q self, example: usize, rules: &'q [RuleUse]) -> Vec<Question<'q>> {
        let Some(answer) = self.outcomes.get(example).and_then(Outcome::answer) else {
            return Vec::new();
        };
        let question = |rule| Question {
            rule,
            function: &self.case.function,
            args: &self.case.examples[example].args,
            answer,
        };
        rules.iter().map(question).collect()
    }
}

/// What a deciding rule holds against an answer. If the rule fails, the course is at fault.
fn breach(used: &RuleUse, reply: Reply) -> Result<Option<Finding>> {
    match reply {
        Reply::Nothing => Ok(None),
        Reply::Found(finding) => Ok(Some(finding)),
        Reply::NoContent(value) => {
            let value = value.abridged(MAX_QUOTED_CHARS);
            let sentence = format!("There is an answer here, and yours is `{value}`.");
            Ok(Some(Finding::saying(sentence)))
        }
        Reply::Failed(how) => {
            let name = &used.rule.name;
            let message = format!("the rule `{name}` could not judge an answer: {how}");
            let help = "a rule must cope with any value of its types, empty and ragged ones too";
            Err(used.place.problem(message, help).into())
        }
    }
}
