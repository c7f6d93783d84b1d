#include "tilesweep/tuner/table/table.hpp"

#include <deque>
#include <mutex>
#include <optional>

#include "tilesweep/tuner/table/index.hpp"

namespace tilesweep {

struct Table::Contents {
  /// A section of an operation that this build has.
  struct Known {
    const TableSection* section;
    const ProblemType* type;
    std::once_flag indexed;
    std::optional<SectionIndex> index;
  };

  std::vector<TableSection> sections;
  std::deque<Known> known;
};

Table::Table(std::vector<TableSection> sections) : contents_(std::make_shared<Contents>()) {
  contents_->sections = std::move(sections);
  for (const TableSection& section : contents_->sections) {
    for (const RegisteredOperation& registered : operations()) {
      const ProblemType& type = registered.operation.problem_type();
      if (type.name != section.operation) continue;
      Contents::Known& known = contents_->known.emplace_back();
      known.section = &section;
      known.type = &type;
    }
  }
}

std::span<const TableSection> Table::sections() const {
  if (!contents_) return {};
  return contents_->sections;
}

TableMatch Table::find(const Problem& problem, const Hardware& hardware) const {
  if (!contents_) return {};
  Contents::Known* best = nullptr;
  for (Contents::Known& known : contents_->known) {
    if (known.type != &problem.type()) continue;
    if (known.section->device == hardware.model) {
      best = &known;
      break;
    }
    if (best == nullptr && known.section->architecture == hardware.architecture) best = &known;
  }
  if (best == nullptr) return {};
  std::call_once(best->indexed,
                 [&] { best->index.emplace(*best->section, find_operation(best->type->name)); });
  return best->index->find(problem);
}

}  // namespace tilesweep
