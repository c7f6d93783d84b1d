#include "tilesweep/tuner/features.hpp"

namespace tilesweep {

std::vector<std::string> feature_names(const ProblemType& type, const DerivedFeatures& derived) {
  std::vector<std::string> names(derived.names.begin(), derived.names.end());
  for (const Field& field : type.schema) {
    const std::string key(field.name);
    const bool pair = field.kind == FieldKind::pair;
    names.push_back(pair ? key + ".h" : key);
    names.push_back(pair ? key + ".w" : "");
  }
  return names;
}

}  // namespace tilesweep
