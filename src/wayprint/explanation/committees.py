"""The evidence of the automatic classifier, whose logits are a weighted sum of its experts' scores."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from wayprint.auto import AutoClassifier
from wayprint.auto.committee import Blocks
from wayprint.auto.ridge import KernelRidge
from wayprint.auto.tallies import Tally
from wayprint.explanation import probing
from wayprint.explanation.absences import Absences
from wayprint.explanation.attribution import Indices, each_alone, effects_of_swaps, lead
from wayprint.explanation.columns import columns_of
from wayprint.explanation.kernels import kernel_effects
from wayprint.explanation.moments import SIGNS, Moments
from wayprint.explanation.phrases import class_names
from wayprint.explanation.quoting import Quoting
from wayprint.explanation.reasoning import CLEAR, VAGUE, Case, Clues, Reasoner, with_runner_up, worded
from wayprint.explanation.repeats import distinct
from wayprint.explanation.results import Evidence
from wayprint.explanation.sheet import Sheet
from wayprint.explanation.tokens import title
from wayprint.explanation.votes import Voice, heard
from wayprint.features.base import evenly_sampled
from wayprint.learners.base import Floats
from wayprint.trajectories import Trajectories

# A tally of motion says what the named features of a topic say, and less plainly.
_TOPIC_OF_TRAIT = {
    "speed": "speed",
    "step": "speed",
    "surge": "acceleration",
    "turn": "turning",
    "gap": "sampling",
    "heading": "shape",
}
# A tally of motion and place counts as motion from not at all to wholly, as the topic's clarity rises so.
_CLARITIES = (0.15, 0.55)
# These topics say what tallies of these families say. A token is quoted in their place if its margin, times
# the favour, reaches their clarity: a place that is passed is far easier to grasp than an average route.
_FAMILY_OF_TOPIC = {"route": "places", "values": "aspects"}
_FAVOUR = {"route": 3.0, "values": 1.0}
_FAMILY_OF_KIND = {"place": "places", "aspect": "aspects"}
_LEAST_SAY = 0.05
_MARKS_A_TALLY = 4
_MOST_POINTS_TRIED = 1_000_000


class CommitteeReasoner(Reasoner):
    """The players are the topics of the named features, then the tallies, then the other voices."""

    def __init__(self, model: AutoClassifier, timed: bool) -> None:
        self.model, self.committee = model, model.committee_for(timed)
        self.names, self.geographic = class_names(model.classes_), model.schema_.geographic
        sources: list[Any] = self.committee.sources
        self.named = [k for k, source in enumerate(sources) if source.named]
        counting = [k for k, source in enumerate(sources) if isinstance(source.reader, Tally)]
        others = [k for k in range(len(sources)) if k not in self.named + counting]
        self.voting, self.voices = counting + others, [sources[k].reader for k in others]
        columns = [column for k in self.named for column in columns_of(sources[k].reader)]
        profiles = [sources[k].profile for k in self.named]
        self.sheet = Sheet(columns, profiles, len(self.names), self.geographic)
        self.cuts = np.cumsum([len(profile.spread) for profile in profiles], dtype=np.int64)[:-1]
        self.tallies: list[Tally] = [sources[k].reader for k in counting]
        # The typical track of each class, on which no voter has an opinion.
        self.typical = self._blocks(
            self.sheet.typical, [np.broadcast_to(np.float32(0), (len(self.names),) * 2)] * len(self.voting)
        )
        self.absences = Absences(self.committee, model.schema_, self.names)
        # A tally's topic of motion, if it has one, and the tallies that have more than that to say.
        self.homes, self.cited = dict[int, int](), list[int]()
        for k, tally in enumerate(self.tallies):
            traits = [self.committee.traits[number].source for number, _ in tally.view]
            if topics := [t for t in traits if _TOPIC_OF_TRAIT.get(t) in self.sheet.topics]:
                self.homes[k] = self.sheet.topics[_TOPIC_OF_TRAIT[topics[0]]]
            if not topics or {"place", "aspect"} & {*traits}:
                self.cited.append(k)

    def _blocks(self, table: Any, votes: Any) -> Blocks:
        """Each source's part of a table of the sheet, or its entry of ``votes``."""
        parts = dict(zip(self.named, np.split(table, self.cuts, axis=-1), strict=False))
        parts |= zip(self.voting, votes, strict=True)
        return [parts[k] for k in range(len(parts))]

    def _table(self, blocks: Blocks, n_rows: int) -> Floats:
        return np.hstack([np.empty((n_rows, 0)), *(blocks[k] for k in self.named)])

    def _effects(self, blocks: Blocks, pairs: Indices) -> tuple[Floats, Floats]:
        """What each topic, and each vote, adds to the lead. An expert is asked only about what it reads."""
        n_topics = len(self.sheet.topics)
        votes = [np.full(len(self.names), n_topics + k) for k in range(len(self.voting))]
        players = self._blocks(self.sheet.topic_of, votes)
        total = np.zeros((len(pairs), n_topics + len(votes)))
        for expert in self.committee.experts:
            present, own = np.unique(expert.table(players), return_inverse=True)
            table, stand_ins = expert.table(blocks), expert.table(self.typical)
            if isinstance(expert.learner, KernelRidge):
                found = kernel_effects(expert.learner, table, stand_ins, own, pairs)
            else:
                swaps = [(stand_ins[classes], each_alone(len(present))) for classes in pairs.T]
                score = partial(_expert_scores, expert, [len(players[k]) for k in expert.sources])
                found = effects_of_swaps(score, table, swaps, own[None], pairs)
            total[:, present] += expert.weight * found
        return total[:, :n_topics], total[:, n_topics:]

    def costs(self, tracks: Trajectories) -> Any:
        return 400 * tracks.lengths + 600_000 + 3000 * len(self.names)

    def weigh(self, tracks: Trajectories, probabilities: Floats, similar: int) -> Case:
        blocks = self.committee.measure(tracks)
        pairs = with_runner_up(probabilities.argmax(axis=1), probabilities)
        topics, votes = self._effects(blocks, pairs)
        leads = np.array([lead(blocks[k], pairs) for k in self.voting]).T.reshape(votes.shape)
        # A learner may take a vote for one class as a sign of the other, which no sentence could defend.
        tallies, says = np.split(votes * (votes * leads > 0), [len(self.tallies)], axis=1)
        quoting = Quoting(self.sheet, self._table(blocks, len(tracks)), pairs, self.names, tracks)
        inputs = self._pass_on_motion(tallies, topics, quoting)

        def word(row: int, topic: int) -> Evidence:
            quoted = quoting.quote(row, self.sheet.members[topic], topics[row, topic] > 0)
            return replace(quoted, features=inputs[topic])

        clues = [Clues(topics, word, quoting.least_shares(topics))]
        voices = [Voice(reader, tracks, self.names) for reader in self.voices]
        clues.append(heard(voices, says, topics, self.sheet, pairs))
        if self.cited:
            gains = tallies[:, self.cited] * leads[:, self.cited] / (np.square(leads[:, self.cited]) + 1e-4)
            visits = self.committee.visit(tracks)
            moments = Moments([self.tallies[k] for k in self.cited], visits, gains, pairs, self.names)
            clues.append(self._absorbing(moments, topics, quoting.clarity(topics)))
            total = sum(np.abs(part.weights).sum(axis=1) for part in clues)
            clues.append(self.absences.clues(visits, pairs[:, 1], total))
        return Case(pairs[:, 1], clues)

    def _pass_on_motion(self, tallies: Floats, topics: Floats, quoting: Quoting) -> list[tuple[str, ...]]:
        """Move the effects of tallies of motion to their topics, and return the inputs of each topic.

        A tally of "this speed at this place" passes on more, the more plainly the speed alone tells.
        """
        inputs = [tuple(self.sheet.names[columns]) for columns in self.sheet.members]
        clarity = {sign: quoting.clarity(np.full(topics.shape, sign)) for sign in (1, -1)}
        for k, topic in self.homes.items():
            plain = np.where(tallies[:, k] > 0, clarity[1][:, topic], clarity[-1][:, topic])
            passed = tallies[:, k] * (np.interp(plain, _CLARITIES, (0, 1)) if k in self.cited else 1)
            topics[:, topic] += passed
            tallies[:, k] -= passed
            if k not in self.cited:
                inputs[topic] += (title(self.tallies[k].view, self.committee.traits, self.geographic),)
        return inputs

    def _absorbing(self, moments: Moments, topics: Floats, clarity: Floats) -> Clues:
        """The moments as clues. The first on each side takes over the topics that it says more plainly."""
        families = np.array([self.committee.sources[self.voting[k]].family for k in self.cited])
        weights, absorbed = moments.weights.copy(), []
        for name, family in _FAMILY_OF_TOPIC.items():
            if (topic := self.sheet.topics.get(name)) is not None:
                for moment in map(SIGNS.index, (1, -1)):
                    alike = moments.taken[:, moment] @ (families == family) > 0
                    plainer = _FAVOUR[name] * moments.margins[:, moment] >= clarity[:, topic]
                    rows = alike & plainer & (topics[:, topic] * weights[:, moment] > 0)
                    weights[rows, moment] += topics[rows, topic]
                    topics[rows, topic] = 0
                    absorbed.append((moment, rows, tuple(self.sheet.names[self.sheet.members[topic]])))

        def word(row: int, moment: int) -> Evidence:
            one = moments.word(row, moment)
            more = (names for taker, rows, names in absorbed if taker == moment and rows[row])
            return replace(one, features=sum(more, one.features))

        return Clues(weights, word, np.where(moments.well_known, CLEAR, VAGUE))

    def describe(self, training: Trajectories | None) -> Case:
        table, classes = self.sheet.typical, np.arange(len(self.names))
        blocks = self.typical
        pairs = with_runner_up(classes, self.committee.logits(blocks, len(classes)))
        topics = self._effects(blocks, pairs)[0].clip(min=0) * self.sheet.known[:, None]
        quoting = Quoting(self.sheet, table, pairs, self.names, None)
        tokens = worded(self._token_marks(training))
        if "values" in self.sheet.topics:  # the tallies would say the same
            topics[tokens.weights.any(axis=1), self.sheet.topics["values"]] = 0
        # Neither kind of weight has a unit, so they are scaled to their families' parts in the decisions.
        say = sum(self.model.families_.get(family, 0.0) for family in _FAMILY_OF_TOPIC.values())
        say, best = np.clip(say, 0.1, 0.9), tokens.weights.max(axis=1, initial=0, keepdims=True)
        for weights, total in ((topics, 1 - say), (tokens.weights, say * best)):
            weights *= total / np.maximum(weights.sum(axis=1, keepdims=True), 1e-100)
        named = Clues(
            topics,
            lambda row, topic: quoting.quote(row, self.sheet.members[topic], True),
            quoting.least_shares(topics),
        )
        return Case(np.where(topics.any(axis=1), pairs[:, 1], -1), [named, tokens])

    def _token_marks(self, training: Trajectories | None) -> list[list[Evidence]]:
        found: list[list[Evidence]] = [[] for _ in self.names]
        given = training and self.committee.visit(evenly_sampled(training, _MOST_POINTS_TRIED))
        for tally in (self.tallies[k] for k in self.cited):
            if visits := given or probing.probes(tally, self.committee.traits, self.model.schema_):
                for code, mark in probing.marks(tally, visits, self.names, _MARKS_A_TALLY):
                    found[code].append(mark)
        if len(found) == 2:  # one class may have no mark but that it lacks the other's
            found = [found[k] or self.absences.word(1 - k, 0.5) for k in (0, 1)]
        return [distinct(marks, self.geographic) for marks in found]

    def features(self, tracks: Trajectories) -> list[tuple[float, Any]]:
        blocks, shares = self.committee.measure(tracks), self.model.families_
        kinds = self.sheet.by_kind(self._table(blocks, len(tracks)))
        found = [
            (shares.get(_FAMILY_OF_KIND.get(kind, kind), 0.0) + _LEAST_SAY, m) for kind, m in kinds.items()
        ]
        if experts := [e for e in self.committee.experts if {*e.sources} <= {*self.voting}]:
            say = sum(
                share for family, share in shares.items() if family not in ("motion", "shape", "patterns")
            )
            found.append((2 * say + _LEAST_SAY, np.sum([e.weight * e.scores(blocks) for e in experts], 0)))
        return found


def _expert_scores(expert: Any, widths: list[int], table: Any) -> Floats:
    """An expert's scores of the blocks that it reads, given side by side."""
    blocks = np.split(table, np.cumsum(widths)[:-1], axis=1)
    return expert.scores(dict(zip(expert.sources, blocks, strict=True)))
