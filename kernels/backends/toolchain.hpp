#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilesweep/cost_model/embedded_file.hpp"
#include "tilesweep/kernels/backends/vendor_library.hpp"
#include "tilesweep/kernels/kernel.hpp"

namespace tilesweep {

/// A module for the vendor's driver, and what the compiler said of it.
struct Binary {
  std::string code;
  std::string log;
};

/// What one unit of a kernel takes.
struct KernelResources {
  int registers = 0;
  /// Registers that did not fit, and went to memory.
  int spilled_bytes = 0;
  /// Those, and the arrays that could not be kept in registers.
  int stack_bytes = 0;
};

/// A vendor's run-time compiler, set up for one architecture. It is safe from many threads.
class Toolchain {
 public:
  virtual ~Toolchain() = default;
  /// `source` includes each header as "tilesweep/" and its name. Throws CompileError.
  virtual Binary compile(const std::string& source, std::span<const EmbeddedFile> headers) const = 0;
  virtual KernelResources resources(const Binary& binary, std::string_view entry) const = 0;

  /// "NVRTC 13.0".
  std::string version;
  std::vector<std::string> options;
};

/// Both throw Unavailable. Where `driver_major` is not 0, a driver of that version must load the result.
std::unique_ptr<Toolchain> find_nvrtc(std::string_view architecture, int driver_major);
std::unique_ptr<Toolchain> find_hiprtc(std::string_view architecture, int driver_major);

/// Toolchain::compile for NVRTC and hipRTC, whose functions differ only in name.
template <class Api>
Binary compile_program(const Api& api, const std::vector<std::string>& options, const std::string& source,
                       std::span<const EmbeddedFile> headers) {
  const auto c_strings = [](const std::vector<std::string>& strings) {
    std::vector<const char*> pointers;
    pointers.reserve(strings.size());
    for (const std::string& string : strings) pointers.push_back(string.c_str());
    return pointers;
  };
  std::vector<std::string> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : headers) {
    names.push_back("tilesweep/" + std::string(name));
    texts.push_back(text.data());
  }
  typename Api::Program program{};
  api.create(&program, source.c_str(), "kernel.cu", static_cast<int>(texts.size()), texts.data(),
             c_strings(names).data());
  const auto destroy = [&](typename Api::Program* created) { api.destroy.attempt(created); };
  const std::unique_ptr<typename Api::Program, decltype(destroy)> owner(&program, destroy);
  const auto fetch = [&](const auto& get_size, const auto& get) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    if (size != 0) get(program, bytes.data());
    return bytes;
  };

  const auto result =
      api.compile.unchecked(program, static_cast<int>(options.size()), c_strings(options).data());
  std::string log = fetch(api.log_size, api.log);
  log.erase(log.find_last_not_of(std::string_view("\n\0", 2)) + 1);
  if (result != decltype(result){}) {
    throw CompileError(std::string(api.compile.name) + " failed: " + api.describe(result) + "\n" + log);
  }
  return {fetch(api.code_size, api.code), std::move(log)};
}

}  // namespace tilesweep
