#include "tilesweep/tuner/fit/mixtures.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <set>

namespace tilesweep {
namespace {

/// Pairs with more values than this are extents of tensors. The others are such as strides.
constexpr std::size_t most_values_of_setting = 10;
constexpr int tries_for_each = 4;

std::vector<std::size_t> extent_keys(const Rows& rows) {
  const Schema& schema = rows.front()->problem->type().schema;
  std::vector<std::size_t> keys;
  for (std::size_t key = 0; key < schema.size(); ++key) {
    std::set<Value> values;
    for (const Slowdowns::Row* row : rows) values.insert(row->problem->record().values()[key]);
    if (schema[key].kind == FieldKind::pair && values.size() > most_values_of_setting) keys.push_back(key);
  }
  return keys;
}

/// Scales all extents alike. A simple ratio between them stays exact.
void scale_extents(Record& record, const std::vector<std::size_t>& keys, std::int64_t percent) {
  Value common{0, 0};
  for (const std::size_t key : keys)
    common = {std::gcd(common.h, record.values()[key].h), std::gcd(common.w, record.values()[key].w)};
  const auto scaled = [&](std::int64_t extent, std::int64_t divisor) {
    const std::int64_t part = divisor >= 4 ? divisor : extent;
    return part == 0 ? 0 : extent / part * std::max<std::int64_t>(part * percent / 100, 1);
  };
  for (const std::size_t key : keys) {
    const Value value = record.values()[key];
    record.set(key, {scaled(value.h, common.h), scaled(value.w, common.w)});
  }
}

/// Keeps one row's pairs, which make sense only together, and takes about half of the other keys from
/// other rows.
std::optional<Problem> mix(const Problem& base, const Rows& rows, const std::vector<std::size_t>& extents,
                           std::mt19937& random) {
  Record mixed = base.record();
  for (std::size_t key = 0; key < mixed.schema().size(); ++key) {
    if (mixed.schema()[key].kind == FieldKind::pair || random() % 2 == 0) continue;
    mixed.set(key, rows[random() % rows.size()]->problem->record().values()[key]);
  }
  const std::array<std::int64_t, 6> percents{100, 100, 100,
                                             50,  200, static_cast<std::int64_t>(60 + random() % 100)};
  try {
    scale_extents(mixed, extents, percents.at(random() % percents.size()));
    if (!extents.empty() && random() % 6 == 0)
      scale_extents(mixed, {extents[random() % extents.size()]}, percents.at(3 + random() % 3));
    return Problem(base.type(), mixed.words());
  } catch (const InputError&) {
    return {};  // These values are invalid together.
  }
}

}  // namespace

std::vector<Problem> mix_problems(const Rows& rows, int each) {
  std::vector<std::int64_t> sizes;
  for (const Slowdowns::Row* row : rows) sizes.push_back(row->problem->work().bytes());
  const auto [smallest, largest] = std::ranges::minmax(sizes);
  const std::vector<std::size_t> extents = extent_keys(rows);
  std::mt19937 random(1);
  std::vector<Problem> problems;
  for (const Slowdowns::Row* row : rows) {
    problems.push_back(*row->problem);
    for (int tries = 0, found = 1; found < each && tries < tries_for_each * each; ++tries) {
      const std::optional<Problem> mixed = mix(*row->problem, rows, extents, random);
      if (!mixed || mixed->work().bytes() < smallest || mixed->work().bytes() > largest) continue;
      problems.push_back(*mixed);
      ++found;
    }
  }
  return problems;
}

}  // namespace tilesweep
