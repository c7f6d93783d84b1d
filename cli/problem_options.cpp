#include "problem_options.hpp"

#include "tilesweep/tuner/operations.hpp"

namespace tilesweep::cli {
namespace {

/// "c=N", "in=HxW", "[layout=nchw|nhwc]", "[stride=1x1]".
std::string usage_of(const Field& field) {
  std::string values = fmt::format("{}", fmt::join(field.choices, "|"));
  if (field.rule.required) {
    return fmt::format("{}={}", field.name,
                       !values.empty()                 ? values
                       : field.kind == FieldKind::pair ? "HxW"
                                                       : "N");
  }
  values = field.text(field.fallback);
  for (const std::string_view choice : field.choices) {
    if (choice != field.text(field.fallback)) values += fmt::format("|{}", choice);
  }
  return fmt::format("[{}={}]", field.name, values);
}

std::string operations_help() {
  std::string help =
      "Operations and their keys. Those in brackets may be left out, and then have the first value:";
  for (const RegisteredOperation& entry : operations()) {
    const ProblemType& type = entry.operation.problem_type();
    help += fmt::format("\n  {}", type.name);
    for (const Field& field : type.schema) help += " " + usage_of(field);
    if (!type.shorthands.empty()) help += fmt::format(" (shorthand: {})", fmt::join(type.shorthands, ", "));
  }
  return help;
}

}  // namespace

CLI::Option* add_problem(CLI::App& app, std::string& text) {
  app.footer(operations_help);
  const auto join = [&text](const auto& words) { text = fmt::format("{}", fmt::join(words, " ")); };
  return app
      .add_option_function<std::vector<std::string>>("PROBLEM", join, "An operation and its key=value words")
      ->required();
}

}  // namespace tilesweep::cli
