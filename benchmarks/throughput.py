"""Sentences a second: in training against a stock loop, and over HTTP against the library."""

import asyncio
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import meant
from meant.config import ENGLISH_ENCODER

_SENTENCES = 512
_CLIENTS = 8


def _rates(sides: dict[str, Callable[[int], int]], rounds: int = 4) -> dict[str, float]:
    """The sides take turns, so that a busy moment slows them all. The first round only warms up."""
    totals = {name: [0, 0.0] for name in sides}
    for turn in range(rounds):
        for name, work in sides.items():
            start = time.perf_counter()
            count = work(turn)
            if turn:
                totals[name] = [totals[name][0] + count, totals[name][1] + time.perf_counter() - start]
    return {name: round(count / seconds, 1) for name, (count, seconds) in totals.items()}


def training_rates(examples: meant.Dataset) -> dict[str, float]:
    """Our batches are those of a whole first epoch, and bear their share of the time taken to draw it."""
    import torch
    import transformers

    from meant.training.augment.corpus import Corpus
    from meant.training.batches import chunks
    from meant.training.finetuning import FineTuning
    from meant.training.network.loading import cpu_has_bfloat16
    from meant.training.plan import make_plan
    from meant.training.setup import set_up
    from meant.training.trainer import Environment, Trainer

    intents = sorted({example.intent or "" for example in examples})
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENGLISH_ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        ENGLISH_ENCODER, num_labels=len(intents)
    ).train()
    adam, rng = torch.optim.AdamW(model.parameters(), 2e-4), random.Random(0)

    def stock(turn: int) -> int:
        for batch in chunks(rng.sample(examples, _SENTENCES // 4), 32):
            inputs = tokenizer([example.text for example in batch], padding=True, return_tensors="pt")
            model(
                **inputs, labels=torch.tensor([intents.index(e.intent or "") for e in batch])
            ).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            adam.step()
            adam.zero_grad()
        return _SENTENCES // 4

    drawing: dict[str, float] = {}

    def ours(name: str, **settings: object) -> Callable[[int], int]:
        setup = set_up(make_plan(examples, [], meant.Config(device="cpu", **settings)))
        plan, network = setup.plan, setup.network.train()
        corpus = Corpus.of(plan, plan.rows, setup.backbone.featuriser.tokenizer.get_vocab())
        objective = FineTuning(network, setup.collate, corpus)
        trainer = Trainer(name, network, network.at_encoder_rate(), plan.config, Environment())
        start = time.perf_counter()
        epoch = objective.batches(rng)
        drawing[name], batches = (time.perf_counter() - start) / sum(map(len, epoch)), iter(epoch)

        def work(turn: int) -> int:
            count = 0
            while count < _SENTENCES:
                trainer.step(objective, groups := next(batches), 0.0, 1000)
                count += len(groups)
            return count

        return work

    sides = {"stock": stock, "default": ours("default")}
    if cpu_has_bfloat16():
        sides["float32"] = ours("float32", bfloat16=False)
    return {name: round(1 / (1 / rate + drawing.get(name, 0)), 1) for name, rate in _rates(sides, 9).items()}


async def _post_all(port: int, texts: Iterator[str]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for text in texts:
        body = json.dumps({"text": text}).encode()
        writer.write(
            b"POST /v1/parse HTTP/1.1\r\nHost: meant\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
        )
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        assert head.startswith(b"http/1.1 200"), head
        await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    writer.close()


def parsing_rates(model: Path, texts: Sequence[str]) -> dict[str, float]:
    """The client runs on the same cores as the server."""
    one, every = meant.load(model, threads=1), meant.load(model)
    command = [sys.executable, "-m", "meant", "serve", str(model), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            port = int(server.stderr.readline().rpartition(":")[2].strip("/\n"))

            async def clients() -> int:
                rest = iter(texts)
                await asyncio.gather(*(_post_all(port, rest) for _ in range(_CLIENTS)))
                return len(texts)

            return _rates(
                {
                    "one_thread": lambda _: len(one.parse_many(texts)),
                    "all_cores": lambda _: len(every.parse_many(texts)),
                    "http": lambda _: asyncio.run(clients()),
                }
            )
        finally:
            server.terminate()
