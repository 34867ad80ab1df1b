"""Usage: GNARL=build/gnarl python3 structurized_c.py [GRAPHS.cfg ...]

Structurizes graphs, exports them to C, and compares what that computes with a direct walk of each
graph. It shares no code with gnarl. Without files it takes graphs of its own, and a share of those
in ../shared/cfgs if that exists.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support import GNARL, SOURCE

SHARED = SOURCE.parent / "shared" / "cfgs"
GRAPHS_PER_SHARED_FILE = 40
PATHS_PER_GRAPH = 20

DRIVER = """
#include <stdio.h>
int main(void)
{
   static uint32_t in[1 << 20];
   for (unsigned graph, count; scanf("%u %u", &graph, &count) == 2;) {
      uint32_t out = 0;
      for (unsigned i = 0; i < count; i++)
         if (scanf("%u", &in[i]) != 1)
            return 1;
      functions[graph](in, &out);
      printf("%u\\n", out);
   }
}
"""


def read_graphs(path):
    """Each graph is a dictionary of successor lists, with the entry first."""
    graphs = []
    for line in Path(path).read_text().splitlines():
        words = line.split("#")[0].replace(":", " ").split()
        if words and words[0] == "cfg":
            graphs.append({})
        elif words:
            graphs[-1][int(words[0])] = [int(word) for word in words[1:]]
    return graphs


def random_graph(rng):
    count = rng.randint(1, 24)
    return {block: rng.choices(range(count), k=rng.choice([0, 1, 1, 2, 2, 2, 2, 2, 3, 6]))
            for block in range(count)}


def distances_to_return(graph):
    distances = {block: 0 for block in graph if not graph[block]}
    queue = list(distances)
    predecessors = {block: [] for block in graph}
    for block, successors in graph.items():
        for successor in successors:
            predecessors[successor].append(block)
    for block in queue:
        for predecessor in predecessors[block]:
            if predecessor not in distances:
                distances[predecessor] = distances[block] + 1
                queue.append(predecessor)
    return distances


def walk(graph, distances, rng):
    """Wanders, then heads for a return. Gives the choices made, and the hash of the path."""
    block, choices, result = next(iter(graph)), [], 0
    wandering = rng.randint(0, 3 * len(graph))
    while True:
        result = (result * 31 + block + 1) % 2**32
        successors = graph[block]
        if not successors:
            return choices, result
        wandering -= 1
        bound = len(graph) if wandering > 0 else distances[block]
        edge = rng.choice([i for i, successor in enumerate(successors)
                           if distances.get(successor, bound) < bound])
        if len(successors) > 1:
            is_last = edge == len(successors) - 1
            choices.append(rng.choice([edge, edge + 1, 2**31, 2**32 - 1]) if is_last else edge)
        block = successors[edge]


def output_of(*command, given=""):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def structurized_c(structurizer, graphs, folder):
    source = folder / "graphs.cfg"
    source.write_text("".join(
        f"cfg g{i}\n" + "".join(f"{block}: {' '.join(map(str, graph[block]))}\n" for block in graph)
        for i, graph in enumerate(graphs)))
    opt = [GNARL, "opt", "--passes", structurizer, source]
    c = output_of(GNARL, "export", "--to", "c", "-", given=output_of(*opt))
    assert not re.search(r"\b(goto|switch)\b", c)
    ifs = sum(json.loads(line)["ifs"] for line in output_of(*opt, "--json").splitlines())
    assert len(re.findall(r"\bif\b", c)) == ifs
    return c


def check(structurizer, graphs, rng):
    """Returns how many paths it compared."""
    runs = []
    for i, graph in enumerate(graphs):
        distances = distances_to_return(graph)
        if next(iter(graph)) in distances:
            runs += [(i, *walk(graph, distances, rng)) for _ in range(PATHS_PER_GRAPH)]
    assert runs, "no graph has a path to a return"

    with tempfile.TemporaryDirectory() as folder:
        table = "".join(f"g{i}," for i in range(len(graphs)))
        output_of("cc", "-x", "c", "-", "-o", f"{folder}/walk",
                  given=structurized_c(structurizer, graphs, Path(folder)) +
                  f"void (*functions[])(const uint32_t *, uint32_t *) = {{{table}}};{DRIVER}")
        results = output_of(f"{folder}/walk", given="".join(
            f"{i} {len(choices)} {' '.join(map(str, choices))}\n" for i, choices, _ in runs))
    for (i, choices, expected), result in zip(runs, results.split(), strict=True):
        assert int(result) == expected, f"{structurizer}: {graphs[i]} goes wrong on {choices}"
    return len(runs)


def main(paths):
    rng = random.Random(1)
    sets = [("structurize", path, read_graphs(path)) for path in paths]
    if not paths:
        for structurizer in ["structurize", "structurize-dispatch"]:
            sets.append((structurizer, "random graphs", [random_graph(rng) for _ in range(60)]))
        for path in sorted(SHARED.glob("*.cfg")):
            graphs = read_graphs(path)
            share = rng.sample(graphs, min(len(graphs), GRAPHS_PER_SHARED_FILE))
            sets.append(("structurize", path.name, share))
    for structurizer, name, graphs in sets:
        count = check(structurizer, graphs, rng)
        print(f"{structurizer} on {name}: {len(graphs)} graphs, {count} paths", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
