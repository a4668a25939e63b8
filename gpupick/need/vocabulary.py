"""The words of the need language, apart from the catalog's names. Hyphens and spaces in a phrase are alike."""

from __future__ import annotations

import re
from itertools import product

from gpupick.model.conditions import SWITCHES

Meaning = tuple[str, object]  # a token's kind and value


def _joined(*parts: str) -> str:
    """Every phrase made of one choice from each part."""
    return ", ".join(" ".join(choice) for choice in product(*(part.split(", ") for part in parts)))


_GPU = "gpu, gpus, card, cards, device, devices, accelerator, accelerators"
_CPU = "cpu, cpus, core, cores, thread, threads, vcpu, vcpus, processor, processors"
_NODE = "node, nodes, machine, machines, server, servers, box, boxes, hosts"
_MEMORY = "memory, mem, ram"
_MORE = "more, above, higher, greater, bigger, larger, up, over, upwards, beyond, longer"
_LESS = "less, fewer, lower, smaller, older, earlier, shorter"
_DONT = "dont, don t, do not, doesnt, doesn t, does not, wont, won t"
_NEVER = "no, not, nothing, none, never"
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8}
_FILLER = (
    "a, an, the, i, im, i m, i d, id, i ll, i ve, we, we d, we re, me, my, our, us, you, it, it s, its, this, they, "
    "them, these, those, ones, of, on, in, at, to, by, as, is, are, am, be, has, have, having, do, does, will, would, "
    "should, must, can, could, need, needs, needed, needing, require, requires, required, requirement, want, wants, "
    "wanted, like, looking, look, please, pls, plz, thanks, thank you, thx, hi, hello, hey, just, only, give, gimme, "
    "get, got, find, use, uses, using, run, runs, running, request, reserve, allocate, book, put, land, ask, asking, "
    "take, takes, last, lasting, long, any, anything, something, some, whatever, either, both, all, about, around, "
    "roughly, approximately, approx, ~, exactly, really, very, ideally, preferably, kind, type, sort, model, job, "
    "jobs, code, program, application, workload, work, works, task, calculation, calculations, computation, "
    "computations, support, supports, supported, supporting, capable, enabled, compatible, ready, based, class, "
    "series, generation, gen, architecture, arch, family, version, variant, edition, vendor, brand, joined, "
    "connected, linked, interconnected, interconnect, via, through, together, equipped, fine, ok, okay, is enough, "
    "will do, suffices, sufficient, available, free, possible, if possible, so, there, from the, hardware, num, "
    "number, count, amount, size, limit, resources, gres, constraint, com, one of, per task, otherwise, else, "
    "mandatory, essential, worth, share, fraction, made, tensor core gpu, fit, fits, fitting, was, were, been, "
    "tested, built, compiled, written, because, since, if, when, where, whichever, that one, go, goes, going, gonna, "
    "start, launch, submit, schedule, prefer, preferred, preferable, love, appreciate, help, help me, can i, let, "
    "lets, try, trying, make, sure, come, comes, offer, offers, provides, hold, holds, fine by me, is plenty, "
    "actually, basically, simply, simple, plain, still, too, as well, as long as, provided, what, whats, here, now, "
    "today, cluster, set, setup, spec, specs, level, mode, ops, operations, feature, features, bridge, bridged, link, "
    "links, them all, expected, expect, estimated, finish, finishes, should be, instance, instances, unit, units"
)

_TABLE: list[tuple[str, object, str]] = [
    # What an amount counts. The value is what it is per, where the word says so.
    ("gpu", None, f"{_GPU}, ngpus, ngpu, graphics card, graphics cards, video card, video cards, way, gcd, gcds"),
    ("gpu", "node", "gpus per node, gpu per node"),
    ("cpu", None, f"{_CPU}, ncpus, ncpu, ncores, cpu core, cpu cores, cpu threads, cpus per task, cores per task"),
    ("cpu", "gpu", "cpus per gpu, cores per gpu"),
    ("node", None, f"{_NODE}, nnodes, gpu nodes"),
    ("vram", None, _joined("gpu, video, graphics, device, card, v, cuda, hbm, onboard, on board", _MEMORY)),
    ("vram", None, "vram, hbm, hbm2, hbm2e, hbm3, hbm3e, gddr6, gmem, gpu vram, vrampergpu, framebuffer"),
    ("vram", None, _joined(_MEMORY, "on, in", "the, each, a, one", "gpu, card, device") + ", memory on gpu"),
    ("host", None, _joined("host, system, cpu, main, node, regular, normal, sys, machine, ordinary", _MEMORY)),
    ("host", None, "ram, mem, dram, host, system, " + _joined(_MEMORY, "on, in, for", "the", "host, node, cpu")),
    ("host", "gpu", "mem per gpu"),
    ("host", "cpu", "mem per cpu"),
    ("memory", None, "memory"),
    ("time", None, "time, walltime, wall time, wall clock, wallclock, runtime, run time, time limit, duration"),
    ("capability", None, "compute capability, capability, compute cap, compute, cc, sm, cuda capability, cuda cc"),
    ("capability", None, "cuda compute capability, cuda compute, cuda arch, compute level, sm version"),
    ("per", "gpu", _joined("per, /, for each, on each, for every, on the, in the", "gpu, card, device") + ", on card"),
    ("per", "node", _joined("per, /, for each, on each, in each, on every", "node, machine, server, host")),
    ("per", "node", "on each of, in each of, a node"),
    ("per", "cpu", _joined("per, /, for each", "cpu, core, thread")),
    ("per", "each", "each, apiece, a piece"),
    ("per", "total", "total, in total, altogether, in all, overall, combined, aggregate"),
    ("across", None, "across, between, among, spanning, spread over, split over, distributed over, spread on"),
    ("one node", None, "same node, same machine, same server, same host"),
    # Units, in GB, hours and shares.
    ("size unit", 1, "gb, gbs, g, gib, gi, gig, gigs, gigabyte, gigabytes, gbyte, gbytes, gibibytes"),
    ("size unit", 1 / 1024, "mb, mib, mi, megabyte, megabytes, megs"),
    ("size unit", 1024, "tb, tib, terabyte, terabytes"),
    ("time unit", 1 / 3600, "sec, secs, second, seconds"),
    ("time unit", 1 / 60, "m, mins, minute, minutes"),
    ("time unit", 1, "h, hr, hrs, hour, hours"),
    ("time unit", 24, "d, day, days"),
    ("time unit", 168, "week, weeks, wk, wks"),
    ("percent", None, "%, percent, per cent, pct"),
    ("rate unit", None, "tflops, tflop, teraflops, tf, tflop / s"),
    ("and a half", None, "and a half"),
    ("times", None, "x, *, times"),
    *(("number", value, word) for value, word in enumerate(_NUMBERS.split())),
    *(("number", value, word) for word, value in _TENS.items()),
    *(
        ("number", tens + units, f"{word} {_NUMBERS.split()[units]}")
        for word, tens in _TENS.items()
        for units in range(1, 10)
    ),
    ("number", 1, "single"),
    ("number", 2, "pair, couple, dual, twin"),
    ("number", 4, "quad"),
    ("number", 12, "dozen"),
    *(("part", 1 / parts, f"{word}, {word}s") for word, parts in {**_PARTS, "tenth": 10}.items()),
    # Comparisons before a value...
    ("before", "at least", ">=, =>, ≥, ⩾, at least, atleast, minimum, min, from, starting at, starting with"),
    ("before", "at least", _joined(_NEVER, _LESS, "than") + ", " + _joined(_NEVER, "below, under, before, pre")),
    ("before", "above", ">, over, above, exceeding, after, post, beyond, in excess of, upwards of"),
    ("before", "above", _joined("more, greater, bigger, larger, higher, newer, later, more recent, longer", "than")),
    ("before", "at most", "<=, ≤, <, at most, up to, maximum, max, under, below, within, before, pre"),
    ("before", "at most", _joined(_LESS, "than") + ", " + _joined(_NEVER, "more, longer, newer, bigger", "than")),
    ("before", "better", "better than, faster than"),
    # ...and after it.
    ("after", "at least", _joined("or, and, &", _MORE) + ", upwards, .., plus"),
    (
        "after",
        "newer",
        _joined("or, and, or anything, or something", "newer, later, more recent") + ", onwards, onward",
    ),
    ("after", "better", _joined("or, and", "better, faster")),
    ("after", "at most", _joined("or, and", f"{_LESS}, below, under") + ", tops"),
    ("not", "one", "not, no, non, never, nothing, none, !, !=, ≠, instead of, rather than, " + _DONT),
    ("not", "list", "neither, without, w / o, exclude, excluding, except, avoid, avoiding, skip, other than, besides"),
    ("not", "list", "apart from, stay away from, keep off, keep me off, stay off, minus, ban, blacklist"),
    ("not", "list", _joined("anything, any, all, everything, any gpu, any card, whatever", "but")),
    ("unneeded", "next", _joined(_DONT, "need, require, use, care about, care for") + ", no need for, no need of"),
    ("unneeded", "last", _joined("not, isnt, isn t", "needed, required, necessary, important, a must")),
    ("unneeded", "last", "optional, unnecessary, irrelevant, " + _joined(_DONT, "matter")),
    ("or", None, "or, nor, |, ||, /, and / or"),
    ("equals", None, "=, ==, :"),
    ("pause", None, ";, ., (, ), [, ], {, }, &, &&, ?, and, with, w /, for, but, that, which, also, then"),
    # Conditions.
    *(("flag", condition.fields[0], ", ".join(condition.words)) for condition in SWITCHES),
    ("needs capability", 7.0, "tensor core, tensor cores, tensorcores"),
    ("needs capability", 8.0, "tf32, flash attention, flashattention, flash attn"),
    ("needs capability", 10.0, "fp4, nvfp4"),
    (
        "mig",
        None,
        "mig, migs, slice, slices, mig slice, mig slices, mig instance, mig instances, mig partition, sliced",
    ),
    ("shared", None, "shared, sharing, shard, shards, mps, time sliced, time slicing, fractional, partial, part of"),
    ("whole", None, "whole, full, entire, dedicated, exclusive, unshared, to myself, physical"),
    ("form", "sxm", "sxm, sxm2, sxm3, sxm4, sxm5, sxm6"),
    ("form", "pcie", "pcie, pci e"),
    ("form", "nvl", "nvl"),
    ("cuda", None, "cuda, cuda toolkit, cuda version"),
    ("gaming", None, "gaming, consumer, consumer grade, gamer"),
    ("data centre", None, "datacenter, datacentre, data center, data centre, server grade, professional"),
    ("gpu", None, "nvidia . com / gpu"),
    ("vendor", "amd", "rocm, hip"),
    ("cpu arch", "aarch64", "arm, arm64, aarch64, grace"),
    ("cpu arch", "ppc64le", "power9, ppc64le, ppc"),
    ("cpu arch", "x86_64", "x86, x86 64, amd64"),
    ("brand", None, "geforce, rtx, gtx, tesla, quadro, instinct, radeon, titan, habana"),
    # These only make sense beside a condition that can be checked.
    ("praise", None, "good, great, strong, fast, decent, heavy, high, proper, real, serious, native, intensive, solid"),
    ("praise", None, "lots, lot, much, big, large, powerful, best, fastest, cheap, small, modern, recent, new, enough"),
    ("praise", None, "full rate, full speed, bound, hungry, heavily, performance, throughput, rate, perf, vector"),
    ("workload", None, "training, train, inference, finetuning, fine tuning, finetune, fine tune, simulation, solver"),
    ("workload", None, "simulations, pytorch, torch, tensorflow, jax, cfd, md, dft, gromacs, lammps, vasp, rendering"),
    ("workload", None, "deep learning, machine learning, ml, ai, llm, test, testing, debugging, quick, experiment"),
    ("workload", None, _joined("small, big, large, short, long, simple, tiny", "job, jobs, model, run, test, batch")),
    (
        "workload",
        None,
        "dataset, data, weights, batch, batches, network, kernel, kernels, software, app, script, project",
    ),
    (
        "workload",
        None,
        "out of memory, cuda out of memory, oom, cuda oom, error, errors, crashes, keep getting, getting",
    ),
    ("filler", None, "# sbatch, sbatch, srun, salloc"),
    ("workload", None, "fp32, float32, fp16, float16, single precision, half precision, mixed precision, notebook"),
    ("filler", None, _FILLER),
]


def pieces_of(phrase: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+|\S", phrase)


VOCABULARY: dict[tuple[str, ...], Meaning] = {(",",): ("comma", None)}
for _kind, _value, _phrases in _TABLE:
    for _phrase in _phrases.split(", "):
        VOCABULARY[tuple(pieces_of(_phrase))] = (_kind, _value)
        if _kind in ("vram", "flag", "capability"):  # people also write `gpumem`
            VOCABULARY.setdefault(tuple(pieces_of(_phrase.replace(" ", ""))), (_kind, _value))

# Offered while typing.
COMPLETIONS = (
    *(word for condition in SWITCHES for word in condition.completions),
    *("mig", "shared", "arm", "gpus", "nodes", "cpus", "ram"),
    *("vram", "hours", "days", "minutes", "or newer", "not", "compute capability", "at least", "more than"),
)
