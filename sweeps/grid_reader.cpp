// toml++ asserts that some bad input, such as "[[!", never comes, just before it reports it rightly. With
// NDEBUG its assertions become assumptions, which let clang drop the report.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <unordered_set>

#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/sweeps/grid.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::sweeps {
namespace {

/// A table's entries, by their keys in lower case.
using Entries = std::map<std::string, const toml::node*, std::less<>>;

std::string toml_text(const toml::node& node) {
  constexpr std::size_t longest = 60;
  if (node.is_table() || node.is_array_of_tables()) return "{...}";
  std::ostringstream stream;
  node.visit([&](const auto& value) { stream << value; });
  const std::string text = stream.str();
  return text.size() > longest || text.find('\n') != text.npos ? "[...]" : text;
}

class Reader {
 public:
  explicit Reader(Grid& grid) : grid_(grid) {}

  void read(const toml::table& root) {
    const Entries top = entries(root);
    require_known(top, std::array<std::string_view, 3>{"problems", "blueprints", "cache"});
    if (const auto cache = top.find("cache"); cache != top.end()) {
      const Field field{"cache", FieldKind::choice, {}, cache_mode_names};
      const toml::node& node = *cache->second;
      const std::string text = node.is_string() ? scalar("cache", node) : toml_text(node);
      grid_.cache = static_cast<CacheMode>(at(node, [&] { return field.parse(text).h; }));
    }
    const auto problems = top.find("problems");
    if (problems == top.end()) {
      throw InputError(fmt::format("{}: there is no [[problems]] table; a grid needs one", grid_.path));
    }
    for (const toml::table* table : tables("problems", *problems->second)) read_problems(*table);
    if (const auto blueprints = top.find("blueprints"); blueprints != top.end()) {
      read_blueprints(*blueprints->second);
    }
  }

 private:
  [[noreturn]] void fail(const toml::node& node, std::string_view message) const {
    throw InputError(fmt::format("{}:{}: {}", grid_.path, node.source().begin.line, message));
  }

  /// Adds the node's place to an InputError of `action`.
  template <class Action>
  std::invoke_result_t<Action> at(const toml::node& node, Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(node, error.what());
    }
  }

  Entries entries(const toml::table& table) const {
    Entries found;
    for (const auto& [key, node] : table) {
      if (!found.emplace(lower_case(key.str()), &node).second) {
        fail(node, fmt::format("{} is given twice, in different letter case", lower_case(key.str())));
      }
    }
    return found;
  }

  void require_known(const Entries& found, std::span<const std::string_view> keys) const {
    for (const auto& entry : found) {
      if (std::ranges::find(keys, entry.first) != keys.end()) continue;
      if (entry.first == "cache") {
        fail(*entry.second,
             fmt::format(
                 "cache={} is not allowed here: it holds for the whole grid, so put it above the first table",
                 toml_text(*entry.second)));
      }
      at(*entry.second, [&] { require_known_key({entry.first, toml_text(*entry.second)}, keys); });
    }
  }

  /// The elements of a list, or the one value that stands in its place.
  std::vector<const toml::node*> elements(std::string_view key, const toml::node& node) const {
    const toml::array* list = node.as_array();
    if (list == nullptr) return {&node};
    if (list->empty()) fail(node, fmt::format("{}=[] is not allowed: a list needs at least one value", key));
    std::vector<const toml::node*> nodes;
    for (const toml::node& element : *list) nodes.push_back(&element);
    return nodes;
  }

  std::vector<const toml::table*> tables(std::string_view key, const toml::node& node) const {
    std::vector<const toml::table*> found;
    for (const toml::node* element : elements(key, node)) {
      if (!element->is_table()) {
        fail(*element, fmt::format("{0}={1} is not allowed: {0} must be a table", key, toml_text(*element)));
      }
      found.push_back(element->as_table());
    }
    return found;
  }

  std::string scalar(std::string_view key, const toml::node& node) const {
    if (const auto* text = node.as_string()) return lower_case(text->get());
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
    if (const auto* boolean = node.as_boolean()) return fmt::format("{}", boolean->get());
    fail(node, fmt::format("{}={} is not allowed: a value is a number, a string, true or false, or a list of "
                           "those, and a pair is a string such as \"1080x1920\"",
                           key, toml_text(node)));
  }

  /// `field` is null for a shorthand, which only a whole problem can check.
  Product::Axis axis(std::string_view key, const toml::node& node, const Field* field) const {
    Product::Axis axis{std::string(key)};
    std::unordered_set<std::string> seen;
    for (const toml::node* element : elements(key, node)) {
      std::string text = scalar(key, *element);
      if (field != nullptr) text = at(*element, [&] { return field->text(field->parse(text)); });
      if (seen.insert(text).second) axis.values.push_back(std::move(text));
    }
    return axis;
  }

  Product product(const toml::table& table, const Entries& given, const Schema& schema) const {
    Product product{.line = table.source().begin.line};
    for (const Field& field : schema) {
      if (const auto entry = given.find(field.name); entry != given.end()) {
        product.axes.push_back(axis(field.name, *entry->second, &field));
      } else if (!field.rule.required) {
        product.axes.push_back({std::string(field.name), {field.text(field.fallback)}});
      }
    }
    return product;
  }

  const Operation& operation(const toml::node& node, const std::string& name) const {
    return *at(node, [&] { return &find_operation(name).operation; });
  }

  void read_problems(const toml::table& table) {
    const Entries given = entries(table);
    const auto op = given.find("op");
    if (op == given.end()) {
      std::vector<std::string_view> names;
      for (const auto& entry : operations()) names.push_back(entry.operation.problem_type().name);
      fail(table, fmt::format("op is missing: it must be one of {}", fmt::join(names, ", ")));
    }
    for (const std::string& name : axis("op", *op->second, nullptr).values) {
      const ProblemType& type = operation(*op->second, name).problem_type();
      std::vector<std::string_view> keys = type.accepted_keys();
      keys.insert(keys.begin(), "op");
      require_known(given, keys);
      Product problems = product(table, given, type.schema);
      for (const std::string_view key : type.shorthands) {
        const auto entry = given.find(key);
        if (entry != given.end()) problems.axes.push_back(axis(key, *entry->second, nullptr));
      }
      grid_.problems.push_back({&type, std::move(problems)});
    }
  }

  void read_blueprints(const toml::node& node) {
    if (!node.is_table()) fail(node, "blueprints must be tables named [blueprints.OPERATION]");
    for (const auto& [name, entry] : entries(*node.as_table())) {
      const Schema& schema = operation(*entry, name).blueprint_schema();
      for (const toml::table* table : tables("blueprints." + name, *entry)) {
        const Entries given = entries(*table);
        require_known(given, key_names(schema));
        Product blueprints = product(*table, given, schema);
        at(*table, [&] { return Blueprint(schema, blueprints.at(0)); });
        grid_.blueprints[name].push_back(std::move(blueprints));
      }
    }
  }

  Grid& grid_;
};

}  // namespace

Grid parse_grid(std::string text, std::string path) {
  Grid grid{.path = std::move(path), .text = std::move(text)};
  try {
    Reader(grid).read(toml::parse(grid.text));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: {}", grid.path, error.source().begin.line, error.description()));
  }
  return grid;
}

Grid read_grid(const std::filesystem::path& path) { return parse_grid(read_file(path), path.string()); }

}  // namespace tilesweep::sweeps
