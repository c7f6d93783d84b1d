#include "tilesweep/tuner/table/regenerate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/tuner/table/emitter.hpp"
#include "tilesweep/tuner/table/header.hpp"

namespace tilesweep {

Regenerated regenerate_table(std::span<const SweptOperation> swept, const std::filesystem::path& file) {
  std::error_code unreadable;
  const std::string before = std::filesystem::is_regular_file(file, unreadable) ? read_file(file) : "";
  std::vector<TableSection> current;
  if (!before.empty()) current = read_header(before, file.string());

  Regenerated next;
  std::vector<TableSection> sections;
  for (const SweptOperation& operation : swept) {
    const auto old = std::ranges::find_if(current, [&](const TableSection& section) {
      return section.device == operation.hardware.model && section.operation == operation.operation;
    });
    EmittedSection emitted = emit_section(operation, old != current.end() ? &*old : nullptr);
    if (old != current.end()) current.erase(old);
    next.report += describe(emitted);
    if (is_stale(emitted.section))
      next.report += "  stale: measured with other kernel source than this build's\n";
    sections.push_back(std::move(emitted.section));
  }
  for (const TableSection& gone : current) {
    next.report += fmt::format("{} on {}: removed, because the chosen runs do not have it\n", gone.operation,
                               gone.device);
  }
  next.header = write_header(sections);
  next.differs = next.header != before;
  return next;
}

}  // namespace tilesweep
