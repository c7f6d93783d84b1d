#pragma once

#include <string_view>

namespace tilesweep::test {

/// Gives `bytes` to the reader that a folder of inputs/ is named after, and uses what it read. Returns false
/// where the reader refuses them. Any exception is a fault, as is a value that changes in a round trip.
bool accepts(std::string_view reader, std::string_view bytes);

}  // namespace tilesweep::test
