#include "tilesweep/sweeps/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <set>

#include "tilesweep/cost_model/statistics.hpp"
#include "tilesweep/db/printer.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

using PickTime = std::optional<double> db::Winner::*;

constexpr std::array<std::pair<std::string_view, PickTime>, 3> picks{
    {{"throughput", &db::Winner::throughput_us},
     {"latency", &db::Winner::latency_us},
     {"the table", &db::Winner::table_us}}};

db::Cell speed_up(const db::Winner& winner, PickTime pick) {
  const std::optional<double>& time = winner.*pick;
  return time ? db::Cell(fmt::format("{:.2f}x", *time / winner.time_us)) : db::Cell();
}

/// Each record's text, less the keys that have their default in all of them.
std::vector<std::string> shortened(const std::vector<Record>& records) {
  std::set<const Field*> telling;
  for (const Record& record : records) {
    for (std::size_t key = 0; key < record.schema().size(); ++key) {
      const Field& field = record.schema()[key];
      if (key == 0 || field.rule.required || record.values()[key] != field.fallback) telling.insert(&field);
    }
  }
  std::vector<std::string> texts;
  for (const Record& record : records) {
    Words words;
    for (std::size_t key = 0; key < record.schema().size(); ++key) {
      const Field& field = record.schema()[key];
      if (telling.contains(&field))
        words.push_back({std::string(field.name), field.text(record.values()[key])});
    }
    texts.push_back(join_words(words));
  }
  return texts;
}

void print_winners(std::ostream& out, std::span<const db::Winner> winners, db::RunId run) {
  constexpr std::size_t most_rows = 200;
  std::vector<Record> problems;
  std::vector<Record> blueprints;
  for (const db::Winner& winner : winners.first(std::min(winners.size(), most_rows))) {
    const Problem problem = parse_problem(winner.problem);
    problems.push_back(problem.record());
    blueprints.emplace_back(operation_of(problem).blueprint_schema(), split_words(winner.blueprint));
  }
  const std::vector<std::string> problem_texts = shortened(problems);
  const std::vector<std::string> blueprint_texts = shortened(blueprints);
  db::Printer printer(out, db::Format::table,
                      {"problem", "winner", "time_us", "vs_throughput", "vs_latency"});
  for (std::size_t row = 0; row < problems.size(); ++row) {
    const db::Winner& winner = winners[row];
    printer.row({winner.op + " " + problem_texts[row], blueprint_texts[row], winner.time_us,
                 speed_up(winner, &db::Winner::throughput_us), speed_up(winner, &db::Winner::latency_us)});
  }
  printer.finish();
  if (winners.size() > most_rows) {
    out << fmt::format("and {} more: SELECT * FROM winners WHERE run = {}\n", winners.size() - most_rows,
                       run);
  }
  out << '\n';
}

void print_speed_ups(std::ostream& out, std::span<const db::Winner> winners) {
  for (const auto& [name, pick] : picks) {
    std::vector<double> ratios;
    for (const db::Winner& winner : winners) {
      if (const std::optional<double>& time = winner.*pick) ratios.push_back(*time / winner.time_us);
    }
    if (ratios.empty()) continue;
    out << fmt::format("  speed-up over {}: {:.2f}x (geometric mean), at most {:.2f}x\n", name,
                       geometric_mean(ratios), std::ranges::max(ratios));
  }
}

void print_statuses(std::ostream& out, std::map<Status, std::int64_t> counts, const Tally& tally) {
  constexpr std::size_t longest_example = 160;
  counts.try_emplace(Status::ok);
  counts.try_emplace(Status::refused);
  for (const auto& [status, count] : counts) {
    const auto index = static_cast<std::size_t>(status);
    out << fmt::format("  {}: {}", status_names.at(index), count);
    if (const std::string& example = tally.examples.at(index); status != Status::ok && !example.empty()) {
      out << ", such as: " << db::printable(example.substr(0, std::min(example.find('\n'), longest_example)));
    }
    out << '\n';
  }
}

}  // namespace

void print_summary(std::ostream& out, const ModelRun& run, std::span<const db::Winner> winners,
                   const std::map<Status, std::int64_t>& statuses, bool complete, Seconds elapsed) {
  const Tally& tally = run.tally();
  if (!winners.empty()) print_winners(out, winners, run.id());
  out << fmt::format("run {} on {}: {}, {} of {} finished problems have a winner\n", run.id(),
                     run.hardware().model, complete ? "done" : "incomplete", winners.size(),
                     tally.skipped + tally.finished);
  if (tally.cut_short > 0) {
    out << fmt::format("  the budget cut the search of at least {} problems short\n", tally.cut_short);
  }
  print_speed_ups(out, winners);
  if (tally.noisy > 0) {
    out << fmt::format("  noisy: the finalists of {} problems stayed disturbed or scattered\n", tally.noisy);
  }
  print_statuses(out, statuses, tally);
  out << fmt::format("  {} verified measurements in {:.1f} s, {:.0f} a second; {} aliases besides\n",
                     tally.measured, elapsed.count(), tally.measured / elapsed.count(), tally.aliases);
}

}  // namespace tilesweep::sweeps
