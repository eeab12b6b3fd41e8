"""Masking beside stock Presidio, in one run, and how it grows with the input.

Each measurement is a new process, so nothing is cached from the one before: our time includes
compiling the rules that the input needs. Loading either library is not timed, and on both sides
what was loaded is kept from the garbage collector, as `serve` does. Times are CPU time, and each
figure is the median of five rounds, in which the sides take turns.

Stock is `AnalyzerEngine` with the `no_op` NLP engine and its default recognizers, asked for the
entities that we also cover. It is given each cell, or prose in pieces of 10,000 characters, which
suits it better than the whole. It only finds; we also replace. Memory is the peak that Python
allocates while masking (tracemalloc), in a separate pass.
"""

import argparse
import asyncio
import gc
import multiprocessing
import random
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from statistics import median

from benchmarks.masking import open_masker, values

_ENTITIES = [
    "CREDIT_CARD", "IBAN_CODE", "US_BANK_NUMBER", "US_SSN", "US_ITIN", "EMAIL_ADDRESS",
    "PHONE_NUMBER",
]  # fmt: skip
_AREAS = [212, 312, 415]
_SENTENCES = [
    "The committee met to review lending in the northern region and agreed to defer its decision.",
    "Deposits grew by {percent}% over the quarter, while fees fell to {amount}.",
    "Several customers asked whether the branch would stay open during the renovation.",
    "The auditors found nothing of concern, although they want clearer records of each account.",
    "A draft of the new policy was circulated on {date} and comments are due next month.",
    "Staff should remind clients that a replacement card takes about a week to arrive.",
    "Nobody expected the migration to finish early, and it did not.",
]


def rows(count):
    rng = random.Random(1)
    return [
        {
            "id": 100_000 + number,
            "name": f"{rng.choice(['Ada', 'Bo', 'Cleo'])} {rng.choice(['Elm', 'Fir', 'Oak'])}",
            "email": f"customer{number}@example.com",
            "phone": f"+1 {rng.choice(_AREAS)}-{200 + number // 10_000}-{number % 10_000:04}",
            "date": f"{values.moment(rng):%Y-%m-%d}",
            "status": rng.choice(["settled", "pending"]),
            "currency": "USD",
            "amount": Decimal(rng.randrange(500, 250_000)).scaleb(-2),
        }
        for number in range(count)
    ]


def prose(size):
    """About one identifier in 2,000 characters."""
    rng, pieces, length = random.Random(2), [], 0
    makers = [values.email, values.card, values.ssn, lambda rng: values.phone(rng, False)]
    while length < size:
        text = " ".join(
            sentence.format(
                percent=rng.randrange(1, 200) / 10,
                amount=f"${rng.randrange(10**7):,}",
                date=f"{values.moment(rng):%Y-%m-%d}",
            )
            for sentence in rng.choices(_SENTENCES, k=24)
        )
        pieces.append(f"{text} The file also mentions {rng.choice(makers)(rng)}.\n\n")
        length += len(pieces[-1])
    return "".join(pieces)


def ours(make, size):
    async def measure():
        value = make(size)
        async with open_masker(timeout_seconds=3600) as masker:
            gc.freeze()
            started = time.process_time()
            masked = await masker.mask(value, "benchmark", {}, joinable=True)
            seconds = time.process_time() - started
            tracemalloc.start()
            await masker.mask(value, "benchmark", {}, joinable=True)
            return seconds, sum(masked.counts.values()), tracemalloc.get_traced_memory()[1]

    return asyncio.run(measure())


def stock(make, size):
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # offline
    configuration = {
        "nlp_engine_name": "no_op",
        "models": [{"lang_code": "en", "model_name": "no_op"}],
    }
    analyzer = AnalyzerEngine(
        nlp_engine=NlpEngineProvider(nlp_configuration=configuration).create_engine()
    )
    value = make(size)
    if isinstance(value, str):
        texts = [value[at : at + 10_000] for at in range(0, len(value), 10_000)]
    else:
        texts = [str(cell) for row in value for cell in row.values()]
    gc.freeze()
    started = time.process_time()
    found = sum(len(analyzer.analyze(text, "en", _ENTITIES, score_threshold=0.4)) for text in texts)
    return time.process_time() - started, found


def in_a_new_process(*call):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(*call).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    scale = 10 if parser.parse_known_args()[0].quick else 1
    print("| Input | Ours | Stock | Times faster | Found, ours / stock | 10x: time, memory |")
    print("|---|---|---|---|---|---|")
    for name, make, size in [
        ("rows of 8 fields", rows, 10_000 // scale),
        ("characters of prose", prose, 2_000_000 // scale),
    ]:
        rounds = [
            in_a_new_process(ours, make, size)
            + in_a_new_process(stock, make, size)
            + in_a_new_process(ours, make, 10 * size)
            for _ in range(5)
        ]
        medians = map(median, zip(*rounds, strict=True))
        seconds, found, memory, theirs, found_by_them, longer, _, more = medians
        print(
            f"| {size:,} {name} | {seconds * 1000:.0f} ms | {theirs:.1f} s "
            f"| {theirs / seconds:.0f} | {found:,} / {found_by_them:,} "
            f"| {longer / seconds:.1f}x, {more / memory:.1f}x |"
        )


if __name__ == "__main__":
    main()
