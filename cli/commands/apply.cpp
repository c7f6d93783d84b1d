#include "../npy/tensor_files.hpp"
#include "../problem_options.hpp"
#include "tilesweep/cost_model/files.hpp"
#include "tilesweep/tilesweep.hpp"

namespace tilesweep::cli {
namespace {

struct Options : LaunchOptions {
  TensorFiles::Paths inputs;
  std::string output;
};

Exit run(const Options& options) {
  const ProblemWords words = split_problem(options.problem);
  const Strategy strategy = Strategy::parse(options.strategy);
  const TensorFiles files(words.type, words.words, options.inputs);
  const Plan plan(files.problem(), {strategy, options.device});
  Device& device = plan.device();
  fmt::print(stderr, "{} on {}: {}\n", plan.problem().text(), device.info().name,
             plan.selection().describe());

  const Tensors tensors = plan.problem().tensors();
  const Buffer output = device.allocate(tensors.output.bytes());
  const Buffer workspace = plan.workspace_bytes() > 0 ? device.allocate(plan.workspace_bytes()) : nullptr;
  std::vector<Buffer> buffers;
  std::vector<const void*> inputs;
  for (const Tensor& tensor : tensors.inputs) {
    buffers.push_back(files.upload(tensor, device));
    inputs.push_back(buffers.back().get());
  }
  plan.launch(inputs, output.get(), workspace.get(), device.stream());
  write_file_atomically(options.output, files.download(output, device));
  return Exit::done;
}

const Command command("apply", "Run a problem on tensors in .npy files", [](CLI::App& app) -> Action {
  const auto options = std::make_shared<Options>();
  options->add_to(app);
  app.add_option("--input", options->inputs["input"],
                 "Gives n, c, the extent and dtype where PROBLEM does not")
      ->required();
  app.add_option("--weight", options->inputs["weight"], "For an operation that has a weight");
  app.add_option("--bias", options->inputs["bias"], "Implies bias=true");
  app.add_option("--output", options->output, "The file to write")->required();
  return [options] { return run(*options); };
});

}  // namespace
}  // namespace tilesweep::cli
