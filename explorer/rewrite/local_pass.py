"""Replaces each operator that is in trouble by the best of its local transforms, if that does better."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from explorer.predict.rulebook import Rulebook
from explorer.predict.target import Target
from explorer.predict.verdict import Verdict
from explorer.rewrite.draft import Block, Draft, Op
from explorer.rewrite.emit import Emitter, NotApplicable
from explorer.rewrite.registry import Transform
from explorer.rewrite.scoring import Cost, Judged, cost_of, in_trouble, judge_draft

_MAX_DEPTH = 3  # What a transform emits may be in trouble itself, as an INT32 STRIDED_SLICE is.


@dataclass(frozen=True)
class _Replacement:
    ops: tuple[Op, ...]
    cost: Cost
    used: tuple[Transform, ...] = ()

    @property
    def rank(self) -> tuple[Cost, bool, int]:
        return self.cost, not all(transform.exact for transform in self.used), len(self.ops)


@dataclass
class LocalPass:
    transforms: Sequence[Transform]
    target: Target
    book: Rulebook
    used: list[Transform] = field(default_factory=list)  # Once for each use.

    def run(self, judged: Judged) -> Draft:
        def rewritten(block: Block) -> Block:
            replacements = [self._best(op, judged.verdicts[op], block, 0) for op in block.ops]
            self.used += [transform for replacement in replacements for transform in replacement.used]
            return replace(block, ops=tuple(op for replacement in replacements for op in replacement.ops))

        return judged.draft.with_blocks(rewritten)

    def _best(self, op: Op, verdict: Verdict, block: Block, depth: int) -> _Replacement:
        kept = _Replacement((op,), cost_of([verdict]))
        if depth == _MAX_DEPTH or not in_trouble(verdict):
            return kept
        tried = (self._try(transform, op, block, depth) for transform in self.transforms if op.type in transform.types)
        better = [replacement for replacement in tried if replacement and replacement.cost < kept.cost]
        return min(better, key=lambda replacement: replacement.rank, default=kept)

    def _try(self, transform: Transform, op: Op, block: Block, depth: int) -> _Replacement | None:
        emitter = Emitter(block, op.outputs[0].name if op.outputs else op.type)
        try:
            assert transform.local
            transform.local(op, emitter)
        except NotApplicable:
            return None
        emitted = self._alone(emitter.ops, op)
        parts = [self._best(new, emitted.verdicts[new], block, depth + 1) for new in emitter.ops]
        ops = tuple(new for part in parts for new in part.ops)
        used = (transform, *(other for part in parts for other in part.used))
        cost = emitted.cost if len(used) == 1 else self._alone(ops, op).cost
        return _Replacement(ops, cost._replace(partitions=0), used)

    def _alone(self, ops: Sequence[Op], replaced: Op) -> Judged:
        made = {value for op in ops for value in op.outputs}
        inputs = dict.fromkeys(value for op in ops for value in op.operands if value not in made and not value.constant)
        return judge_draft(Draft("", (Block("", tuple(ops), tuple(inputs), replaced.outputs),)), self.target, self.book)
