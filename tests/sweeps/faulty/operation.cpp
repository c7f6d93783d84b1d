#include "operation.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <map>

#include "tilesweep/kernels/backends/device_source.hpp"
#include "tilesweep/tuner/operations.hpp"

namespace tilesweep {
std::span<const EmbeddedFile> fault_sources();
}

namespace tilesweep::test {
namespace {

int number_of(const Record& record, std::string_view key) {
  const Words words = record.words();
  const Word* word = find_word(words, key);
  return word != nullptr ? std::stoi(word->value) : 0;
}

class FaultyLauncher : public Launcher {
 public:
  FaultyLauncher(std::unique_ptr<Launcher> real, int fault, Device& device)
      : real_(std::move(real)), fault_(fault) {
    if (fault != traps_on_a_gpu && fault != overruns_on_a_gpu) return;
    [[maybe_unused]] static const bool added = (add_device_sources(fault_sources()), true);
    kernel_ = device.load({.source = "tests/sweeps/faulty/faults.cuh",
                           .entry = fault == traps_on_a_gpu ? "fault_trap" : "fault_overrun"});
  }

  void launch(const Arguments& arguments, Stream stream) const override {
    static const char* const delay = std::getenv("FAULTY_DELAY_US");
    static const char* const marker = std::getenv("FAULTY_MARKER");
    static const char* const prompt = std::getenv("FAULTY_PROMPT_ROWS");
    if (delay != nullptr && (prompt == nullptr || std::stoi(prompt) != fault_)) usleep(std::stoi(delay));
    if (fault_ == segfaults) raise(SIGSEGV);
    if (fault_ == segfaults_once && marker != nullptr && open(marker, O_CREAT | O_EXCL, 0600) >= 0)
      raise(SIGSEGV);
    if (fault_ == hangs) sleep(600);
    if (fault_ == breaks_the_device) throw std::runtime_error("an illegal memory access was encountered");
    // One overrun is enough, however many launches are queued before anyone waits.
    static std::atomic<std::uint64_t> overrun_ns = 3'000'000'000;
    if (kernel_) {
      const std::uint64_t nanoseconds = fault_ == overruns_on_a_gpu ? overrun_ns.exchange(0) : 0;
      kernel_->launch({}, &nanoseconds, stream);
    }
    if (fault_ != writes_nothing) real_->launch(arguments, stream);
  }

 private:
  std::unique_ptr<Launcher> real_;
  int fault_;
  std::shared_ptr<const Kernel> kernel_;
};

class FaultyRecipe : public Recipe {
 public:
  FaultyRecipe(std::unique_ptr<Recipe> real, int rows) : real_(std::move(real)), rows_(rows) {}

  std::string identity() const override { return real_->identity() + " " + std::to_string(rows_); }
  std::vector<KernelSpec> kernels() const override { return real_->kernels(); }
  std::size_t workspace_bytes() const override { return real_->workspace_bytes(); }

  OrRefusal<std::unique_ptr<Launcher>> load(Device& device) const override {
    if (rows_ == aborts_the_compiler) std::abort();
    if (rows_ == does_not_compile) throw CompileError("error: expected a ';'");
    auto loaded = real_->load(device);
    auto* launcher = std::get_if<std::unique_ptr<Launcher>>(&loaded);
    if (launcher != nullptr)
      *launcher = std::make_unique<FaultyLauncher>(std::move(*launcher), rows_, device);
    return loaded;
  }

 private:
  std::unique_ptr<Recipe> real_;
  int rows_;
};

class FaultyOperation : public Operation {
 public:
  explicit FaultyOperation(const Operation& real) : real_(real) {}

  const ProblemType& problem_type() const override { return real_.problem_type(); }
  const Schema& blueprint_schema() const override { return real_.blueprint_schema(); }
  std::string kernel_hash() const override { return real_.kernel_hash(); }
  bool is_exact(const Problem& problem) const override { return real_.is_exact(problem); }
  std::vector<Blueprint> space(const Problem& problem, const Hardware& hardware) const override {
    return real_.space(problem, hardware);
  }

  OrRefusal<std::unique_ptr<Recipe>> resolve(const Problem& problem, const Blueprint& blueprint,
                                             const Hardware& hardware,
                                             const Conditions& conditions) const override {
    auto resolved = real_.resolve(problem, blueprint, hardware, conditions);
    auto* recipe = std::get_if<std::unique_ptr<Recipe>>(&resolved);
    if (recipe != nullptr)
      *recipe = std::make_unique<FaultyRecipe>(std::move(*recipe), number_of(blueprint, "rows"));
    return resolved;
  }

  void reference(Device& device, const Problem& problem, const void* const* inputs,
                 double* output) const override {
    if (number_of(problem.record(), "n") == batch_without_reference) raise(SIGSEGV);
    real_.reference(device, problem, inputs, output);
  }

 private:
  const Operation& real_;
};

}  // namespace

const Operation& faulty_operation(const Problem& problem) {
  static std::map<const ProblemType*, FaultyOperation> wrapped;
  return wrapped.try_emplace(&problem.type(), operation_of(problem)).first->second;
}

}  // namespace tilesweep::test
