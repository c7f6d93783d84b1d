#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "tilesweep/cost_model/resize.hpp"
#include "tilesweep/db/writer.hpp"

namespace tilesweep::test {

struct MadeUpBlueprint {
  std::int64_t planes = 1;
  std::int64_t rows = 1;
  CountOrAuto channel_block;

  static void fields(auto& self, auto&& key) {
    key("planes", self.planes);
    key("rows", self.rows);
    key("channel_block", self.channel_block);
  }
};

/// Records a run with made-up times. Blueprint 0 is the fastest, 1 the table's pick, 2 and 3 the intents.
struct MadeUpSweep {
  db::RunSpec spec{.label = "night",
                   .git_commit = "abc123",
                   .tool_version = "0.1.0",
                   .driver = "550.1",
                   .grid = "[[problems]]",
                   .grid_hash = "grid1",
                   .hardware = {.model = "Model A", .architecture = "a1", .platform = Platform::nvidia},
                   .kernel_hashes = {{"resize", "kernel1"}},
                   .compiler = "compiler 1",
                   .search = "exhaustive",
                   .timing = "samples=3"};
  db::WriterOptions options{
      .operations = {{"resize", &schema_of<ResizeProblem>(), &schema_of<MadeUpBlueprint>()}}};
  db::Part part{"node1", "card-1", "550.1", {2, 2000, 1000, {5e4, 5e4, 5e4}}};
  int problems = 4;
  int blueprints = 6;
  /// The standard deviation of a sample, and of an offset that all samples of one result share.
  double sample_noise = 0;
  double result_noise = 0;
  std::mt19937_64 random{1};
  /// Multiplies the time of (problem, blueprint).
  std::function<double(int, int)> slowdown = [](int, int) { return 1; };
  std::function<Status(int, int)> status = [](int, int) { return Status::ok; };
  bool complete = true;

  static Problem problem(int index) {
    return ResizeProblem{.c = 1 + index % 8, .in = {256 + index, 512}, .out = {128, 256}};
  }
  static std::string blueprint(int index) {
    return "planes=" + std::to_string(1 << index % 4) + " rows=" + std::to_string(1 + index / 4) +
           " channel_block=auto";
  }
  static db::Picks picks() { return {blueprint(2), blueprint(3), blueprint(1)}; }

  /// Takes 10 µs on problem 0 with blueprint 0, 1 µs more for each later problem up to the 100th, and a
  /// tenth more for each later blueprint.
  db::Result result(int of_problem, int of_blueprint) {
    db::Result result{blueprint(of_blueprint), {.status = status(of_problem, of_blueprint)}};
    Measurement& measured = result.measurement;
    if (measured.status != Status::ok) {
      measured.message = "made to fail";
      return result;
    }
    std::normal_distribution<double> normal;
    const double nanoseconds = 1e3 * (10 + of_problem % 100) * (1 + 0.1 * of_blueprint) *
                               slowdown(of_problem, of_blueprint) * (1 + result_noise * normal(random));
    measured.finalist = of_blueprint < 7;
    measured.samples_ns.resize(measured.finalist ? 11 : 3);
    for (auto& sample : measured.samples_ns)
      sample = std::llround(nanoseconds * (1 + sample_noise * normal(random)));
    std::sort(measured.samples_ns.begin(), measured.samples_ns.end());
    measured.time_us = static_cast<double>(measured.samples_ns[measured.samples_ns.size() / 2]) / 1e3;
    measured.noise = sample_noise;
    measured.span_bytes = 200 << 20;
    result.sensors = {1980, 2619, 45, 312.5, "", 0};
    return result;
  }

  db::RunId record(const std::filesystem::path& file) {
    db::Writer writer(file, spec, options);
    const db::PartId card = writer.add_part(part);
    for (auto index = static_cast<int>(options.shard); index < problems; index += spec.shard_count) {
      if (writer.is_finished(problem(index))) continue;
      std::vector<db::Result> results(blueprints);
      for (int each = 0; each < blueprints; ++each) results[each] = result(index, each);
      writer.append(card, problem(index), std::move(results));
      writer.finish(card, problem(index), picks());
    }
    writer.close(complete);
    return writer.run();
  }
};

}  // namespace tilesweep::test
