#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace tilesweep {

/// A vendor's library, one of its functions or its hardware is not on this machine.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A library that is opened at run time. It is never closed: vendors' libraries start threads of their own.
class VendorLibrary {
 public:
  /// Takes one of `names` that the process has loaded, else the first in the first folder that has one. An
  /// empty folder stands for the loader's own search. Throws Unavailable.
  VendorLibrary(const std::vector<std::string>& names, const std::vector<std::filesystem::path>& folders);

  /// Throws Unavailable.
  template <class Pointer>
  Pointer find(const char* name) const {
    return reinterpret_cast<Pointer>(address_of(name));
  }

  /// The file that was opened, with links resolved.
  std::filesystem::path path() const;

 private:
  void* address_of(const char* name) const;

  void* handle_ = nullptr;
};

/// Where the CUDA toolkit's libraries, and ROCm's, are looked for.
std::vector<std::filesystem::path> cuda_folders();
std::vector<std::filesystem::path> rocm_folders();

/// An environment variable that names a folder; nothing where it is unset or empty.
std::optional<std::filesystem::path> folder_from_environment(const char* variable);

template <class Pointer>
struct VendorCall;

/// A vendor's function that returns zero for success. A failure throws, and names the function.
template <class Result, class... Parameters>
struct VendorCall<Result (*)(Parameters...)> {
  const char* name;
  Result (*unchecked)(Parameters...);
  const char* (*describe)(Result);

  void operator()(Parameters... arguments) const { check(unchecked(arguments...)); }
  /// For a destructor, which can do nothing about a failure.
  void attempt(Parameters... arguments) const { (void)unchecked(arguments...); }
  void check(Result result) const {
    if (result != Result{}) throw std::runtime_error(std::string(name) + " failed: " + describe(result));
  }
};

}  // namespace tilesweep

/// In a struct that has `library` and `describe`, declares `member` as that library's `function`.
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a declared name.
#define TILESWEEP_BIND(member, function)                                  \
  VendorCall<decltype(&(function))> member {                              \
#function, library.find < decltype(&(function))>(#function), describe \
  }
// NOLINTEND(bugprone-macro-parentheses)
