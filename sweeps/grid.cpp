#include "tilesweep/sweeps/grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tilesweep/cost_model/error.hpp"
#include "tilesweep/cost_model/names.hpp"

namespace tilesweep::sweeps {

std::int64_t Product::size() const {
  std::int64_t total = 1;
  for (const Axis& axis : axes) total = std::min(total * std::ssize(axis.values), max_measurements + 1);
  return total;
}

Words Product::at(std::int64_t index) const {
  Words words(axes.size());
  for (std::size_t i = axes.size(); i-- > 0;) {
    const std::int64_t count = std::ssize(axes[i].values);
    words[i] = {axes[i].key, axes[i].values[index % count]};
    index /= count;
  }
  return words;
}

bool Product::contains(const Words& words) const {
  return std::ranges::equal(axes, words, [](const Axis& axis, const Word& word) {
    return axis.key == word.key && std::ranges::find(axis.values, word.value) != axis.values.end();
  });
}

Problem Grid::problem(const Problems& table, std::int64_t index) const {
  try {
    return {*table.type, table.product.at(index)};
  } catch (const InputError& error) {
    std::string message = error.what();
    if (!message.starts_with(table.type->name)) {
      message = fmt::format("{} {}: {}", table.type->name, join_words(table.product.at(index)), message);
    }
    throw InputError(fmt::format("{}:{}: {}", path, table.product.line, message));
  }
}

std::int64_t Grid::blueprint_count(const ProblemType& type) const {
  const auto found = blueprints.find(type.name);
  std::int64_t total = 0;
  if (found == blueprints.end()) return total;
  for (const Product& product : found->second) total = std::min(total + product.size(), max_measurements + 1);
  return total;
}

std::vector<Words> Grid::blueprint_range(const ProblemType& type, std::int64_t first,
                                         std::int64_t last) const {
  const std::vector<Product>& tables = blueprints.find(type.name)->second;
  std::vector<Words> range;
  for (auto table = tables.begin(); table != tables.end(); ++table) {
    const std::int64_t size = table->size();
    for (std::int64_t index = std::max<std::int64_t>(first, 0); index < std::min(last, size); ++index) {
      Words words = table->at(index);
      const auto has_it = [&](const Product& earlier) { return earlier.contains(words); };
      if (std::none_of(tables.begin(), table, has_it)) range.push_back(std::move(words));
    }
    first -= size;
    last -= size;
  }
  return range;
}

std::string Grid::canonical_text() const {
  std::string canonical = fmt::format("cache={}\n", choice_name(cache));
  const auto append = [&](std::string_view kind, std::string_view operation, const Product& product) {
    canonical += fmt::format("{} {}", kind, operation);
    for (const auto& [key, values] : product.axes)
      canonical += fmt::format(" {}={}", key, fmt::join(values, ","));
    canonical += '\n';
  };
  for (const auto& [type, product] : problems) append("problems", type->name, product);
  for (const auto& [operation, tables] : blueprints) {
    for (const Product& product : tables) append("blueprints", operation, product);
  }
  return canonical;
}

}  // namespace tilesweep::sweeps
