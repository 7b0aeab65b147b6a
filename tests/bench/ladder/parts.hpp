// The parts of the ladder's benchmark. Each prints its rows, and says whether it met its targets.
#pragma once

namespace letterpile::bench {

/// How soon a test run and a rating come.
bool bench_author();
/// What the sandbox costs, and how workers add up.
bool bench_workers();
/// Whether a busy machine changes the time that is charged.
bool bench_clock();
/// How well the pairing ranks simulated bots, against a round robin.
bool bench_pairing();
/// What the worst author takes from the others.
bool bench_shares();
/// How well a Swiss final finds the best of many simulated entries.
bool bench_swiss();
/// What a game adds to the store.
bool bench_store();
/// The anchors' ratings, from games between them.
bool bench_anchors();
/// The same for the house bots. It also rewrites the results from which the tests simulate players.
bool bench_house();
/// Whether more search still wins on the default deal.
bool bench_search();
/// How long the engine takes to solve that deal.
bool bench_solving();
/// Whether it is fair to both seats, and how the levels do on it against always taking the top letter.
bool bench_seats();
/// How a plain alpha-beta with a table does on it against the engine.
bool bench_plain();

}  // namespace letterpile::bench
