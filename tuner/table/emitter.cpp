#include "tilesweep/tuner/table/emitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <map>

#include "tilesweep/cost_model/names.hpp"
#include "tilesweep/tuner/table/index.hpp"

namespace tilesweep {
namespace {

/// Sweeps differ by more than their own samples do, and a wild spread must not hide a real gain.
double tolerance(const SweptResult& a, const SweptResult& b) {
  return std::clamp(std::hypot(a.noise, b.noise), 0.01, 0.03);
}

double rounded_to_ns(double time_us) { return std::round(time_us * 1e3) / 1e3; }

/// As an entry spells it. Text that this build cannot read stays as it is, and so matches nothing.
std::string briefly(const Schema& schema, const std::string& text) {
  try {
    return Record(schema, split_words(text)).brief_text();
  } catch (const InputError&) {
    return text;
  }
}

/// `blueprints` are the sweep's, as an entry spells them.
TableEntry entry_for(const std::vector<std::string>& blueprints, const SweptProblem& problem,
                     const TableEntry* current, std::vector<ChangedPick>& changes) {
  const SweptResult& winner = problem.winner;
  TableEntry entry{problem.problem.record().brief_text(), blueprints[winner.blueprint],
                   rounded_to_ns(winner.time_us)};
  if (current == nullptr) return entry;
  const std::string pick = briefly(operation_of(problem.problem).blueprint_schema(), current->blueprint);
  const auto old = std::ranges::find_if(problem.results, [&](const SweptResult& result) {
    return result.status == Status::ok && blueprints[result.blueprint] == pick;
  });
  if (old == problem.results.end()) {
    changes.push_back({entry.problem, pick, entry.blueprint});
  } else if (old->time_us > winner.time_us * (1 + tolerance(*old, winner))) {
    changes.push_back({entry.problem, pick, entry.blueprint, old->time_us / winner.time_us});
  } else {
    const bool same_time = std::abs(old->time_us / current->time_us - 1) <= tolerance(*old, *old);
    entry = {entry.problem, pick, same_time ? current->time_us : rounded_to_ns(old->time_us)};
  }
  return entry;
}

void store_tree(const Tree& tree, const SweptOperation& swept, const Slowdowns& slowdowns,
                TableSection& section) {
  std::map<std::string, int> numbers;
  for (const std::vector<int>& ranking : tree.rankings) {
    for (const int blueprint : ranking) numbers[swept.blueprints[blueprint]] = 0;
  }
  for (auto& [text, number] : numbers) {
    section.blueprints.push_back(text);
    number = static_cast<int>(section.blueprints.size());
  }
  for (std::size_t at = 0; at < tree.rankings.size(); ++at) {
    const Partition::Node& node = tree.partition.nodes[at];
    TableNode& stored = section.tree.emplace_back();
    if (node.feature >= 0) stored = {slowdowns.feature_names[node.feature], node.at_most};
    std::ranges::transform(tree.rankings[at], stored.ranking.begin(),
                           [&](int blueprint) { return numbers[swept.blueprints[blueprint]]; });
  }
}

/// The mean slowdown of a section's tree; infinite if it has none, or names what was not swept or is unsound.
double mean_slowdown(const TableSection& section, const SweptOperation& swept, const Slowdowns& slowdowns) {
  std::map<std::string, int> sound;
  for (const int blueprint : slowdowns.sound) sound[swept.blueprints[blueprint]] = blueprint;
  const auto is_sound = [&](const std::string& text) { return sound.contains(text); };
  if (section.tree.empty() || !std::ranges::all_of(section.blueprints, is_sound)) return HUGE_VAL;
  const SectionIndex index(section, find_operation(section.operation));
  std::vector<Slowdowns::Cell> cells;
  for (std::size_t row = 0; row < swept.problems.size(); ++row) {
    std::vector<int> ranking;
    for (const TablePick* pick : index.predict(swept.problems[row].problem)) {
      const auto found = sound.find(std::get<Blueprint>(*pick).text());
      if (found != sound.end()) ranking.push_back(found->second);
    }
    cells.push_back(slowdowns.rows[row].first_of(ranking));
  }
  return score_of(cells).mean;
}

void add_tree(const SweptOperation& swept, const TableSection* current, EmittedSection& emitted) {
  // A tree that was fitted to these very times gains about this much from fitting their noise.
  constexpr double noise_allowance = 0.005;
  const Slowdowns slowdowns = find_slowdowns(swept, find_operation(swept.operation));
  auto tree = std::async(std::launch::async, [&] { return fit_tree(slowdowns, rows_of(slowdowns.rows)); });
  emitted.validation = cross_validate(slowdowns);
  if (emitted.validation->tree.mean > emitted.validation->throughput.mean + noise_allowance) return;
  TableSection& section = emitted.section;
  store_tree(tree.get(), swept, slowdowns, section);
  emitted.kept_tree = current != nullptr && mean_slowdown(*current, swept, slowdowns) <=
                                                mean_slowdown(section, swept, slowdowns) + noise_allowance;
  if (emitted.kept_tree) {
    section.blueprints = current->blueprints;
    section.tree = current->tree;
  }
}

std::string score_line(std::string_view name, const Score& score) {
  return fmt::format("    {:<12}{:>8.1f}%{:>8.1f}%{}\n", name, 100 * score.mean, 100 * score.p95,
                     score.estimated > 0
                         ? fmt::format("   {} estimated: the sweep did not try that pick", score.estimated)
                         : "");
}

}  // namespace

EmittedSection emit_section(const SweptOperation& swept, const TableSection* current) {
  EmittedSection emitted{{swept.hardware.model, swept.hardware.architecture, swept.operation,
                          swept.kernel_hash, choice_name(swept.cache)}};
  const Operation& operation = find_operation(swept.operation).operation;
  std::vector<std::string> blueprints(swept.blueprints.size());
  std::ranges::transform(swept.blueprints, blueprints.begin(), [&](const std::string& text) {
    return briefly(operation.blueprint_schema(), text);
  });
  std::map<std::string, const TableEntry*> entries;
  if (current != nullptr) {
    for (const TableEntry& entry : current->entries)
      entries[briefly(operation.problem_type().schema, entry.problem)] = &entry;
  }
  for (const SweptProblem& problem : swept.problems) {
    const auto old = entries.find(problem.problem.record().brief_text());
    emitted.section.entries.push_back(
        entry_for(blueprints, problem, old != entries.end() ? old->second : nullptr, emitted.changes));
  }
  if (swept.problems.size() >= EmittedSection::least_problems_for_tree) add_tree(swept, current, emitted);
  return emitted;
}

std::string describe(const EmittedSection& emitted) {
  const TableSection& section = emitted.section;
  std::string text =
      fmt::format("{} on {}: {} entries", section.operation, section.device, section.entries.size());
  if (const std::optional<Validation>& validation = emitted.validation) {
    text += section.tree.empty() ? "; a tree does worse than throughput, which other problems therefore get\n"
                                 : fmt::format("; {} tree has {} leaves and {} blueprints\n",
                                               emitted.kept_tree ? "the unchanged" : "a new",
                                               (section.tree.size() + 1) / 2, section.blueprints.size());
    text += fmt::format("  slowdown on unseen problems, by {}-fold cross-validation:\n{:>25}{:>9}\n",
                        Validation::folds, "mean", "95th");
    text += score_line("table", validation->tree) + score_line("throughput", validation->throughput) +
            score_line("latency", validation->latency);
  } else {
    text += fmt::format("; a tree needs {}, so other problems get throughput\n",
                        EmittedSection::least_problems_for_tree);
  }
  for (const auto& [problem, before, after, gain] : emitted.changes) {
    text += fmt::format("  changed {}: {}\n    - {}\n    + {}\n", problem,
                        gain ? fmt::format("{:.3f}x faster", *gain) : "the old pick has no ok result", before,
                        after);
  }
  return text;
}

bool is_stale(const TableSection& section) {
  return std::ranges::none_of(operations(), [&](const RegisteredOperation& registered) {
    const Operation& operation = registered.operation;
    return operation.problem_type().name == section.operation &&
           operation.kernel_hash() == section.kernel_hash;
  });
}

}  // namespace tilesweep
